"""Scores the noun groups of std.chunks against the NP chunks of CoNLL-2000, with ruledsl's own tags.

    python benchmarks/chunks.py train.txt.gz [--part working|aside] [--upper] [--mistakes]

The corpus is cut into blocks of 100 sentences. Every fifth block is kept aside: rules are tuned on the others.
"""

import argparse
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import print_header, print_row

import ruledsl

RULES = Path(__file__).parent.parent / "rulesets" / "std" / "chunks" / "main.rules"
BLOCK = 100


def labelled_block(name: str, sentences: list[str]) -> dict[str, Any]:
    """The tokens with spaces between them, a sentence to a paragraph."""
    text, groups = "", []
    for sentence in sentences:
        for word, _, chunk in map(str.split, sentence.splitlines()):
            if chunk == "B-NP":
                groups.append({"type": "NounGroup", "start": len(text)})
            if chunk.endswith("-NP"):
                groups[-1]["end"] = len(text) + len(word)
            text += word + " "
        text += "\n\n"
    return {"id": name, "text": text, "annotations": groups}


def read_part(path: str, part: str) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        sentences = file.read().strip().split("\n\n")
    for number, start in enumerate(range(0, len(sentences), BLOCK)):
        if (number % 5 == 4) == (part == "aside"):
            yield labelled_block(str(number), sentences[start : start + BLOCK])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--part", choices=["working", "aside"], default="working")
    parser.add_argument("--upper", action="store_true", help="put the text in capitals")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    gold = list(read_part(options.corpus, options.part))
    if options.upper:
        gold = [{**block, "text": block["text"].upper()} for block in gold]
    scores = ruledsl.score(ruledsl.compile_file(RULES), gold, types=["NounGroup"], mistakes=options.mistakes)
    for mistake in scores.mistakes:
        print(f"{mistake.kind}: {mistake.before}[{mistake.evidence}]{mistake.after}")
    total = scores.micro
    print_header("Part", "Groups", "Precision", "Recall", "F1")
    print_row([options.part, total.gold, f"{total.precision:.1f}", f"{total.recall:.1f}", f"{total.f1:.1f}"])


if __name__ == "__main__":
    main()
