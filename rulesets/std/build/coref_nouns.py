"""Rebuilds rulesets/std/coref/built/nouns.csv, the entries of `@CorefNoun`.

    apt-get install wordnet-base scowl
    python rulesets/std/build/coref_nouns.py [/usr/share]

Only a noun's commonest senses count, and a word stands for a synset only if that is one of them: "machine" is a synonym
of "car" in WordNet, but not here. coref_nouns.toml wins over WordNet. SCOWL only tells which nouns really occur.
"""

import csv
import sys
import textwrap
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wordnet_names import WordNet, read_noun_senses

BUILT = Path(__file__).parent.parent / "coref" / "built"
WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TOO_GENERAL = frozenset(WRITTEN["too_general"].split())
SENSE_SHARE = 0.34  # of the uses of a noun's first sense, for another sense to count
COMMON = 20  # SCOWL's levels run from 10, the commonest
MOST_KINDS, MOST_WHOLES, PART_STEPS = 10, 16, 3
# By the numbers of WordNet's lexicographer files. The rest are abstract.
CLASS_OF_FILE = {
    4: "event", 5: "animal", 6: "artifact", 8: "body", 10: "communication", 11: "event", 13: "substance", 14: "group",
    15: "place", 17: "object", 18: "person", 19: "event", 20: "plant", 21: "quantity", 22: "event", 23: "quantity",
    27: "substance", 28: "time",
}  # fmt: skip
CLASS_UNDER = {
    "political unit": "place", "organization": "organization", "assembly": "organization", "building": "place",
    "facility": "place", "housing": "place", "room": "place", "road": "place", "establishment": "place",
    "building complex": "place", "geological formation": "place", "body of water": "place", "land": "place",
}  # fmt: skip
HAVE_PARTS = {"artifact", "place", "body", "plant", "animal"}


def written(table: str) -> dict[str, list[str]]:
    """A table of the written file, turned round: the keys under which each noun is listed."""
    keys = defaultdict(list)
    for key, nouns in WRITTEN[table].items():
        for noun in nouns.split():
            keys[noun] += key.split()
    return dict(keys)


CLASSES, GENDERS, KINDS, WHOLES = map(written, ("class", "gender", "kinds", "wholes"))


class Nouns:
    def __init__(self, share: Path) -> None:
        self.wordnet = WordNet(share / "wordnet")
        self.synsets = self.wordnet.nouns
        self.counts = read_noun_senses(share / "wordnet")
        self.levels = {
            word: level
            for level in (50, 40, 35, 20, 10)
            for spelling in ("english", "american", "british")
            for word in (share / f"dict/scowl/{spelling}-words.{level}").read_text(encoding="utf-8").split()
        }
        self.children: dict[str, list[str]] = defaultdict(list)
        self.parts_ending_in: dict[str, list[str]] = defaultdict(list)
        for offset, synset in self.synsets.items():
            for parent in () if synset.is_instance else synset.parents:
                self.children[parent].append(offset)
            for word in synset.words if synset.wholes and not synset.is_instance else ():
                self.parts_ending_in[word.split()[-1]].append(offset)
        self.senses, self.words_below = cache(self._senses), cache(self._words_below)

    def occurs(self, word: str) -> bool:
        return word.isalpha() and len(word) > 2 and (word in self.levels or self.uses(word) > 1)

    def uses(self, word: str) -> int:
        return sum(self.all_senses(word).values())

    def all_senses(self, word: str) -> dict[str, int]:
        """Without those in which it is a name."""
        return {each: uses for each, uses in self.counts.get(word, {}).items() if word in self.synsets[each].words}

    def _senses(self, word: str) -> list[str]:
        senses = self.all_senses(word)
        if word in CLASSES:
            senses = {each: uses for each, uses in senses.items() if self.class_of(each) in CLASSES[word]}
        least = max(2, SENSE_SHARE * next(iter(senses.values()), 0))
        return [each for rank, (each, uses) in enumerate(senses.items()) if rank == 0 or uses >= least][:3]

    def class_of(self, offset: str) -> str:
        by_file, above = CLASS_OF_FILE.get(self.synsets[offset].file, "abstract"), self.at_or_above(offset)
        if by_file not in ("group", "artifact", "object"):
            return by_file
        is_thing = by_file == "group" and not above & {"social group", "people", "animal group"}
        return next((each for top, each in CLASS_UNDER.items() if top in above), "abstract" if is_thing else by_file)

    def at_or_above(self, offset: str) -> frozenset[str]:
        return self.wordnet.ancestors(offset) | {self.synsets[offset].words[0]}

    def noun_class(self, word: str) -> str:
        """Unknown if the noun may well be a person or a thing, since a wrong class would block a pronoun."""
        if word in CLASSES or word in GENDERS:
            return CLASSES.get(word, ["person"])[0]
        senses = self.senses(word) if self.uses(word) else list(self.all_senses(word))[:2]
        classes = [self.class_of(each) for each in senses]
        is_unsure = "person" in classes and ("artifact" in classes or classes[0] != "person")
        return "" if is_unsure or not classes else classes[0]

    def words_for(self, offset: str) -> list[str]:
        return [each for each in self.synsets[offset].words if self.occurs(each) and offset in self.senses(each)]

    def common_words_for(self, offset: str) -> list[str]:
        return [each for each in self.words_for(offset) if self.levels.get(each, 100) <= COMMON or self.uses(each) > 4]

    def _words_below(self, offset: str) -> frozenset[str]:
        return frozenset(filter(self.uses, self.common_words_for(offset))).union(
            *map(self.words_below, self.children[offset])
        )

    def heads_of(self, offset: str) -> set[str]:
        """A "reciprocating engine" is called an engine."""
        return {word.split()[-1] for word in self.synsets[offset].words} & self.wordnet.ancestors(offset)

    def kinds(self, word: str) -> list[str]:
        """Synonyms, then hypernyms from the nearest."""
        row = self.senses(word)
        found = [each for sense in row for each in self.words_for(sense)]
        while row := [parent for each in row for parent in self.synsets[each].parents]:
            found += [each for sense in row for each in self.common_words_for(sense)[:3]]
        found = useful(found, word)[:MOST_KINDS]
        by_class = WRITTEN["kinds_of_class"].get(self.noun_class(word), "").split()
        by_gender = [{"f": "woman", "m": "man"}[each] for each in GENDERS.get(word, ())]
        added = [kind for each in (word, *found) for kind in KINDS.get(each, ())]
        return useful([*found, *added, *by_gender, *by_class], word)

    def wholes(self, word: str) -> list[str]:
        """An engine is part of a car as an "automobile engine" is, and a wheel as it is of any wheeled vehicle."""
        found: set[str] = set()
        row = [each for each in self.parts_ending_in[word] if word in self.at_or_above(each)] + self.senses(word)
        row = [each for each in row if self.class_of(each) == self.noun_class(word) in HAVE_PARTS]
        for _ in range(PART_STEPS):
            row = [whole for each in row for whole in self.synsets[each].wholes if not self.synsets[whole].is_instance]
            found.update(*(self.words_below(each) for each in row if self.class_of(each) in HAVE_PARTS))
            found.update(head for each in row for head in self.heads_of(each))
        commonest = useful(sorted(found, key=lambda each: (-self.uses(each), each)), word)[:MOST_WHOLES]
        return useful([*WHOLES.get(word, ()), *commonest], word)

    def row(self, word: str) -> list[str]:
        is_term = any(self.synsets[each].has_topic for each in self.senses(word)[:1])
        features = GENDERS.get(word, ()), self.kinds(word), self.wholes(word)
        return [word, self.noun_class(word), *map(" ".join, features), "true" if is_term else ""]


def useful(words: Iterable[str], noun: str) -> list[str]:
    return [each for each in dict.fromkeys(words) if each != noun and each not in TOO_GENERAL]


def main(share: Path) -> None:
    nouns = Nouns(share)
    words = {word for word in nouns.counts if nouns.occurs(word) and nouns.senses(word)}
    with (BUILT / "nouns.csv").open("w", encoding="utf-8", newline="") as file:
        rows = map(nouns.row, sorted(words.union(CLASSES, GENDERS, KINDS, WHOLES)))
        csv.writer(file, lineterminator="\n").writerows([["noun", "class", "gender", "kinds", "wholes", "term"], *rows])
    licence = (share / "doc/wordnet-base/copyright").read_text(encoding="utf-8").partition("Files: debian")[0]
    (BUILT / "NOTICE.md").write_text(
        "# Notices of the sources\n\nnouns.csv is derived from WordNet 3.0. Its nouns were selected with SCOWL,\n"
        "whose notice is in ../../names/built/NOTICE.md.\n\n## WordNet\n\n"
        f"{textwrap.indent(licence.strip(), '    ')}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share"))
