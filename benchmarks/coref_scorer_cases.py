"""Checks the coreference metrics against the test cases of the CoNLL reference scorer.

    python benchmarks/coref_scorer_cases.py FOLDER

FOLDER holds the keys, the responses and expected.json, which gives recall, precision and F1 to five places.
"""

import json
import sys
from pathlib import Path

import ruledsl

METRICS = {"muc": "muc", "bcub": "b_cubed", "ceafm": "ceaf_m", "ceafe": "ceaf_e", "blanc": "blanc"}


def main(folder: Path) -> None:
    cases = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    checked = wrong = 0
    for case in cases:
        scores = ruledsl.score(folder / case["response_file"], folder / case["key_file"])
        for name, expected in case["expected_metrics"].items():
            measures = getattr(scores.coreference, METRICS[name])
            found = [each / 100 for each in (measures.recall, measures.precision, measures.f1)]
            checked += 1
            if scores.failures or any(abs(a - b) > 1e-4 for a, b in zip(found, expected, strict=True)):
                wrong += 1
                print(f"{case['id']} {name}: expected {expected}, found {found}", *scores.failures)
    print(f"{checked - wrong} of {checked} metrics agree, in {len(cases)} cases")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
