"""Trains the shipped resolvers on the openly licensed genres of OntoGUM's train part, and on GAP's development file.

    python rulesets/std/build/coref_models.py DATA [ranker] [soon] [ng_cardie]

DATA holds the folders gap/ and gum/. Run it again after any change to the rules of std.coref or to the features.
"""

import sys
from pathlib import Path

from ruledsl.learn import learn

ROOT = Path(__file__).resolve().parents[3]
MODELS = ROOT / "rulesets" / "std" / "coref" / "models"


def main(data: str, *names: str) -> None:
    sys.path.insert(0, str(ROOT / "benchmarks"))
    from coref_corpora import OPEN_GENRES, gap, genre_of, ontogum

    gold = [each for each in ontogum(data) if genre_of(each) in OPEN_GENRES] + gap(data)
    for name in names or ("ranker", "soon", "ng_cardie"):
        learned = learn(gold, method="coref", resolver=name)
        learned.save(MODELS / f"{name}.json")
        print(learned.summary)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
