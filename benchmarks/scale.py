"""How `run` scales: its memory with the corpus, its speed with `--jobs`, and its throughput beside the API's."""

import argparse
import filecmp
import json
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

from measure import print_header, print_row, process_cost, read_texts

import ruledsl

ONE_RULE = 'phase p { rule r: CapitalizedWord+ ("Inc" | "Corp") -> Company }'
# The API's work: it has the texts in memory, writes nothing, and is timed without starting or loading.
API = """
import json, sys, time, ruledsl
rules, records = ruledsl.load(sys.argv[1]), [json.loads(line) for line in open(sys.argv[2], encoding="utf-8")]
started = time.perf_counter()
for _ in rules.extract_many(records):
    pass
open(sys.argv[3], "a").write(f"{time.perf_counter() - started}\\n")
"""


def write_corpus(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    return path


def ever_new(texts: list[str], count: int) -> Iterator[str]:
    """Halves of two texts and three words never seen before, so that neither words nor sequences run out."""
    draw = random.Random(1)
    openings = [text.split()[:40] for text in texts]
    for number in range(count):
        first, second = draw.choices(openings, k=2)
        cut = draw.randrange(40)
        yield " ".join([*first[:cut], f"Nova{number:x}", *second[cut:], f"word{number}", f"{number}.5"])


def run(rules: Path, corpus: Path, jobs: int, repeats: int) -> tuple[float, int]:
    output = corpus.with_name(f"out{jobs}.jsonl")
    return process_cost(["-m", "ruledsl", "run", str(rules), str(corpus), f"-o{output}", f"-j{jobs}"], repeats)


def speed_row(rules: Path, corpus: Path, repeats: int) -> list[str]:
    one, two = (run(rules, corpus, jobs, repeats)[0] for jobs in (1, 2))
    if not filecmp.cmp(corpus.with_name("out1.jsonl"), corpus.with_name("out2.jsonl"), shallow=False):
        sys.exit("the output depends on --jobs")
    timings = corpus.with_suffix(".seconds")
    process_cost(["-c", API, str(rules), str(corpus), str(timings)], repeats)
    api = sorted(map(float, timings.read_text().split()))[repeats // 2]
    timings.unlink()
    return [f"{api:.1f}", f"{one:.1f}", f"{api / one:.0%}", f"{two:.1f}", f"{one / two:.2f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any INPUT of `ruledsl run`")
    parser.add_argument("--part", choices=["speed", "memory"], nargs="+", default=["speed", "memory"])
    parser.add_argument("--rules", default="std.names", help="a shipped ruleset, to run as well as the one rule")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    texts = read_texts(options.corpus)
    with tempfile.TemporaryDirectory() as name:
        light, heavy, corpus = (
            Path(name, each) for each in ("one rule.rulec", f"{options.rules}.rulec", "corpus.jsonl")
        )
        ruledsl.compile(ONE_RULE).save(light)
        ruledsl.load(options.rules).save(heavy)
        if "speed" in options.part:
            print_header("Rules", "Documents", "API, s", "`run`, s", "Share", "`--jobs 2`, s", "Speed-up")
            lines = [line for line in chain.from_iterable(map(str.splitlines, texts)) if line.strip()]
            jobs = [(heavy, texts, 20_000, "stories"), (light, texts, 100_000, "stories")]
            for rules, source, count, noun in [*jobs, (light, lines, 500_000, "single lines")]:
                write_corpus(corpus, islice(cycle(source), count))
                print_row([rules.stem, f"{count:,} {noun}", *speed_row(rules, corpus, options.repeats)])
        if "memory" in options.part:
            print_header("Rules", "10,000 documents, MB", "1,000,000, MB", "Growth")
            for rules in (light, heavy):
                small, large = (run(rules, write_corpus(corpus, ever_new(texts, n)), 1, 1)[1] for n in (10**4, 10**6))
                print_row([rules.stem, small, large, f"{large / small - 1:.0%}"])


if __name__ == "__main__":
    main()
