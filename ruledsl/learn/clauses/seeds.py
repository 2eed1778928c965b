"""The instances in which the gold's answers lie, from which definitions are grown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ruledsl.learn.clauses.answers import Answer
from ruledsl.learn.clauses.instances import CLAUSE, NOUN, VERB, WORD, Instance, Parse, Place
from ruledsl.learn.clauses.table import Definition, Frame, Table, Test, tests_of
from ruledsl.learn.covering import cover

LONGEST_PATH = 8  # in parts, with the nouns at its ends
LINK = NOUN + WORD + NOUN
# The shapes in which one answer is looked for, and the items that can hold it.
_SINGLE = {CLAUSE: (0,), LINK: (2, 0), NOUN: (0,), NOUN + VERB: (0,), VERB + NOUN: (1,)}

Found = list[tuple[Answer, Place]]


class Seed(NamedTuple):
    shape: str
    instance: Instance
    frame: Frame
    answers: frozenset[Answer]

    def tests(self) -> frozenset[Test]:
        return frozenset(tests_of(self.instance, self.shape))

    def definition(self, tests: Iterable[Test]) -> Definition:
        return Definition(self.shape, frozenset(tests), self.frame)


def singles(table: Table) -> Iterator[Seed]:
    """Each place in which an answer lies; those in clauses first."""
    for shape, items in _SINGLE.items():
        for instance in [Instance(parse, start) for parse in _answering(table) for start in parse.starts_of(shape)]:
            for each in _found(table, instance, items):
                if shape in (CLAUSE, NOUN) or not each[1].path:
                    yield _seed(shape, instance, [each])


def pairs(table: Table) -> Iterator[Seed]:
    """Each path between two answers of one template, or between two tagged spans of different types."""
    for shape, instance, found in _together(table):
        ends = {0, len(shape) - 1}
        for pair in combinations(found, 2):
            (one, here), (other, there) = pair
            is_pair = one.record == other.record and one.field != other.field
            is_apart = shape != CLAUSE or here.path.split(".")[0] != there.path.split(".")[0]
            if is_pair and is_apart and here != there and {here.item, there.item} == ends:
                yield _seed(shape, instance, pair)


def frames(table: Table) -> list[Seed]:
    """Seeds with as many of a template's slots as each instance holds, the fullest first."""
    full = []
    for shape, instance, found in _together(table):
        records: defaultdict[int, Found] = defaultdict(list)
        for answer, place in sorted(found, key=lambda each: each[1].path.count(".")):
            if all(answer.field != other.field and place != taken for other, taken in records[answer.record]):
                records[answer.record].append((answer, place))
        if shape == CLAUSE:
            full += [_seed(shape, instance, each) for record, each in records.items() if record >= 0 and len(each) > 2]
    lone = [each for each in singles(table) if each.frame[0][0].type not in table.fields.relations]
    full.sort(key=lambda seed: -len(seed.frame))
    return [*full, *shortest_first(each for each in pairs(table) if each.frame[0][0].slot), *lone]


def shortest_first(seeds: Iterable[Seed]) -> list[Seed]:
    return sorted(seeds, key=lambda seed: (len(seed.shape), seed.shape != CLAUSE))


def covering(table: Table, seeds: Sequence[Seed], grow: Callable[[Seed], Iterable[Definition]]) -> list[Definition]:
    """Grow definitions from each seed whose answers no earlier one gives together."""
    by_answer: defaultdict[Answer, list[Seed]] = defaultdict(list)
    for seed in seeds:
        for answer in seed.answers:
            by_answer[answer].append(seed)

    def covered_by(definition: Definition) -> Iterator[Seed]:
        for hit in table.hits(definition, only_right=True):
            yield from (seed for it in hit.answers for seed in by_answer[it] if seed.answers.issubset(hit.answers))

    return cover(seeds, lambda seed, _: grow(seed), covered_by)


def _answering(table: Table) -> list[Parse]:
    return [parse for parse in table.parses if parse.answering]


def _together(table: Table) -> Iterator[tuple[str, Instance, Found]]:
    """The clauses and rows of parts that hold several answers."""
    for parse in _answering(table):
        holding = [n for n, item in enumerate(parse.items) if any(each.answers for each in item.phrases.values())]
        for index, first in enumerate(holding):
            for last in holding[index : index + LONGEST_PATH]:
                shape, instance = parse.kinds[first : min(last, first + LONGEST_PATH) + 1], Instance(parse, first)
                if len(shape) > LONGEST_PATH or not shape.isalpha():
                    break
                if len(found := _found(table, instance, sorted({0, last - first}))) > 1:
                    yield shape, instance, found


def _found(table: Table, instance: Instance, items: Sequence[int]) -> Found:
    return [
        (answer, Place(item, path))
        for item in items
        for path, phrase in instance.parse.items[instance.start + item].phrases.items()
        if phrase.answers
        for answer in table.fields.all_given_by(phrase)
    ]


def _seed(shape: str, instance: Instance, found: Sequence[tuple[Answer, Place]]) -> Seed:
    frame = tuple(sorted((answer.field, place) for answer, place in found))
    return Seed(shape, instance, frame, frozenset(answer for answer, _ in found))
