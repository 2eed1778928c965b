"""MUC, B-cubed, CEAF and BLANC, as the CoNLL reference scorer computes them for mentions that a system finds itself.

Each is a function of the chains' sizes and of how many mentions each gold chain shares with each found one, so no pair
of mentions is ever visited. Numerators and denominators add up over documents.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import comb

from ruledsl.evaluate.gold.chains import connected
from ruledsl.evaluate.labels import Chain
from ruledsl.evaluate.scores import CoreferenceScores, Counts, Measures

_Cell = tuple[int, int]  # a gold chain and a found one
_SCALE = 1 << 32  # the solver is sure to end only on whole numbers


class _Ratios:
    def __init__(self) -> None:
        self.recalled = self.precise = 0.0
        self.gold = self.found = 0

    def add(self, recalled: float, gold: int, precise: float, found: int) -> None:
        self.recalled += recalled
        self.gold += gold
        self.precise += precise
        self.found += found

    def measures(self) -> Measures:
        precision = 100 * self.precise / self.found if self.found else 0.0
        recall = 100 * self.recalled / self.gold if self.gold else 0.0
        return Measures(precision, recall, 2 * precision * recall / (precision + recall) if precision else 0.0)


class ChainTally:
    def __init__(self) -> None:
        self._mentions, self._muc, self._b_cubed, self._ceaf_m, self._ceaf_e = (_Ratios() for _ in range(5))
        self._links, self._non_links = _Ratios(), _Ratios()

    def add(self, gold: list[Chain], found: list[Chain]) -> None:
        """On each side, no chain is empty and no mention is in two."""
        owners = {mention: number for number, chain in enumerate(found) for mention in chain}
        shared = Counter((row, owners[each]) for row, chain in enumerate(gold) for each in chain if each in owners)
        golds, founds = list(map(len, gold)), list(map(len, found))
        common, in_gold, in_found = shared.total(), sum(golds), sum(founds)
        self._mentions.add(common, in_gold, common, in_found)
        self._muc.add(common - len(shared), in_gold - len(gold), common - len(shared), in_found - len(found))
        recalled = sum(count * count / golds[row] for (row, _), count in shared.items())
        precise = sum(count * count / founds[column] for (_, column), count in shared.items())
        self._b_cubed.add(recalled, in_gold, precise, in_found)
        groups = _components(shared)
        aligned = sum(_best_total({cell: shared[cell] for cell in cells}) for cells in groups)
        self._ceaf_m.add(aligned, in_gold, aligned, in_found)
        aligned = sum(
            _best_total({cell: 2 * shared[cell] / (golds[cell[0]] + founds[cell[1]]) for cell in cells})
            for cells in groups
        )
        self._ceaf_e.add(aligned, len(gold), aligned, len(found))
        self._add_links(shared, golds, founds)

    def scores(self, pronouns: Counts) -> CoreferenceScores:
        """BLANC is the mean over the two kinds of link, or over the one kind that the gold has."""
        kinds = [each.measures() for each in (self._links, self._non_links) if each.gold] or [Measures(0, 0, 0)]
        blanc = Measures(*[sum(getattr(it, name) for it in kinds) / len(kinds) for name in Measures.__struct_fields__])
        others = self._mentions, self._muc, self._b_cubed, self._ceaf_m, self._ceaf_e
        mentions, muc, b_cubed, ceaf_m, ceaf_e = (each.measures() for each in others)
        return CoreferenceScores(mentions, muc, b_cubed, ceaf_m, ceaf_e, blanc, pronouns)

    def _add_links(self, shared: Counter[_Cell], golds: list[int], founds: list[int]) -> None:
        rows, columns = Counter[int](), Counter[int]()
        for (row, column), count in shared.items():
            rows[row] += count
            columns[column] += count
        joined = _pairs_within(shared.values())
        apart = comb(shared.total(), 2) - _pairs_within(rows.values()) - _pairs_within(columns.values()) + joined
        in_gold, in_found = _pairs_within(golds), _pairs_within(founds)
        self._links.add(joined, in_gold, joined, in_found)
        self._non_links.add(apart, comb(sum(golds), 2) - in_gold, apart, comb(sum(founds), 2) - in_found)


def _pairs_within(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _components(cells: Iterable[_Cell]) -> list[list[_Cell]]:
    """Groups that have no chain in common, and so can be aligned one by one."""
    by_row: defaultdict[int, list[_Cell]] = defaultdict(list)
    by_column: defaultdict[int, list[_Cell]] = defaultdict(list)
    for cell in cells:
        by_row[cell[0]].append(cell)
        by_column[cell[1]].append(cell)
    links = [(line[0], cell) for line in (*by_row.values(), *by_column.values()) for cell in line[1:]]
    return connected(cells, links)


def _best_total(gains: Mapping[_Cell, float]) -> float:
    """Of the best one-to-one alignment. The matrix is sparse, since one group may hold most of a long document."""
    rows, columns = (
        {name: number for number, name in enumerate(dict.fromkeys(side))} for side in zip(*gains, strict=True)
    )
    if len(rows) == 1 or len(columns) == 1:
        return max(gains.values())
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    cells = {(rows[row], columns[column]): gain for (row, column), gain in gains.items()}
    cells |= {(row, len(columns) + row): 0 for row in rows.values()}  # so that a row may stay unpaired
    matrix = csr_array(([1.0 + round(gain * _SCALE) for gain in cells.values()], tuple(zip(*cells, strict=True))))
    chosen = min_weight_full_bipartite_matching(matrix, maximize=True)
    return sum(cells[cell] for cell in zip(*[side.tolist() for side in chosen], strict=True))
