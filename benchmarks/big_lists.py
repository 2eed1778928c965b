"""What big lists cost to compile, load and search: python benchmarks/big_lists.py TEXTS [CASE...]

Each step runs in a process of its own, so that its peak memory is its own too.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import print_header, print_row, read_texts
from workloads.lists import made_up_phrases

import ruledsl

# The number of entries, the file that holds them, and the list's options.
CASES = {
    "100k": (100_000, "list.txt", ""),
    "1m": (1_000_000, "list.txt", ""),
    "100k-features": (100_000, "list.csv", ""),
    "1m-features": (1_000_000, "list.csv", ""),
    "100k-unaccented": (100_000, "list.txt", "unaccented"),
    "100k-lemma": (100_000, "list.txt", "lemma"),
    "100k-fuzzy": (100_000, "list.txt", "fuzzy"),
    "100k-fuzzy-2": (100_000, "list.txt", "fuzzy 2"),
    "5k-literals": (5_000, "", ""),
}


def write_ruleset(folder: Path, count: int, file: str, options: str) -> None:
    chance = random.Random(0)
    phrases = made_up_phrases(count, chance)
    source = f'gazetteer @L {options} from "{file}" phase p {{ rule r: @L -> Hit }}'
    if file.endswith(".csv"):
        rows = [f"{text},Q{n},kind{n % 20},{chance.randrange(10**6)}" for n, text in enumerate(phrases)]
        (folder / file).write_text("\n".join(["name,id,kind,size", *rows]))
    elif file:
        (folder / file).write_text("\n".join(phrases))
    else:
        rules = [f'rule r{n}: "St. {text}" -> Hit' for n, text in enumerate(phrases)]
        source = "\n".join(["phase p {", *rules, "}"])
    (folder / "main.rules").write_text(source)


def step(name: str, folder: Path, argument: str) -> list[float]:
    started = time.process_time()
    if name == "write":
        write_ruleset(folder, *CASES[argument])
        return []
    if name == "compile":
        ruledsl.compile_file(folder / "main.rules").save(folder / "main.rulec")
        return [time.process_time() - started, peak_megabytes()]
    rules = ruledsl.load(folder / "main.rulec")
    rules.extract("")
    loaded = [time.process_time() - started, peak_megabytes()]
    texts = read_texts(argument, 2_000)
    started = time.process_time()
    for text in texts:
        rules.extract(text)
    return [*loaded, sum(map(len, texts)) / 1e6 / (time.process_time() - started)]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_own_process(*arguments: str) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, __file__, "--step", *arguments]))


def main(texts: str, *cases: str) -> None:
    print_header("List", "Compile, s", "Peak, MB", "`.rulec`, MB", "Load, s", "Peak, MB", "First pass, MB/s")
    for case in cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            in_own_process("write", folder, case)
            compiling, compiling_peak = in_own_process("compile", folder, "")
            loading, loading_peak, speed = in_own_process("run", folder, texts)
            size = Path(folder, "main.rulec").stat().st_size / 1e6
        figures = [f"{compiling:.1f}", round(compiling_peak), f"{size:.1f}", f"{loading:.2f}", round(loading_peak)]
        print_row([case, *figures, f"{speed:.1f}"])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--step"]:
        print(json.dumps(step(sys.argv[2], Path(sys.argv[3]), sys.argv[4])))
    else:
        main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
