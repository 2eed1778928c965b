"""Learns the relations of SemEval-2010 task 8, and scores them on sentences that were kept aside.

    python benchmarks/relations.py TRAIN_FILE.TXT.gz [--part working|aside] [--methods liep,crystal] [--tolerance T]

Every fourth sentence is kept aside. `--part working` leaves those out, and tests on every fourth of the rest. As in the
task, the two nominals are given, and the score is the mean F1 of the nine relations, with their direction.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import ruledsl
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.gold.semeval import MARKED
from ruledsl.evaluate.labels import Labelled, LabelledFill, LabelledTemplate, Value
from ruledsl.evaluate.scores import Scores
from ruledsl.learn import learn


def divided(sentences: list[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    return [each for number, each in enumerate(sentences) if number % 4 != 3], sentences[3::4]


def label_of(template: LabelledTemplate) -> tuple[str, tuple[str, ...]]:
    """The relation, and its slots in the order of the text."""
    return template.type, tuple(sorted(template.slots, key=lambda slot: template.slots[slot][0].alternatives[0].start))


def majority(train: list[Labelled], test: list[Labelled]) -> list[Labelled]:
    """The commonest directed relation, for every pair. `Other` is commoner, but scores nothing."""
    [((kind, slots), _)] = Counter(label_of(it) for each in train for it in each.templates).most_common(1)
    guesses = []
    for each in test:
        fills = [[LabelledFill([Value(each.text[zone["start"] : zone["end"]])])] for zone in each.zones]
        guesses.append(
            Labelled(each.id, each.text, templates=[LabelledTemplate(kind, dict(zip(slots, fills, strict=True)))])
        )
    return guesses


def row(name: str, scores: Scores, more: str = "") -> str:
    relations = scores.whole_templates.values()
    means = [sum(getattr(each, it) or 0 for each in relations) / len(relations) for it in ("precision", "recall", "f1")]
    return f"{name:10}" + "".join(f"{each:10.1f}" for each in means) + more


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--part", choices=["working", "aside"], default="aside")
    parser.add_argument("--methods", default="liep,crystal")
    parser.add_argument("--tolerance", type=float)
    options = parser.parse_args()
    train, test = divided(list(read_gold(options.data)))
    if options.part == "working":
        train, test = divided(train)
    print(f"{len(train)} sentences to learn from, {len(test)} to test on")
    print(f"{'':10} Precision    Recall        F1     Rules   Seconds")
    print(row("majority", ruledsl.score(majority(train, test), test, mistakes=False)), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        marked = Path(folder, "marked.rules")
        marked.write_text(f"input {MARKED}\n")
        for method in options.methods.split(","):
            start = time.process_time()
            learned = learn(train, method=method, rules=marked, tolerance=options.tolerance)
            more = f"{learned.summary.split()[0]:>10}{time.process_time() - start:10.0f}"
            print(row(method, ruledsl.score(learned.ruleset, test, mistakes=False), more), flush=True)


if __name__ == "__main__":
    main()
