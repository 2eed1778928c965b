"""Scores the tagger on a treebank, through a ruleset. Each word is judged by the token in which it starts."""

import argparse
from bisect import bisect_right
from collections import Counter

from treebanks import read_treebank, written

import ruledsl

RULES = "phase tags { rule any: t:Token -> Tagged{pos = t.pos, tag = t.tag, lemma = t.lemma} }"
FORMS = {
    "as written": (False, False),
    "as written, in capitals": (False, True),
    "with a space after each word": (True, False),
    "the same, in capitals": (True, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", help="gzipped CoNLL-U")
    rules, sentences = ruledsl.compile(RULES), list(read_treebank(parser.parse_args().treebank))
    total = sum(len(sentence.words) for sentence in sentences)
    print("| Text | `pos` | `tag` | `lemma` |\n|---|---|---|---|")
    for name, form in FORMS.items():
        right: Counter[str] = Counter()
        for sentence in sentences:
            text, starts = written(sentence.words, *form)
            tokens = rules.extract(text).annotations
            for word, start in zip(sentence.words, starts, strict=True):
                found = tokens[bisect_right(tokens, start, key=lambda token: token.start) - 1].features
                gold = {"pos": word.label[0], "tag": word.label[1], "lemma": word.lemma}
                right.update(key for key, value in gold.items() if str(found[key]).lower() == value.lower())
        print(f"| {name} | {' | '.join(f'{100 * right[key] / total:.1f}' for key in ('pos', 'tag', 'lemma'))} |")


if __name__ == "__main__":
    main()
