"""The places where an example may have a field, and the choice among them."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ruledsl.layout.items import Piece
from ruledsl.layout.looks import WEIGHTS, agreements, look_of, main_style, weighted
from ruledsl.layout.sheet import Sheet, have_same_weight
from ruledsl.learn.layout.finding import Finder, Printed
from ruledsl.program.layout_model import Look
from ruledsl.results import Scalar

_SEEDS = 3  # items from whose places a list is gathered
_WEIGHTS = list(WEIGHTS.values())


class Place(NamedTuple):
    items: list[list[Piece]]  # each item's lines; from the top down
    look: Look
    merit: float  # before the other examples are consulted
    missing: list[Scalar]


def places_of(name: str, values: Sequence[Scalar], sheet: Sheet, finder: Finder) -> list[Place]:
    found = [[(it, pieces) for it in finder.places(value) if (pieces := _pieces(sheet, it))] for value in values]
    places: dict[tuple[int, ...], Place] = {}
    for seed, seed_pieces in [it for each in [each for each in found if each][:_SEEDS] for it in each]:
        chosen: dict[int, tuple[Printed, list[Piece]]] = {}
        missing = []
        for value, options in zip(values, found, strict=True):
            near = [it for it in options if it[0].start not in chosen and _go_together(it[1][0], seed_pieces[0])]
            if near:
                best = min(near, key=lambda it: (abs(it[0].start - seed.start) + 1) / it[0].quality ** 20)
                chosen[best[0].start] = best
            else:
                missing.append(value)
        items = sorted((pieces for _, pieces in chosen.values()), key=_depth)
        look = look_of(*items[0][0])
        merit = 2 * sum(it.quality for it, _ in chosen.values()) / len(values) + _prominence(name, look, items[0])
        places[tuple(sorted(chosen))] = Place(items, look, merit, missing)
    return list(places.values())


def agreed_places(options: Sequence[Sequence[Place]], neighbours: Sequence[Sequence[int]]) -> list[Place | None]:
    """For each example, the place most like its neighbours': first like any of theirs, then like their choice."""
    rivals = options
    for _ in range(2):
        rivals = [
            [_best(places, [rivals[it] for it in near if rivals[it]])] if len(places) > 1 else places
            for places, near in zip(options, neighbours, strict=True)
        ]
    return [places[0] if places else None for places in rivals]


def _best(places: Sequence[Place], others: list[Sequence[Place]]) -> Place:
    def worth(place: Place) -> float:
        likes = [max(weighted(agreements(place.look, it.look), _WEIGHTS) for it in theirs) for theirs in others]
        return place.merit + (fmean(likes) if likes else 0)

    return max(places, key=worth)


def _prominence(name: str, look: Look, pieces: list[Piece]) -> float:
    """A running head agrees with the other examples as well as a title does, and a subtotal as well as a total."""
    line, first, last = pieces[0]
    is_named = any(word in look.label.split() for word in name.casefold().replace("_", " ").split())
    is_whole = (first, last) == (0, len(line.words))
    size = 0.1 / max(look.rank, 1) + 0.03 * look.style.bold
    return 0.15 * (look.page == 1) + 0.12 * is_named + 0.03 * is_whole + size - 0.005 * look.top


def _pieces(sheet: Sheet, place: Printed) -> list[Piece]:
    pieces = []
    for line in sheet.page(sheet.page_number_at(place.start)).lines_of(place.start, place.end):
        if inside := [at for at, it in enumerate(line.words) if it.end > place.start and it.start < place.end]:
            pieces.append((line, inside[0], inside[-1] + 1))
    return pieces


def _go_together(one: Piece, other: Piece) -> bool:
    styles = (main_style(line.words[first:last]) for line, first, last in (one, other))
    return one[0].page is other[0].page and have_same_weight(*styles)


def _depth(pieces: list[Piece]) -> tuple[int, int]:
    line, first, _ = pieces[0]
    return line.page.depths[line.number], first
