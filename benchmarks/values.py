"""Scores std.values on the IE-ER newswire, beside en_core_web_sm if that is installed, and times it.

    python benchmarks/values.py IEER_DOCS [--part working|aside] [--mistakes] [--time TEXTS]

Every third story, in the order of their ids, is kept aside.
"""

import argparse
from importlib.util import find_spec

from measure import first_pass, print_header, print_row, read_texts

import ruledsl
from ruledsl.evaluate.gold import read_gold

TYPES = ["Date", "Money", "Percent"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ieer")
    parser.add_argument("--part", choices=["working", "aside"], default="aside")
    parser.add_argument("--mistakes", action="store_true")
    parser.add_argument("--time", action="append", default=[], metavar="TEXTS")
    arguments = parser.parse_args()

    stories = sorted(read_gold(arguments.ieer), key=lambda story: story.id)
    gold = [story for n, story in enumerate(stories) if (n % 3 == 2) == (arguments.part == "aside")]
    rules = ruledsl.compile("use std.values")
    results = [rules.process(story.as_document()) for story in gold]
    systems = {"std.values": results, "std.values, without relative dates": [absolute(each) for each in results]}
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
    for path in arguments.time:
        print(f"\n{path}: {tokens_a_second(read_texts(path, 3000)):,.0f} tokens a second")


def record(id, text, spans):
    annotations = [{"type": kind, "start": start, "end": end} for kind, start, end in spans]
    return {"id": id, "text": text, "annotations": annotations}


def absolute(result):
    """IE-ER does not label "yesterday" or "last week" as dates."""
    spans = [(each.type, each.start, each.end) for each in result.annotations if not each.features.get("relative")]
    return record(result.id, result.text, spans)


def spacy_results(gold):
    import spacy

    model = spacy.load("en_core_web_sm")
    return [
        record(story.id, story.text, [(e.label_.title(), e.start_char, e.end_char) for e in model(story.text).ents])
        for story in gold
    ]


def tokens_a_second(texts):
    counter = ruledsl.compile("phase count { rule token: Token -> Seen }")
    tokens = sum(len(counter.extract(text).annotations) for text in texts)
    seconds, _ = first_pass(
        lambda: ruledsl.compile("use std.values"), lambda rules: [rules.extract(text) for text in texts], repeats=1
    )
    return tokens / seconds


if __name__ == "__main__":
    main()
