"""Rebuilds the lists in rulesets/std/constituents/built/ from the WordNet classes and kinds of `@CorefNoun`.

    python rulesets/std/build/noun_classes.py

They are plain lists because a rule can ask whether a lemma is in a list, but cannot read that entry's features.
"""

import csv
from pathlib import Path

STD = Path(__file__).parent.parent
# Each class, and the kinds within it that get lists of their own.
KINDS = {
    "person": ["leader", "worker", "offender", "relative"],
    "organization": [],
    "group": [],
    "place": ["structure"],
    "artifact": ["device", "vehicle", "weapon", "clothing"],
    "substance": ["food"],
    "object": [],
    "animal": [],
    "plant": [],
    "body": [],
    "event": [],
    "time": [],
    "quantity": [],
    "communication": ["writing"],
    "abstract": ["illness", "emotion"],
}


def lists() -> dict[str, str]:
    """The text of each file, by its name."""
    with (STD / "coref" / "built" / "nouns.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    nouns = {}
    for name, kinds in KINDS.items():
        members = [row for row in rows if row["class"] == name]
        nouns[name] = members
        for kind in kinds:
            nouns[kind] = [row for row in members if kind in (row["noun"], *row["kinds"].split())]
    return {f"{name}.txt": "".join(f"{row['noun']}\n" for row in members) for name, members in nouns.items()}


if __name__ == "__main__":
    for name, text in lists().items():
        (STD / "constituents" / "built" / name).write_text(text, encoding="utf-8")
