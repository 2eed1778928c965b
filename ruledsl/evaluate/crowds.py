"""Aligns thousands of templates in one document, optimally, without trying every pair.

Pairs that share a rare value are found through an index. What any other pair gains depends only on its common values,
such as a status, so templates that agree in those form a class, and classes are paired in bulk. That is a
transportation problem. Its constraints are nested on each side, so the vertex at which the solver ends is whole.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator

from ruledsl.errors import LimitError
from ruledsl.evaluate.trees import Place, Tree
from ruledsl.evaluate.values import Judge, Leaf

MOST_PAIRS = 1_000_000
_RARITIES = (100, 3_000, 100_000)  # to choose from: the most pairs that a value may give and still be rare

Gain = Callable[[Place, Place], int]


class _Side:
    def __init__(self, places: list[Place], judge: Judge) -> None:
        self.places = places
        self.clues = [dict.fromkeys(_clues(place, (), judge)) for place in places]
        self.counts = Counter(clue for clues in self.clues for clue in clues)
        self.classes: list[list[int]] = []
        self.class_of: list[int] = []
        self.outlines: list[Place] = []  # of each class
        self._judge = judge
        self._blank = Tree("", {})  # matches nothing
        self._blank.required = 1

    def classify(self, common: set[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        for index, place in enumerate(self.places):
            outline, signature = self._outline(place, (), common)
            number = numbers.setdefault(signature, len(numbers))
            if number == len(self.classes):
                self.classes.append([])
                self.outlines.append(outline)
            self.classes[number].append(index)
            self.class_of.append(number)

    def _outline(self, place: Place, path: tuple[str, ...], common: set[Hashable]) -> tuple[Place, Hashable]:
        """With a blank in place of each rare value."""
        options: list[Leaf | Tree] = []
        signatures: list[Hashable] = []
        for option in place.options:
            if isinstance(option, Tree):
                slots = {
                    name: [self._outline(each, (*path, option.type, name), common) for each in places]
                    for name, places in option.slots.items()
                }
                options.append(Tree(option.type, {name: [each for each, _ in it] for name, it in slots.items()}))
                signatures.append((option.type, *[(name, *[each for _, each in it]) for name, it in slots.items()]))
            elif any((path, clue) in common for clue in self._judge.clues(option)):
                options.append(option)
                signatures.append(option.signature())
            else:
                options.append(self._blank)
                signatures.append(None)
        return Place(options, place.is_optional), (place.is_optional, *signatures)


def best_pairs_in_crowd(golds: list[Place], founds: list[Place], gain: Gain, judge: Judge) -> list[tuple[int, int]]:
    gold, found = _Side(golds, judge), _Side(founds, judge)
    sharing = {clue: count * found.counts[clue] for clue, count in gold.counts.items()}
    choices = [{clue for clue, pairs in sharing.items() if pairs > most} for most in _RARITIES]
    common = min(choices, key=lambda each: _cost(gold, found, sharing, each))
    gold.classify(common)
    found.classify(common)
    rare = [[[clue for clue in clues if clue not in common] for clues in side.clues] for side in (gold, found)]
    shared = [
        [[clue for clue in side.clues[each[0]] if clue in common] for each in side.classes] for side in (gold, found)
    ]
    singles, bulks = _candidates(*rare), _candidates(*shared)
    gains = [gain(golds[row], founds[column]) for row, column in singles]
    gains += [gain(gold.outlines[row], found.outlines[column]) for row, column in bulks]
    amounts = _transport(gold, found, singles, bulks, gains) if gains else []
    pairs = [pair for pair, amount in zip(singles, amounts, strict=False) if amount]
    rows, columns = _unpaired(gold, {row for row, _ in pairs}), _unpaired(found, {column for _, column in pairs})
    for (row, column), amount in zip(bulks, amounts[len(singles) :], strict=True):
        pairs += [(next(rows[row]), next(columns[column])) for _ in range(amount)]
    return sorted(pairs)


def _cost(gold: _Side, found: _Side, sharing: dict[Hashable, int], common: set[Hashable]) -> int:
    """About how many pairs would be tried. Too many common values make too many classes."""
    golds, founds = (
        Counter(clue for clues in {frozenset(common.intersection(each)) for each in side.clues} for clue in clues)
        for side in (gold, found)
    )
    return sum(golds[clue] * founds[clue] if clue in common else pairs for clue, pairs in sharing.items())


def _clues(place: Place, path: tuple[str, ...], judge: Judge) -> Iterator[Hashable]:
    for option in place.options:
        if isinstance(option, Leaf):
            yield from ((path, clue) for clue in judge.clues(option))
        else:
            for name, places in option.slots.items():
                for each in places:
                    yield from _clues(each, (*path, option.type, name), judge)


def _candidates(rows: list[list[Hashable]], columns: list[list[Hashable]]) -> list[tuple[int, int]]:
    index: defaultdict[Hashable, list[int]] = defaultdict(list)
    for column, clues in enumerate(columns):
        for clue in clues:
            index[clue].append(column)
    pairs: list[tuple[int, int]] = []
    for row, clues in enumerate(rows):
        pairs += [(row, column) for column in sorted({column for clue in clues for column in index.get(clue, ())})]
        if len(pairs) > MOST_PAIRS:
            raise LimitError(f"more than {MOST_PAIRS:,} pairs of its templates could be aligned; split the document")
    return pairs


def _transport(
    gold: _Side, found: _Side, singles: list[tuple[int, int]], bulks: list[tuple[int, int]], gains: list[int]
) -> list[int]:
    """How many times to take each single pair, and then each pair of classes."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    capacities: list[int] = []
    cells: list[tuple[int, int]] = []
    for position, side in enumerate((gold, found)):
        places, classes = len(capacities), len(capacities) + len(side.places)
        capacities += [1] * len(side.places) + [len(members) for members in side.classes]
        for number, pair in enumerate(singles):
            cells += [(places + pair[position], number), (classes + side.class_of[pair[position]], number)]
        cells += [(classes + pair[position], number) for number, pair in enumerate(bulks, len(singles))]
    matrix = coo_array(([1] * len(cells), tuple(zip(*cells, strict=True))), shape=(len(capacities), len(gains)))
    solution = linprog([-each for each in gains], A_ub=matrix, b_ub=capacities, method="highs-ipm")
    return [round(amount) if each else 0 for amount, each in zip(solution.x, gains, strict=True)]


def _unpaired(side: _Side, paired: set[int]) -> list[Iterator[int]]:
    return [iter([member for member in members if member not in paired]) for members in side.classes]
