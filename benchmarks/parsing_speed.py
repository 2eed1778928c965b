"""Times std.chunks and std.clauses beside what they build on: names, values and tags.

python benchmarks/parsing_speed.py TEXTS [DOCUMENTS]
"""

import sys
from functools import partial

from measure import first_pass, print_header, print_row, read_texts

import ruledsl
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

GROUPS = "hidden NounGroup, VerbGroup, NounPhrase, PrepositionalPhrase, Apposition, Conjunction"
RULESETS = {
    "names, values and tags": 'use std.values use std.names phase tags { rule any: Token{tag = "UH"} -> skip }',
    "with `std.chunks`": f"use std.chunks {GROUPS}",
    "with `std.clauses`": f"use std.clauses {GROUPS}, Clause",
}


def main() -> None:
    texts = read_texts(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 2000)
    tokens = sum(tokenize(text, Lexicon()).count for text in texts)
    print_header("Rules", "Microseconds a token", "Tokens a second")
    for name, source in RULESETS.items():
        seconds, _ = first_pass(partial(ruledsl.compile, source), lambda rules: list(map(rules.extract, texts)), 3)
        print_row([name, f"{1e6 * seconds / tokens:.1f}", f"{round(tokens / seconds, -3):,.0f}"])


if __name__ == "__main__":
    main()
