"""Titles and author lists by layout: `python benchmarks/papers.py FOLDER`, where FOLDER has gold.jsonl and the PDFs.

Both variants are cross-validated, and then each layout is left out of training. A title is right if its letters and
digits are, and an author list if it has the record's surnames, and nothing that a name would not have.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.labels import Labelled
from ruledsl.layout.sheet import folded
from ruledsl.learn import learn

FIELDS = ("title", "authors")
LONGEST_NAME = 6  # words


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, "".join(map(folded, text.split()))))


def is_name_of(found: str, name: str) -> bool:
    is_clean = len(found.split()) <= LONGEST_NAME and not any(it.isdigit() or it in "@*\u2217\u2020," for it in found)
    return is_clean and letters(found).endswith(letters(name.split()[-1]))


def verdict(field: str, found: list[str], wanted: list[str]) -> str:
    if not found:
        return "empty"
    if field == "title":
        return "right" if letters(found[0]) == letters(wanted[0]) else "wrong"
    has_all = all(any(is_name_of(each, name) for each in found) for name in wanted)
    return "right" if has_all and len(found) == len(wanted) else "wrong"


def trial(method: str, train: list[Labelled], test: list[Labelled], shows_errors: bool) -> Counter[tuple[str, str]]:
    rules = learn(train, method=method).ruleset
    counts: Counter[tuple[str, str]] = Counter()
    for paper in test:
        annotations = rules.process(paper.as_document()).annotations
        for field, fills in (paper.templates or [])[0].slots.items():
            found = [it.text for it in annotations if it.type == field.capitalize()]
            wanted = [str(it.alternatives[0].value) for it in fills]
            counts[field, outcome := verdict(field, found, wanted)] += 1
            if shows_errors and outcome != "right":
                print(f"  {paper.id}: {found!s:.300} for {wanted!s:.300}")
    return counts


def show(name: str, counts: Counter[tuple[str, str]]) -> None:
    cells = [", ".join(f"{counts[field, it]} {it}" for it in ("right", "wrong", "empty")) for field in FIELDS]
    print(f"{name:22} titles: {cells[0]:30} authors: {cells[1]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--working", action="store_true", help="leave out every third paper, and show the errors")
    arguments = parser.parse_args()
    gold = arguments.folder / "gold.jsonl"
    layouts = {it["file"]: it["layout"] for it in map(json.loads, gold.read_text("utf-8").splitlines())}
    started = time.process_time()
    papers = [it for at, it in enumerate(read_gold(gold)) if not arguments.working or at % 3 != 2]
    print(f"read in {(time.process_time() - started) / len(layouts) * 1000:.0f} ms a paper")
    for paper in papers:
        [record] = paper.templates or []
        paper.templates = [replace(record, slots={it: record.slots[it] for it in FIELDS if it in record.slots})]
    for method in ("layout", "layout-basic"):
        counts: Counter[tuple[str, str]] = Counter()
        for fold in range(arguments.folds):
            train = [it for at, it in enumerate(papers) if at % arguments.folds != fold]
            counts += trial(method, train, papers[fold :: arguments.folds], arguments.working and method == "layout")
        show(method, counts)
    for layout in dict.fromkeys(layouts.values()):
        train, test = ([it for it in papers if (layouts[it.id] == layout) == side] for side in (False, True))
        show(f"without {layout}", trial("layout", train, test, False))


if __name__ == "__main__":
    main()
