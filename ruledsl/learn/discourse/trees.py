"""Grows a decision tree over yes-or-no tests, and gives its leaves as lists of answers."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ruledsl.extras import import_extra
from ruledsl.learn.discourse.evidence import Test

_SIZES = (2, 3, 4, 6, 9, 14, 20, 30, 45)  # in leaves
_FOLDS = 4
_DEEPEST = 12
_CASES_A_LEAST_LEAF = 300
_FEWEST_DOCUMENTS = 2  # in which a test holds


class Case(NamedTuple):
    tests: frozenset[Test]  # those that hold
    label: bool
    example: str


class Branch(NamedTuple):
    answers: list[tuple[Test, bool]]
    verdict: bool
    cases: list[Case]


# From each case's chance, when it was held out, and its label: the chance above which the verdict is yes.
Threshold = Callable[[Any, Any], float]


def even_odds(chances: Any, labels: Any) -> float:
    return 0.5


def best_for_f1(chances: Any, labels: Any) -> float:
    """A guess is worth making if its chance is above half the F1 that can be reached."""
    return max(float(labels[chances >= cut].sum() / ((chances >= cut).sum() + labels.sum())) for cut in set(chances))


def branches_of(documents: Sequence[Sequence[Case]], threshold: Threshold, seed: int) -> list[Branch]:
    """The tree's size is chosen by cross-validation, with each document's cases held out together."""
    numpy = import_extra("numpy", "learn", "learning")
    documents = [each for each in documents if each]
    cases = [case for each in documents for case in each]
    labels = numpy.array([case.label for case in cases], dtype=bool)
    owners = [number for number, each in enumerate(documents) for _ in each]
    columns = _columns(cases, owners)
    if not columns or labels.all() or not labels.any():
        return [Branch([], bool(labels.mean() >= 0.5), cases)] if cases else []
    grower = Grower(columns, labels, seed)
    order = random.Random(seed).sample(range(len(documents)), len(documents))
    folds = numpy.array([order[owner] % _FOLDS for owner in owners])
    held_out = grower.held_out_chances(folds)
    size = min(_SIZES, key=lambda size: float(((held_out[size] - labels) ** 2).sum()))
    cut = threshold(held_out[size], labels)
    tree, tests = grower.grown(size, numpy.arange(len(cases))).tree_, list(columns)

    def walk(node: int, answers: list[tuple[Test, bool]], held: list[Case]) -> Iterator[Branch]:
        if tree.children_left[node] < 0:
            yield Branch(answers, sum(case.label for case in held) > cut * len(held), held)
            return
        test = tests[tree.feature[node]]
        below: list[Branch] = []
        for child, answer in ((tree.children_right[node], True), (tree.children_left[node], False)):
            below += walk(child, [*answers, (test, answer)], [case for case in held if (test in case.tests) == answer])
        yield from below if len({each.verdict for each in below}) > 1 else [Branch(answers, below[0].verdict, held)]

    return list(walk(0, [], cases))


def _columns(cases: list[Case], owners: list[int]) -> dict[Test, list[int]]:
    """The cases in which each test holds. Of tests that divide them alike, the plainest is kept."""
    rows: defaultdict[Test, list[int]] = defaultdict(list)
    for number, case in enumerate(cases):
        for test in case.tests:
            rows[test].append(number)
    plainest: dict[tuple[int, ...], Test] = {}
    for test, held in sorted(rows.items(), key=lambda item: item[0].preference()):
        if len(held) < len(cases) and len({owners[row] for row in held}) >= _FEWEST_DOCUMENTS:
            side = held if 2 * len(held) < len(cases) else sorted(set(range(len(cases))).difference(held))
            plainest.setdefault(tuple(side), test)
    return {test: rows[test] for test in plainest.values()}


class Grower:
    def __init__(self, columns: dict[Test, list[int]], labels: Any, seed: int) -> None:
        self._numpy = numpy = import_extra("numpy", "learn", "learning")
        self._trees = import_extra("sklearn.tree", "learn", "learning a decision tree")
        sparse = import_extra("scipy.sparse", "learn", "learning a decision tree")
        rows = numpy.concatenate(list(columns.values())).astype(numpy.int32)
        starts = numpy.cumsum([0, *map(len, columns.values())], dtype=numpy.int32)
        ones = numpy.ones(len(rows), numpy.float32)
        self._matrix = sparse.csc_matrix((ones, rows, starts), shape=(len(labels), len(columns))).tocsr()
        self._labels = labels
        self._seed = seed

    def grown(self, size: int, rows: Any) -> Any:
        least = 2 + len(self._labels) // _CASES_A_LEAST_LEAF
        tree = self._trees.DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=size,
            max_depth=_DEEPEST,
            min_samples_leaf=least,
            random_state=self._seed,
        )
        return tree.fit(self._matrix[rows], self._labels[rows])

    def held_out_chances(self, folds: Any) -> dict[int, Any]:
        """By size. A tree grows best first, so its first 2n - 1 nodes are the tree of n leaves."""
        numpy = self._numpy
        chances = {size: numpy.zeros(len(folds)) for size in _SIZES}
        for fold in set(folds):
            tree = self.grown(_SIZES[-1], numpy.flatnonzero(folds != fold))
            counts = tree.tree_.value[:, 0]
            shares = counts @ tree.classes_ / counts.sum(axis=1)
            paths = tree.decision_path(self._matrix[folds == fold]).toarray() * numpy.arange(len(shares))
            for size in _SIZES:
                chances[size][folds == fold] = shares[paths[:, : 2 * size - 1].max(axis=1)]
        return chances
