"""Reads the nouns, the names and the frequencies of words from WordNet 3.0's database files."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

# WordNet's lexicographer files.
ARTIFACT, GROUP, LOCATION, OBJECT, PERSON = 6, 14, 15, 17, 18
TAXA = {5, 20}
NAME = re.compile(r"[A-Z][\w.']*(?:[ -](?:(?:of|the|and|for|on|de|del|da|la|le|van|von|der|al|el) )*[A-Z][\w.']*)*")


class Synset(NamedTuple):
    file: int
    words: list[str]
    parents: list[str]
    is_instance: bool
    wholes: list[str]  # what it is a part of
    has_topic: bool  # it belongs to a field, such as law or chemistry

    @property
    def names(self) -> list[str]:
        return [word for word in self.words if NAME.fullmatch(word) and len(word) > 2]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.nouns = dict(_read_synsets(folder / "data.noun"))
        self.adjectives = [synset for _, synset in _read_synsets(folder / "data.adj")]
        self.uses = _read_uses(folder)
        self.ancestors = cache(self._ancestors)

    def _ancestors(self, offset: str) -> frozenset[str]:
        """The first word of each synset above this one."""
        parents = self.nouns[offset].parents
        return frozenset(self.nouns[each].words[0] for each in parents).union(*map(self.ancestors, parents))


def _read_synsets(path: Path) -> Iterator[tuple[str, Synset]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            continue
        fields = line.partition(" | ")[0].split()
        last_word = 4 + 2 * int(fields[3], 16)
        words = [word.partition("(")[0].replace("_", " ") for word in fields[4:last_word:2]]
        pointers = list(zip(fields[last_word + 1 :: 4], fields[last_word + 2 :: 4], strict=False))
        parents = [target for symbol, target in pointers if symbol in ("@", "@i")]
        wholes = [target for symbol, target in pointers if symbol == "#p"]
        symbols = {symbol for symbol, _ in pointers}
        yield fields[0], Synset(int(fields[1]), words, parents, "@i" in symbols, wholes, ";c" in symbols)


def read_noun_senses(folder: Path) -> dict[str, dict[str, int]]:
    """Each noun's synsets, commonest first, with how often it was tagged in each."""
    tagged = {}
    for line in (folder / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        key, rank, count = line.split()
        word, _, place = key.partition("%")
        if place.startswith("1"):
            tagged[word, int(rank)] = int(count)
    senses = {}
    for line in (folder / "index.noun").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            word, *fields = line.split()
            offsets = fields[-int(fields[1]) :]
            senses[word] = {offset: tagged.get((word, rank), 0) for rank, offset in enumerate(offsets, 1)}
    return senses


def _read_uses(folder: Path) -> Counter[str]:
    """How often each word was tagged in WordNet's corpus."""
    uses: Counter[str] = Counter()
    for line in (folder / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        key, _, count = line.split()
        uses[key.partition("%")[0]] += int(count)
    return uses
