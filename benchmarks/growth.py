"""How much longer ten times the text takes, as one document, for rules that make other matchers quadratic."""

import argparse
from functools import partial

from measure import first_pass, print_header, print_row, read_texts

import ruledsl

PHASES = {
    '`Token* Token* "zzz"`': 'within document { rule r: Token* Token* "zzz" -> X }',
    '`a:Token* b:Token* "end" $`, matching': 'within document { rule r: a:Token* b:Token* "end" $ -> X on a }',
    "`Word` and `Word+`, `first`": "first within document { rule a: Word -> X rule b: Word+ -> Y }",
    "`Word` and `Word+`, `each`": "each within document { rule a: Word -> X rule b: Word+ -> Y }",
    "Unbounded contexts": 'within document { rule r: (preceded by "the" Token*) Word (followed by ... "end") -> X }',
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any INPUT of `ruledsl run`")
    parser.add_argument("--words", type=int, default=50_000, help="in the smaller text")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    words = "\n\n".join(read_texts(options.corpus)).split(" ")
    prose = " ".join([word for word in words if word][: options.words])
    # With nothing but words, `Word+` could run from any token to the end.
    unbroken = " ".join([word for word in words if word.isalpha()][: options.words]) + " end "
    cases = [(name, ruledsl.compile(f"phase p {phase}"), unbroken) for name, phase in PHASES.items()]
    print_header("Rules", f"{options.words:,} words, ms", "Ten times that, ms", "Ratio")
    for name, rules, text in [*cases, ("`business`", ruledsl.load("business"), prose + "\n\n")]:
        load = partial(ruledsl.load, rules.to_bytes())
        small, large = (
            first_pass(load, partial(ruledsl.Ruleset.extract, text=text * times), options.repeats)[0]
            for times in (1, 10)
        )
        print_row([name, f"{small * 1000:.1f}", f"{large * 1000:.1f}", f"{large / small:.1f}"])


if __name__ == "__main__":
    main()
