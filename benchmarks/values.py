"""Scores std.values on the IE-ER newswire, beside en_core_web_sm if that is installed.

    python benchmarks/values.py IEER_DOCS [--part working|aside] [--mistakes]

Every third story, in the order of their ids, is kept aside. IE-ER does not label "yesterday" or "last week". Given a
story's date, std.values resolves them to Dates, which count as false hits; in the text alone they are RelativeDates.
"""

import argparse
from importlib.util import find_spec

from measure import print_header, print_row

import ruledsl
from ruledsl.evaluate.gold import read_gold

TYPES = ["Date", "Money", "Percent"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ieer")
    parser.add_argument("--part", choices=["working", "aside"], default="aside")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()

    stories = sorted(read_gold(arguments.ieer), key=lambda story: story.id)
    gold = [story for n, story in enumerate(stories) if (n % 3 == 2) == (arguments.part == "aside")]
    rules = ruledsl.compile("use std.values")
    results = [rules.process(ruledsl.Document(story.id, story.text)) for story in gold]
    systems = {
        "std.values, the text alone": results,
        "std.values, with each story's date": [rules.process(story.as_document()) for story in gold],
    }
    if find_spec("en_core_web_sm"):
        systems["en_core_web_sm"] = spacy_results(gold)

    print_header("System", *TYPES, "Precision", "Recall", "F1")
    for name, found in systems.items():
        scores = ruledsl.score(found, gold, types=TYPES)
        by_type = {kind.title(): row.f1 for kind, row in scores.annotations.items()}
        figures = [*(by_type[kind] for kind in TYPES), scores.micro.precision, scores.micro.recall, scores.micro.f1]
        print_row([name, *(f"{figure:.1f}" for figure in figures)])
    if arguments.mistakes:
        for each in ruledsl.score(results, gold, types=TYPES).mistakes:
            print(each.kind, each.type, " ".join(f"{each.before[-30:]}[{each.text}]{each.after[:30]}".split()))


def record(id, text, spans):
    annotations = [{"type": kind, "start": start, "end": end} for kind, start, end in spans]
    return {"id": id, "text": text, "annotations": annotations}


def spacy_results(gold):
    import spacy

    model = spacy.load("en_core_web_sm")
    return [
        record(story.id, story.text, [(e.label_.title(), e.start_char, e.end_char) for e in model(story.text).ents])
        for story in gold
    ]


if __name__ == "__main__":
    main()
