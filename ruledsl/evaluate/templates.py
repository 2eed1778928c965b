"""Scores one document's templates, slot by slot."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from ruledsl.evaluate.alignment import Aligner
from ruledsl.evaluate.labels import LabelledTemplate, Value
from ruledsl.evaluate.names import Names
from ruledsl.evaluate.scores import Kind, Mistake, Tally
from ruledsl.evaluate.trees import Place, Planter, Tree
from ruledsl.evaluate.values import Judge, Leaf

_MOST_NAMED = 3


class TemplateScorer:
    def __init__(self, names: Names, judge: Judge, once: bool, tally: Tally) -> None:
        self._gold = Planter(names, judge, is_gold=True)
        self._found = Planter(names, judge, is_gold=False)
        self._aligner = Aligner(judge)
        self._once = once
        self._tally = tally
        self._document: str | int = ""
        self._type = ""
        self._wrong = 0

    def compare(
        self,
        document: str | int,
        gold: list[LabelledTemplate],
        found: list[LabelledTemplate],
        rejected: list[LabelledTemplate] | None = None,
    ) -> None:
        """If `rejected` is given, any other template counts only if it is aligned with one of the gold."""
        by_type: defaultdict[str, tuple[list[Place], list[Place]]] = defaultdict(lambda: ([], []))
        for side, places in enumerate((self._gold.trees(gold), self._found.trees(found))):
            for place in _distinct(places) if self._once else places:
                assert isinstance(place.least, Tree)
                by_type[place.least.type][side].append(place)
        aligned = [(kind, *sides, self._aligner.pairs(*sides)) for kind, sides in by_type.items()]
        self._document = document
        for kind, golds, founds, pairs in aligned:
            self._type = kind
            if rejected is not None:
                founds, pairs = _judged(founds, pairs, self._found.trees(rejected))
            perfect = self._count(golds, founds, pairs, "")
            unpaired = _others(golds, {row for row, _ in pairs})
            whole = self._tally.whole_templates[self._type]
            whole.correct += perfect
            whole.missed += len(pairs) - perfect + sum(place.required > 0 for place in unpaired)
            whole.false_hits += len(founds) - perfect

    def _count(self, golds: list[Place], founds: list[Place], pairs: list[tuple[int, int]], slot: str) -> int:
        """Gives the number of pairs in which nothing is wrong."""
        perfect = 0
        for row, column in pairs:
            wrong = self._wrong
            _, gold, found = self._aligner.best_options(golds[row], founds[column])
            if isinstance(found, Leaf):
                self._tally.slots[self._type, slot].correct += 1
                self._tally.correct_by_rule[found.value.rule] += 1
            elif isinstance(gold, Tree):
                for name in gold.slots | found.slots:
                    sides = gold.slots.get(name, []), found.slots.get(name, [])
                    self._count(*sides, self._aligner.pairs(*sides), _joined(slot, name))
            perfect += wrong == self._wrong
        if len(pairs) < max(len(golds), len(founds)):
            misses = _others(golds, {row for row, _ in pairs})
            false_hits = _others(founds, {column for _, column in pairs})
            self._count_wrong("miss", [place for place in misses if place.required], false_hits, slot)
            self._count_wrong("false_hit", false_hits, misses, slot)
        return perfect

    def _count_wrong(self, kind: Kind, places: list[Place], rivals: list[Place], slot: str) -> None:
        """`rivals` are what the other side has left over in the same slot."""
        values = [each.least.value for each in rivals[:_MOST_NAMED] if isinstance(each.least, Leaf)]
        for place in places:
            for name, leaf_place, value in _leaves(place, slot):
                counts = self._tally.slots[self._type, name]
                counts.missed += kind == "miss"
                counts.false_hits += kind == "false_hit"
                self._wrong += 1
                if self._tally.lists_mistakes:
                    shown = " / ".join(_spelled(each.value) for each in leaf_place.options if isinstance(each, Leaf))
                    mistake = Mistake(kind, self._document, self._type, name, shown, value.start, value.end)
                    mistake.rule = value.rule if kind == "false_hit" else values[0].rule if values else ""
                    mistake.instead = ", ".join(f'"{_spelled(each)}"' for each in values)
                    mistake.evidence = (
                        value.value if isinstance(value.value, str) and value.is_quoted is not False else ""
                    )
                    self._tally.mistakes.append(mistake)


def _judged(
    founds: list[Place], pairs: list[tuple[int, int]], rejected: list[Place]
) -> tuple[list[Place], list[tuple[int, int]]]:
    """Those that are paired or rejected, and the pairs with their new numbers."""
    wrong = Counter(map(_contents, rejected))
    kept = [founds[column] for _, column in pairs]
    for place in _others(founds, {column for _, column in pairs}):
        if wrong[contents := _contents(place)] > 0:
            wrong[contents] -= 1
            kept.append(place)
    return kept, [(row, number) for number, (row, _) in enumerate(pairs)]


def _leaves(place: Place, slot: str) -> Iterator[tuple[str, Place, Value]]:
    """Those that count when it is paired with nothing."""
    if isinstance(place.least, Leaf):
        yield slot, place, place.least.value
        return
    for name, places in place.least.slots.items():
        for each in places:
            if not each.is_optional:
                yield from _leaves(each, _joined(slot, name))


def _distinct(places: list[Place]) -> list[Place]:
    """Of equal templates, a required one is kept."""
    kept: dict[object, Place] = {}
    for place in sorted(places, key=lambda each: each.is_optional):
        kept.setdefault(_contents(place), place)
    return list(kept.values())


def _contents(place: Place) -> object:
    return frozenset(
        option.signature()
        if isinstance(option, Leaf)
        else (option.type, frozenset((name, _contents(each)) for name, it in option.slots.items() for each in it))
        for option in place.options
    )


def _others(places: list[Place], paired: set[int]) -> list[Place]:
    return [place for number, place in enumerate(places) if number not in paired]


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _spelled(value: Value) -> str:
    return f"{value.value}: {value.refers_to[0]}" if value.refers_to else str(value.value)
