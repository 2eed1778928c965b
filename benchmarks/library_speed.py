"""A first pass of each shipped ruleset on one core, beside spaCy's `en_core_web_sm`, which must be installed."""

import argparse
from collections import deque
from functools import partial

import spacy
from measure import count_tokens, first_pass, print_header, print_row, read_texts

import ruledsl
from ruledsl.shipped import shipped_names

TAGS_ALONE = 'phase tags { rule rare: Token{tag = "UH"} -> Interjection }'
PEER_DOCUMENTS = 400  # its speed does not change with more


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any INPUT of `ruledsl run`")
    parser.add_argument("--documents", type=int, default=2_500, help="the last so many")
    parser.add_argument("--rules", nargs="+", default=["tags", *shipped_names()])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    texts = read_texts(options.corpus)[-options.documents :]
    tokens, sample = count_tokens(texts), texts[:PEER_DOCUMENTS]
    seconds, _ = first_pass(partial(spacy.load, "en_core_web_sm"), lambda nlp: deque(nlp.pipe(sample), 0), 1)
    peer = count_tokens(sample) / seconds
    print(f"{len(texts):,} documents, {tokens:,} tokens; en_core_web_sm: {round(peer, -2):,.0f} tokens a second")
    print_header("Rules", "Tokens a second", "Ratio")
    for name in options.rules:
        compiled = (ruledsl.compile(TAGS_ALONE) if name == "tags" else ruledsl.load(name)).to_bytes()
        load = partial(ruledsl.load, compiled)
        seconds, _ = first_pass(load, lambda rules: deque(map(rules.extract, texts), 0), options.repeats)
        print_row([f"`{name}`", f"{round(tokens / seconds, -3):,.0f}", f"{tokens / seconds / peer:.1f}x"])


if __name__ == "__main__":
    main()
