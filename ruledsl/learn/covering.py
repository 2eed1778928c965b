"""The covering loop, and the measures by which rules are compared."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypeVar

Seed = TypeVar("Seed", bound=Hashable)
Rule = TypeVar("Rule")


def cover(
    seeds: Iterable[Seed],
    grow: Callable[[Seed, Collection[Seed]], Iterable[Rule]],
    covered_by: Callable[[Rule], Iterable[Seed]],
    accept: Callable[[Rule], bool] = lambda _: True,
) -> list[Rule]:
    """Grow rules from each example in turn that no rule covers yet. `grow` also gets all that are still uncovered."""
    uncovered = dict.fromkeys(seeds)
    rules: list[Rule] = []
    for seed in list(uncovered):
        if seed in uncovered:
            for rule in list(filter(accept, grow(seed, uncovered.keys()))):
                rules.append(rule)
                for each in covered_by(rule):
                    uncovered.pop(each, None)
    return rules


def laplacian(right: int, wrong: int) -> float:
    """Less is better. A rule that is right once is worse than one that is right nine times in ten."""
    return (wrong + 1) / (right + 1)


def precision(right: int, wrong: int) -> float:
    return right / (right + wrong) if right else 0.0


def m_estimate(right: int, wrong: int, prior: float = 0.5, weight: float = 2.0) -> float:
    """Precision, drawn towards the prior as if by `weight` more hits."""
    return (right + prior * weight) / (right + wrong + weight)
