"""Scores std.negation on sentences in which single words and phrases are labelled with the scopes that hold them.

python benchmarks/negation.py [SENTENCES]
"""

import re
import sys
from pathlib import Path
from typing import Any

from measure import print_header, print_row

import ruledsl

TYPES = {"N": "Negated", "H": "Hypothetical", "R": "Reported"}
LABEL = re.compile(r"\[([^\[\]]+):([NHR]*)\]")


def compare(rules: ruledsl.Ruleset, line: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The labelled words, as gold and with the types of the scopes that the rules put round them."""
    text = LABEL.sub(r"\1", line)
    scopes = rules.extract(text).annotations
    gold, found = [], []
    for label in LABEL.finditer(line):
        start = len(LABEL.sub(r"\1", line[: label.start()]))
        end = start + len(label[1])
        gold += [{"type": TYPES[letter], "start": start, "end": end} for letter in label[2]]
        found += [{"type": s.type, "start": start, "end": end} for s in scopes if s.start <= start and end <= s.end]
    return {"id": line, "text": text, "annotations": gold}, {"id": line, "text": text, "annotations": found}


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_suffix(".txt")
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
    rules = ruledsl.load("std.negation")
    gold, found = zip(*(compare(rules, line) for line in lines), strict=True)
    scores = ruledsl.score(found, gold)

    for mistake in scores.mistakes:
        print(mistake.kind, mistake.type, mistake.text, mistake.document, sep="\t", file=sys.stderr)
    print_header(f"{len(lines)} sentences", "Precision", "Recall", "F1", "Gold")
    for name, counts in (scores.annotations | {"together": scores.micro}).items():
        print_row([name, *(f"{measure:.1f}" for measure in (counts.precision, counts.recall, counts.f1)), counts.gold])


if __name__ == "__main__":
    main()
