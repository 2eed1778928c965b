"""Scores the buyers and targets of Acquisition templates against model-labelled Reuters-21578 stories.

    python benchmarks/acquisitions.py reuters-21578/train.jsonl.gz

The labels beside this script are for 100 stories with the topic `acq`, drawn with `random.Random(2027).sample` from
line 5001 on. They were made before any rules ran on those stories. Write rules on lines 1 to 5000 only.

An Acquisition is a deal that the story reports as proposed, agreed, completed or withdrawn, in which a buyer takes or
seeks a named company, a named unit, or a stake in a named company. `target` is that company or unit, and `buyer` the
named company, group or person that buys, if the story names one; for a unit that buys for its parent, either name is
right. There is one template for each buyer and target, and any spelling of a name in the story is right. A merger
counts when one side absorbs or pays for the other.

Optional, so neither missed nor false: earlier deals that the story only recalls, mergers of equals, rumoured or denied
deals, and sales of unnamed units or of plants and other assets (with the seller as the target). Not acquisitions: a
company buying its own shares, and general talk of making acquisitions.
"""

import argparse
import sys
from pathlib import Path

from measure import print_header, print_row

import ruledsl

SLOTS = ("buyer", "target")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", help="the stories, as JSONL with `id` and `text`")
    parser.add_argument("--labels", default=Path(__file__).with_suffix(".jsonl"), help="gold JSONL with their ids")
    parser.add_argument("--rules", default="business", help="a ruleset that makes Acquisition templates")
    parser.add_argument("--mistakes", action="store_true", help="list each one; for working labels only")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    try:
        scores = ruledsl.score(
            ruledsl.load(arguments.rules),
            arguments.labels,
            inputs=arguments.corpus,
            types=[f"Acquisition.{slot}" for slot in SLOTS],
            mistakes=arguments.mistakes,
        )
    except ruledsl.Error as error:
        sys.exit(str(error))
    if scores.failures:
        sys.exit("\n".join(scores.failures))

    for mistake in scores.mistakes:
        print(mistake.document, mistake.kind, mistake.slot, mistake.text, mistake.rule or "", sep="\t")
    print_header(f"{scores.documents} stories", "Precision", "Recall", "F1", "Correct", "Missed", "False")
    rows = {slot: scores.slots["Acquisition"][slot] for slot in SLOTS} | {"together": scores.micro}
    for name, counts in rows.items():
        measures = [f"{measure:.1f}" for measure in (counts.precision, counts.recall, counts.f1)]
        print_row([name, *measures, counts.correct, counts.missed, counts.false_hits])


if __name__ == "__main__":
    main()
