"""Times each feature through the command line and the API, cold and warm, on small and large input, beside a peer.

Every figure is CPU time, from a process of its own; of several repeats, the least. Where both sides do the same work,
their results must be equal. It reads /proc, so it needs Linux.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate, cycle, takewhile
from pathlib import Path
from typing import Any, TypeVar

from measure import print_header, print_row, read_texts
from workloads import WORKLOADS

SIDE = str(Path(__file__).with_name("suite_side.py"))
LONG_CHARACTERS = 10_000_000
MOST_REPEATS, PATIENCE_SECONDS = 4, 3.0

Figures = dict[str, Any]
Outcome = TypeVar("Outcome")


def inputs_of(texts: list[str], documents: int) -> dict[str, list[str]]:
    corpus = texts[len(texts) // 2 :][:documents]
    story = next(text for text in corpus if 2_000 < len(text) < 3_000)
    sizes = takewhile(lambda size: size < LONG_CHARACTERS, accumulate(len(text) + 2 for text in cycle(texts)))
    long = "\n\n".join(text for _, text in zip(sizes, cycle(texts), strict=False))
    return {"tweet": [story[:140].rpartition(" ")[0]], "story": [story], "corpus": corpus, "10 MB": [long]}


def repeated(trial: Callable[[], Outcome]) -> list[Outcome]:
    """A shared machine's speed can halve from one second to the next, so what is quick is tried several times."""
    deadline, outcomes = time.monotonic() + PATIENCE_SECONDS, [trial()]
    while len(outcomes) < MOST_REPEATS and time.monotonic() < deadline:
        outcomes.append(trial())
    return outcomes


def side(*arguments: object) -> Figures:
    runs = repeated(lambda: json.loads(subprocess.check_output([sys.executable, SIDE, *map(str, arguments)])))
    return {name: min(run[name] for run in runs if name in run) for name in runs[0]}


def command_seconds(folder: Path, file: Path) -> float:
    command = [sys.executable, "-P", "-m", "ruledsl", "run", folder / "main.rulec", file, "--format=jsonl"]

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def trial() -> float:
        before = spent()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return spent() - before

    return min(repeated(trial))


def ms(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.{2 if seconds < 0.001 else 1 if seconds < 0.01 else 0}f}"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1 if ratio < 30 else 0}f}x"


def beside(ours: Figures, peer: Figures, command: float | None) -> list[str]:
    """A peer that took only some of the documents is taken to go on at the same speed."""
    scale = ours["characters"] / peer["characters"]
    passes = [
        times(scale * peer[each] / ours[each]) if each in peer and each in ours else "" for each in ("first", "warm")
    ]
    whole = times((peer["process"] + scale * peer["first"]) / command) if command else ""
    return [ms(peer["load"]), peer["peak"], whole, *passes]


def measure(name: str, texts: list[str], wanted: list[str], peers: dict[object, Figures]) -> None:
    workload = WORKLOADS[name]
    inputs = inputs_of(texts, workload.documents)
    with tempfile.TemporaryDirectory() as scratch:
        folder, file = Path(scratch), Path(scratch, "input.jsonl")
        if rules := workload.rules(inputs["corpus"], folder):
            (folder / "main.rules").write_text(rules)
            compiled = side(name, "compile", folder)
            print_row([f"`{name}`", "compiling", ms(compiled["load"]), "", "", "", compiled["peak"], *[""] * 5])
        for title in (each for each in workload.inputs if each in wanted):
            file.write_text("".join(json.dumps(record) + "\n" for record in workload.records(inputs[title])))
            ours, command = side(name, "ours", folder, file), rules and command_seconds(folder, file)
            row = [
                f"`{name}`",
                title,
                ms(command),
                *(ms(ours.get(each)) for each in ("load", "first", "warm")),
                ours["peak"],
            ]
            if title not in workload.peer_inputs:
                print_row(row + [""] * 5)
                continue
            key = (name if workload.is_comparable else workload.peer, title)
            peer = peers[key] = peers.get(key) or side(name, "peer", folder, file)
            if ours.get("digest") != peer.get("digest"):
                sys.exit(f"{name}, {title}: ruledsl's {ours['found']} results differ from the peer's {peer['found']}")
            print_row(row + beside(ours, peer, command))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="news stories, as any INPUT of `ruledsl run`")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), metavar="WORK")
    parser.add_argument("--inputs", nargs="+", default=["tweet", "story", "corpus", "10 MB"])
    options = parser.parse_args()
    texts, peers = read_texts(options.corpus), {}
    ours = ("`run`, ms", "`load`, ms", "First pass, ms", "Warm, ms", "Peak MB")
    print_header("Work", "Input", *ours, "Peer's load, ms", "Peer's MB", "Ratio: process", "first pass", "warm")
    for name in options.only:
        measure(name, texts, options.inputs, peers)


if __name__ == "__main__":
    main()
