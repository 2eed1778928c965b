"""The assignment problem. scipy, which is slow to import, is called only where there is a real choice."""

from __future__ import annotations


def best_pairs(gains: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    """Pairs of a row and a column, each in one pair at most, with the greatest sum. Every gain is above 0."""
    pairs = _each_its_best(gains)
    if pairs is not None:
        return pairs
    from scipy.optimize import linear_sum_assignment

    rows, columns = (sorted(set(side)) for side in zip(*gains, strict=True))
    matrix = [[gains.get((row, column), 0) for column in columns] for row in rows]
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return [(rows[row], columns[column]) for row, column in chosen if matrix[row][column]]


def _each_its_best(gains: dict[tuple[int, int], int]) -> list[tuple[int, int]] | None:
    """If the greedy choice gives every row its best gain, or every column, nothing can do better."""
    by_row: dict[int, int] = {}
    by_column: dict[int, int] = {}
    partners: dict[int, int] = {}
    taken: set[int] = set()
    total = 0
    for (row, column), gain in sorted(gains.items(), key=lambda item: -item[1]):
        by_row.setdefault(row, gain)
        by_column.setdefault(column, gain)
        if row not in partners and column not in taken:
            partners[row] = column
            taken.add(column)
            total += gain
    return sorted(partners.items()) if total in (sum(by_row.values()), sum(by_column.values())) else None
