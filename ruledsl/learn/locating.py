"""Finds the values of the gold's templates in the text, since they often come without offsets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import msgspec
import numpy as np

from ruledsl.evaluate.labels import LabelledTemplate, Value
from ruledsl.learn.conditions import Extent, Numbers
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

_NEARLY_AS_LIKELY = 0.5


class Fill(msgspec.Struct, frozen=True):
    slot: str
    places: list[Extent]  # all where its value stands, if any. In a corpus, the likeliest comes first
    value: object
    is_optional: bool


class Record(msgspec.Struct, frozen=True):
    type: str
    fills: list[Fill]


def slot_field(template: str, slot: str) -> str:
    return f"{template}.{slot}"


class Locator:
    """For one document. Strings match as literals do, whatever their case and spacing, and numbers by value."""

    def __init__(self, lexicon: Lexicon, words: list[int], extent_of: Callable[[int, int], Extent]) -> None:
        self._lexicon = lexicon
        self._extent_of = extent_of
        self._keys = [lexicon.keys[word] for word in words]
        self._tokens: defaultdict[object, list[int]] = defaultdict(list)  # by key, and by value
        for token, word in enumerate(words):
            self._tokens[self._keys[token]].append(token)
            if (number := lexicon.value_of(word)) is not None:
                self._tokens[number].append(token)

    def record(self, template: LabelledTemplate) -> Record:
        fills = []
        for slot, given in template.slots.items():
            for fill in given:
                places = dict.fromkeys(place for each in fill.alternatives for place in self._places(each))
                is_optional = fill.is_optional or template.is_optional
                fills.append(Fill(slot, list(places), fill.alternatives[0].value, is_optional))
        return Record(template.type, fills)

    def _places(self, value: Value) -> Iterator[Extent]:
        if value.nested is not None:  # as in scoring, a string may stand for a template's name
            names = [fills for slot, fills in value.nested.slots.items() if slot.lower() == "name"]
            plain = [each for fills in names for each in fills[0].alternatives if each.nested is None]
            yield from (place for each in plain for place in self._places(each))
        elif value.start is not None and value.end is not None:
            first, last = self._extent_of(value.start, value.end)
            yield from [(first, last)] * (first < last)
        elif isinstance(value.value, str):
            tokens = tokenize(value.value, self._lexicon)
            keys = [tokens.key(token) for token in range(tokens.count)]
            for first in self._tokens.get(keys[0], ()) if keys else ():
                if self._keys[first : first + len(keys)] == keys:
                    yield first, first + len(keys)
        elif not isinstance(value.value, bool):
            yield from ((token, token + 1) for token in self._tokens.get(value.value, ()))


def ranked(documents: Sequence[tuple[list[Record], int]], words: Callable[[], Numbers]) -> list[Record]:
    """The records of documents that start at these positions, with the likeliest place of each value first.

    That is one with the neighbours that its slot usually has, and near the record's other values.
    """
    records = [_shifted(record, offset) for records, offset in documents for record in records]
    if all(len(fill.places) < 2 for record in records for fill in record.fills):
        return records
    likelihood = _Likelihood(records, words())
    taken: set[Extent] = set()
    for record in records:
        settled: list[int] = []
        for fill in sorted(record.fills, key=lambda fill: len(fill.places)):
            if len(fill.places) > 1:
                scores = {place: likelihood.of(record.type, fill.slot, place) for place in fill.places}
                _rank(fill.places, scores, settled, taken)
            taken.update(fill.places[:1])
            settled += [first for first, _ in fill.places[:1]]
    return records


def _rank(places: list[Extent], scores: dict[Extent, float], near: list[int], taken: set[Extent]) -> None:
    enough = _NEARLY_AS_LIKELY * max(scores.values())

    def order(place: Extent) -> tuple[bool, bool, int, float]:
        distance = min((abs(place[0] - other) for other in near), default=0)
        return scores[place] < enough, place in taken, distance, -scores[place]

    places.sort(key=order)


class _Likelihood:
    def __init__(self, records: list[Record], words: Numbers) -> None:
        self._words = words
        self._frequencies = np.bincount(words + 1)
        self._seen: Counter[tuple[str, str, int, int]] = Counter()
        for record in records:
            for fill in record.fills:
                neighbours = {each for place in fill.places for each in self._neighbours(place)}
                self._seen.update((record.type, fill.slot, *each) for each in neighbours)

    def of(self, template: str, slot: str, place: Extent) -> float:
        """High for neighbours that the slot often has, and that are seldom found elsewhere."""
        return sum(
            self._seen[template, slot, side, word] ** 2 / float(self._frequencies[word + 1])
            for side, word in self._neighbours(place)
        )

    def _neighbours(self, place: Extent) -> list[tuple[int, int]]:
        tokens = enumerate((place[0] - 2, place[0] - 1, place[1]))
        return [(side, int(self._words[max(token, -1)])) for side, token in tokens]


def _shifted(record: Record, offset: int) -> Record:
    fills = [
        msgspec.structs.replace(fill, places=[(first + offset, last + offset) for first, last in fill.places])
        for fill in record.fills
    ]
    return Record(record.type, fills)
