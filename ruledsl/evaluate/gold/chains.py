"""What the readers of coreference chains share."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.labels import Chain, Extent

Name = TypeVar("Name", bound=Hashable)


class Brackets:
    """Mentions that open and close at tokens. Those of one chain nest; those of two may cross."""

    def __init__(self, file: GoldFile) -> None:
        self._file = file
        self._open: dict[str, list[tuple[int, int]]] = {}  # each first token, with its line
        self._chains: dict[str, list[tuple[int, int]]] = {}  # each first token, and the one after the last

    def open(self, name: str, token: int, line: int) -> None:
        self._open.setdefault(name, []).append((token, line))
        self._chains.setdefault(name.partition("[")[0], [])

    def close(self, name: str, after: int, line: int) -> None:
        """`7[2/3]` is the second piece of a mention in chain 7, which runs from its first piece to its last."""
        if not self._open.get(name):
            raise self._file.fault(line, f"`{name})` closes a mention that is not open")
        first, _ = self._open[name].pop()
        chain, _, piece = name.partition("[")
        mentions = self._chains[chain]
        if piece and not piece.startswith("1/") and mentions:
            first = min(first, mentions.pop()[0])
        mentions.append((first, after))

    def chains(self, tokens: list[Extent]) -> list[Chain]:
        """In the order in which they first open. A mention with no words, such as a dropped subject, is left out."""
        if unclosed := [(line, name) for name, stack in self._open.items() for _, line in stack]:
            line, name = min(unclosed)
            raise self._file.fault(line, f"the mention that `({name}` opens is never closed")
        chains = (
            in_order((tokens[first][0], tokens[after - 1][1]) for first, after in mentions if first < after)
            for mentions in self._chains.values()
        )
        return [chain for chain in chains if chain]


def in_order(mentions: Iterable[Extent]) -> Chain:
    return sorted(set(mentions), key=lambda mention: (mention[0], -mention[1]))


def linked_chains(mentions: Mapping[Name, Extent], links: Iterable[tuple[Name, Name]]) -> list[Chain]:
    """The mentions that links connect. One with no link is a chain of its own."""
    return sorted(in_order(mentions[name] for name in group) for group in connected(mentions, links))


def connected(names: Iterable[Name], links: Iterable[tuple[Name, Name]]) -> list[list[Name]]:
    neighbours: dict[Name, list[Name]] = {name: [] for name in names}
    for one, other in links:
        neighbours[one].append(other)
        neighbours[other].append(one)
    groups, seen = [], set()
    for name in neighbours:
        if name not in seen:
            seen.add(name)
            groups.append(group := [name])
            for member in group:
                for other in neighbours[member]:
                    if other not in seen:
                        seen.add(other)
                        group.append(other)
    return groups
