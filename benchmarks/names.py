"""Scores std.names on five corpora, by exact span and type, and times it. With --spacy, beside en_core_web_sm.

    python benchmarks/names.py DATA [--kept-aside] [--spacy]

DATA holds the folders ieer, uner-ewt, gum, re3d and sec-filings.
"""

import argparse
from pathlib import Path

from measure import first_pass, print_header, print_row
from name_corpora import CORPORA, read_corpus

import ruledsl
from ruledsl.evaluate.labels import Labelled

TYPES = ["Person", "Organization", "Location"]
SPACY_TYPES = {"PERSON": "Person", "ORG": "Organization", "GPE": "Location", "LOC": "Location", "FAC": "Location"}


def spacy_record(gold: Labelled, found) -> dict:
    """The conventions differ, so spaCy's leading article and final 's are taken off."""
    annotations = []
    for entity in found.ents:
        words = entity[entity[0].lower_ == "the" : len(entity) - (entity[-1].text in ("'s", "’s"))]
        if entity.label_ in SPACY_TYPES and words.text.strip():
            annotations.append({"type": SPACY_TYPES[entity.label_], "start": words.start_char, "end": words.end_char})
    return {"id": gold.id, "text": gold.text, "annotations": annotations}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kept-aside", action="store_true", help="score the parts that the rules were not tuned on")
    parser.add_argument("--spacy", action="store_true")
    options = parser.parse_args()
    corpora = {name: read_corpus(name, options.data, options.kept_aside) for name in CORPORA}
    documents = [each for gold in corpora.values() for each in gold]
    texts = [each.text for each in documents]
    rules = ruledsl.load("std.names")
    seconds, _ = first_pass(lambda: ruledsl.load("std.names"), lambda fresh: [fresh.extract(each) for each in texts], 5)
    if options.spacy:
        import spacy

        spacy_seconds, parsed = first_pass(lambda: spacy.load("en_core_web_sm"), lambda nlp: list(nlp.pipe(texts)), 1)
        records = {id(gold): spacy_record(gold, found) for gold, found in zip(documents, parsed, strict=True)}
    print_header("Corpus", "Names", "Precision", "Recall", "F1", *TYPES, *["en_core_web_sm"] * options.spacy)
    for name, gold in corpora.items():
        scores = ruledsl.score(rules, gold, types=TYPES, mistakes=False)
        figures = [scores.micro.precision, scores.micro.recall, scores.micro.f1]
        figures += [scores.annotations[each].f1 for each in TYPES]
        if options.spacy:
            figures.append(ruledsl.score([records[id(each)] for each in gold], gold, types=TYPES).micro.f1)
        print_row([name, scores.micro.gold, *(f"{each or 0:.1f}" for each in figures)])
    words = sum(len(text.split()) for text in texts)
    print(f"\n{words:,} words, {words / seconds:,.0f} a second on a freshly loaded ruleset")
    if options.spacy:
        tokens = sum(map(len, parsed))
        print(f"{tokens:,} spaCy tokens: {tokens / seconds:,.0f} a second, and {tokens / spacy_seconds:,.0f} for spaCy")
        print(f"std.names is {spacy_seconds / seconds:.0f} times as fast")


if __name__ == "__main__":
    main()
