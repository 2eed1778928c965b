"""How much longer a shipped ruleset takes on one document of 200,000 tokens than on one of 20,000."""

import argparse
from functools import partial

from measure import count_tokens, first_pass, print_header, print_row, read_texts

import ruledsl


def joined(texts: list[str], tokens: int) -> str:
    """The first texts, as one. None is repeated, so the longer document also has more names and words."""
    taken = 0
    for count, text in enumerate(texts):
        if taken >= tokens:
            return "\n\n".join(texts[:count])
        taken += count_tokens([text])
    raise SystemExit(f"the corpus has fewer than {tokens:,} tokens")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any INPUT of `ruledsl run`")
    parser.add_argument("--rules", nargs="+", default=["std.coref"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    texts = read_texts(options.corpus)
    documents = [joined(texts, tokens) for tokens in (20_000, 200_000)]
    print_header("Rules", *[f"{count_tokens([each]):,} tokens, s" for each in documents], "Ratio")
    for name in options.rules:
        load = partial(ruledsl.load, ruledsl.load(name).to_bytes())
        small, large = (
            first_pass(load, partial(ruledsl.Ruleset.extract, text=each), options.repeats)[0] for each in documents
        )
        print_row([f"`{name}`", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"])


if __name__ == "__main__":
    main()
