"""The table of instances that all these learners search, and the definitions that they search for.

Each shape has a row for every match in the corpus, and each test is the set of the rows that pass it, as the bits of
an integer. So trying a definition on the whole corpus takes one `&` for each of its tests.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ruledsl.evaluate.labels import Extent
from ruledsl.learn.clauses.answers import Answer, Field
from ruledsl.learn.clauses.fields import Fields, way_of
from ruledsl.learn.clauses.instances import Instance, Parse, Phrase, Place
from ruledsl.learn.conditions import bits_of, positions_of, union

PRESENT = "present"

Frame: TypeAlias = tuple[tuple[Field, Place], ...]  # which place fills each field


class Test(NamedTuple):
    place: Place
    name: str  # as in a `Trait`, or `PRESENT`
    value: str | bool | tuple[str, ...] = True  # several are a list of words

    @property
    def is_word(self) -> bool:
        return self.name in ("verb", "word", "lemma")

    @property
    def is_list(self) -> bool:
        """An author's list says more than a class that fits the corpus as well: it holds words not yet seen."""
        return str(self.value).startswith("@") and not self.is_word


class Definition(NamedTuple):
    """A concept node, case frame or pattern, as the papers variously call it."""

    shape: str
    tests: frozenset[Test]
    frame: Frame

    def having(self, tests: Iterable[Test]) -> Definition:
        return self._replace(tests=frozenset(tests))


class Hit(NamedTuple):
    instance: Instance
    extents: tuple[Extent, ...]
    answers: tuple[Answer, ...]  # none if it is wrong


def in_order(tests: Iterable[Test]) -> list[Test]:
    return sorted(tests, key=lambda test: (test.place, test.name != "verb", test.name, str(test.value)))


def tests_of(instance: Instance, shape: str) -> Iterator[Test]:
    for number, item in enumerate(instance.parse.items[instance.start : instance.start + len(shape)]):
        yield from (Test(Place(number), *each) for each in item.features)
        for path, phrase in item.phrases.items():
            place = Place(number, path)
            yield from (Test(place, *each) for each in phrase.traits)
            if path:
                yield Test(place, PRESENT)


class Rows:
    """The instances of one shape. A place is indexed when it is first tested."""

    def __init__(self, parses: Sequence[Parse], shape: str) -> None:
        self.instances = [Instance(parse, start) for parse in parses for start in parse.starts_of(shape)]
        self.all = (1 << len(self.instances)) - 1
        self._columns: dict[Place, dict[tuple[str, object], list[int]]] = {}
        self._phrases: dict[Place, dict[int, Phrase]] = {}
        self._bits: dict[Test, int] = {}

    def phrases(self, place: Place) -> dict[int, Phrase]:
        if place not in self._phrases:
            found = enumerate(each.phrase(place) for each in self.instances)
            self._phrases[place] = {row: phrase for row, phrase in found if phrase}
        return self._phrases[place]

    def passing(self, test: Test) -> int:
        if test not in self._bits:
            column = self._column(test.place)
            if isinstance(test.value, tuple):  # a list's entries match in any case
                words = {each.lower() for each in test.value}
                keys = [key for key in column if key[0] == test.name and str(key[1]).lower() in words]
                self._bits[test] = union(bits_of(column[key]) for key in keys)
            else:
                self._bits[test] = bits_of(column.get((test.name, test.value), []))
        return self._bits[test]

    def _column(self, place: Place) -> dict[tuple[str, object], list[int]]:
        if place not in self._columns:
            column = self._columns[place] = defaultdict(list, {(PRESENT, True): list(self.phrases(place))})
            for row, phrase in self.phrases(place).items():
                for trait in phrase.traits:
                    column[trait].append(row)
            for row, each in () if place.path else enumerate(self.instances):
                for trait in each.parse.items[each.start + place.item].features:
                    column[trait].append(row)
        return self._columns[place]


class Table:
    def __init__(self, parses: Sequence[Parse], given: Collection[str] = (), classes: Sequence[str] = ()) -> None:
        self.parses = parses
        self.given = given  # the types that the caller supplies, which say where to look and so are never idle
        self.fields = Fields(parses)
        self._depths: dict[object, int] = {name: depth for depth, name in enumerate(classes)}
        self._rows: dict[str, Rows] = {}
        self._verdicts: dict[tuple[str, Frame], tuple[int, int]] = {}
        self._fillers: dict[tuple[str, Field, Place], tuple[int, list[int]]] = {}

    def rows(self, shape: str) -> Rows:
        if shape not in self._rows:
            self._rows[shape] = Rows(self.parses, shape)
        return self._rows[shape]

    def breadth(self, shape: str, test: Test) -> tuple[int, int]:
        """How many rows pass it. In a small corpus a class may have the same members as the one above it."""
        return self.rows(shape).passing(test).bit_count(), -self._depths.get(test.value, 0)

    def matching(self, definition: Definition) -> int:
        rows, bits = self.rows(definition.shape), self._verdict(definition)[0]
        for test in definition.tests:
            bits &= rows.passing(test)
        return bits

    def count(self, definition: Definition) -> tuple[int, int]:
        """Of the instances that it matches, how many are right and how many are wrong."""
        bits = self.matching(definition)
        right = (bits & self._verdict(definition)[1]).bit_count()
        return right, bits.bit_count() - right

    def hits(self, definition: Definition, only_right: bool = False) -> list[Hit]:
        """What its rule would make. Conjoined clauses can give the same phrase several times, which is one hit."""
        instances, hits = self.rows(definition.shape).instances, {}
        bits = self.matching(definition) & (self._verdict(definition)[1] if only_right else -1)
        for instance in [instances[row] for row in positions_of(bits)]:
            taken = [(instance.phrase(place), self.fields.ways[field]) for field, place in definition.frame]
            extents = tuple(phrase.extents[way_of(phrase, ways) or ""] for phrase, ways in taken if phrase)
            hits[instance.parse, extents] = Hit(instance, extents, self._answers(instance, definition.frame))
        return list(hits.values())

    def _answers(self, instance: Instance, frame: Frame) -> tuple[Answer, ...]:
        """Those that the frame gives here, if it fills each of its fields from one template."""
        given = [self.fields.given_by(it, field) if (it := instance.phrase(place)) else [] for field, place in frame]
        records = set.intersection(*[{answer.record for answer in answers} for answers in given])
        return tuple(answer for answers in given for answer in answers if answer.record in records)

    def _verdict(self, definition: Definition) -> tuple[int, int]:
        """The rows in which the frame can be filled, and those in which that is right."""
        key = shape, frame = definition.shape, definition.frame
        if key not in self._verdicts:
            rows = self.rows(shape)
            fillers = [self._filler(shape, field, place) for field, place in frame]
            filled = rows.all
            for bits, _ in fillers:
                filled &= bits
            right = [row for row in fillers[0][1] if self._answers(rows.instances[row], frame)]
            self._verdicts[key] = filled, bits_of(right)
        return self._verdicts[key]

    def _filler(self, shape: str, field: Field, place: Place) -> tuple[int, list[int]]:
        if (shape, field, place) not in self._fillers:
            phrases, last_way = self.rows(shape).phrases(place), self.fields.ways[field][-1]
            filled = [row for row, phrase in phrases.items() if last_way in phrase.extents]
            self._fillers[shape, field, place] = bits_of(filled), [row for row in filled if phrases[row].answers]
        return self._fillers[shape, field, place]
