"""Scores the `receipts` rules, a learned layout, and both together, on the SROIE receipts.

    python benchmarks/receipts.py RECEIPTS.jsonl.gz [--aside] [--folds N]

Every fourth receipt is kept aside. The others are cross-validated, or with --aside are learned from to score those.
A field is right if it is the key's string, with each stretch of white space as one space.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import print_header, print_row

import ruledsl
from ruledsl.formats.readers.ocr import document_of_boxes

FIELDS = ["company", "date", "address", "total"]
LAYOUT = 'use std.layout\nlayout Company, Date, Address, Total from "shops.layout.json"\n'
SYSTEMS = {"Rules": "use receipts", "Learned layout": LAYOUT, "Together": LAYOUT + "use receipts.learned"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("receipts", type=Path)
    parser.add_argument("--aside", action="store_true")
    parser.add_argument("--folds", type=int, default=2)
    arguments = parser.parse_args()
    with gzip.open(arguments.receipts, "rt", encoding="utf-8") as lines:
        receipts = [json.loads(line) for line in lines]
    working = [receipt for number, receipt in enumerate(receipts) if number % 4 != 3]
    folds = [working[fold :: arguments.folds] for fold in range(arguments.folds)]
    splits = [([each for each in working if each not in fold], fold) for fold in folds]
    report([(working, receipts[3::4])] if arguments.aside else splits)


def report(splits):
    found, seconds = {name: [] for name in SYSTEMS}, dict.fromkeys(SYSTEMS, 0.0)
    keys, texts = [], []
    for training, test in splits:
        documents = [document_of_boxes({"id": each["id"], "boxes": each["boxes"]}) for each in test]
        keys += [each["key"] for each in test]
        texts += [document.text for document in documents]
        for name, rules in rulesets(training).items():
            started = time.process_time()
            found[name] += [fields_of(rules, document) for document in documents]
            seconds[name] += time.process_time() - started
    print(f"F1 on {len(keys)} receipts:\n")
    print_header("", *FIELDS, "All", "All, spaces ignored", "CPU ms a receipt")
    for name, answers in found.items():
        print_row([name, *figures(answers, keys), f"{1000 * seconds[name] / len(keys):.0f}"])
    print_row(["Keys that are in the text, %", *ceilings(texts, keys), ""])


def rulesets(training):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for each in training:
            (folder / f"{each['id']}.json").write_text(json.dumps({"boxes": each["boxes"]}))
        lines = [json.dumps({"file": f"{each['id']}.json", "fields": each["key"]}) + "\n" for each in training]
        (folder / "train.jsonl").write_text("".join(lines))
        command = [sys.executable, "-m", "ruledsl", "learn", "train.jsonl", "--method", "layout", "-o", "shops.rules"]
        learning = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if learning.returncode:
            sys.exit(learning.stderr)
        compiled = {}
        for system, source in SYSTEMS.items():
            (folder / "system.rules").write_text(source)
            compiled[system] = ruledsl.compile_file(folder / "system.rules")
        return compiled


def fields_of(rules, document):
    annotations = rules.extract(document.text, annotations=document.annotations).annotations
    return {each.type.lower(): each.text for each in annotations}


def spelled(text, space):
    return space.join(text.split())


def columns():
    """The fields of each column of figures, and what white space counts as."""
    return [*(([field], " ") for field in FIELDS), (FIELDS, " "), (FIELDS, "")]


def figures(answers, keys):
    for fields, space in columns():
        ours, gold = (
            {
                (n, field, spelled(each[field], space))
                for n, each in enumerate(side)
                for field in fields
                if each.get(field)
            }
            for side in (answers, keys)
        )
        yield f"{200 * len(ours & gold) / (len(ours) + len(gold)):.1f}"


def ceilings(texts, keys):
    for fields, space in columns():
        pairs = [
            (key[field], text) for key, text in zip(keys, texts, strict=True) for field in fields if key.get(field)
        ]
        yield f"{100 * sum(spelled(value, space) in spelled(text, space) for value, text in pairs) / len(pairs):.1f}"


if __name__ == "__main__":
    main()
