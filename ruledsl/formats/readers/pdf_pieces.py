"""From the characters of a PDF page to the pieces that are grouped.

PDFium is asked only about the two ends of each word, and once about each text object. Words that were drawn one after
another, close together on a baseline, make a piece. All that is done word by word is done on arrays.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np

from ruledsl.formats.readers.pdf_characters import Array, Characters
from ruledsl.layout.grouping.pieces import RIGHT_TO_LEFT, WORD_GAP, Piece, Run, Sheet, Style

_DIRECTIONS = 24  # of writing that are told apart
_ASCENT, _DESCENT = 0.8, 0.2  # the same for all fonts, whose own measures are often wild
_KINDS = np.zeros(0x10000, np.uint8)
_SPACE, _IGNORED = 1, 2
_KINDS[[*range(32), 0xFEFF, 0xFFFF]] = _IGNORED
_KINDS[[*range(9, 14), 32, 0x85, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = _SPACE
_UNCLEAN = re.compile("[\ufb00-\ufb06\ud800-\udfff\xad]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class _Words(NamedTuple):
    """A word that changes its font on the way counts as several."""

    codes: Array  # of the page, without white space
    starts: Array  # in `codes`
    spaces: Array  # how many characters of white space precede each
    boxes: Array
    objects: Array
    indexes: Array  # by which PDFium knows each one's first character


class _Measures(NamedTuple):
    """Of each word, in a frame in which it is level and y grows down."""

    direction: Array
    left: Array
    right: Array
    baseline: Array
    size: Array
    style: Array  # an index in `styles`
    styles: list[Style]


def sheet_of(characters: Characters, number: int, page_box: tuple[float, float, float, float]) -> Sheet:
    """The page is turned so that most of its text is upright."""
    words = _words(characters)
    if words is None:
        return Sheet(number, 0, 0, [])
    measures = _measures(characters, words)
    amounts = np.bincount(measures.direction, np.diff(words.starts, append=len(words.codes)))
    directions = sorted(np.flatnonzero(amounts).tolist(), key=lambda each: -amounts[each])
    upright = round(directions[0] * 4 / _DIRECTIONS) % 4 * _DIRECTIONS // 4
    left, top, right, bottom = (float(each[0]) for each in _turned(np.array([page_box]), upright))
    level = (measures.left, measures.baseline - _ASCENT * measures.size, measures.right)
    edges = np.array([*level, measures.baseline + _DESCENT * measures.size])
    if directions != [upright]:
        edges = np.where(measures.direction == upright, edges, _turned(words.boxes, upright))
    layers: dict[int, list[Piece]] = {direction: [] for direction in directions}
    for direction, piece in _pieces(words, measures, edges - np.array([[left], [top], [left], [top]])):
        layers[direction].append(piece)
    return Sheet(number, round(right - left, 2), round(bottom - top, 2), list(layers.values()))


def _words(characters: Characters) -> _Words | None:
    codes = characters.codes()
    kinds = _KINDS[np.where(codes > 0xFFFF, 65, codes)]
    solid = np.flatnonzero(kinds == 0)
    if not len(solid):
        return None
    codes = codes[solid]
    # PDFium puts nothing after a hyphen that ends a line.
    is_start = _starting((solid[1:] - solid[:-1] > 1) | (codes[:-1] == ord("-")))
    starts, lasts = _extents(is_start)
    objects = characters.objects(solid[starts])
    # A word lies in one object if the next word is in that too.
    doubtful = np.flatnonzero(np.append(objects[1:] != objects[:-1], True) & (lasts > starts))
    mixed = doubtful[characters.objects(solid[lasts[doubtful]]) != objects[doubtful]]
    if len(mixed):
        owners = np.repeat(objects, lasts - starts + 1)
        inner = np.flatnonzero(np.repeat(np.bincount(mixed, minlength=len(starts)), lasts - starts + 1) & ~is_start)
        owners[inner] = characters.objects(solid[inner])
        starts, lasts = _extents(is_start | _starting(owners[1:] != owners[:-1]))
        objects = owners[starts]
    first = characters.boxes(solid[starts])
    last, long = first.copy(), np.flatnonzero(lasts > starts)
    last[long] = characters.boxes(solid[lasts[long]])
    boxes = np.where([True, False, False, True], np.minimum(first, last), np.maximum(first, last))
    indexes = solid[starts]
    return _Words(codes, starts, np.diff(np.cumsum(kinds == _SPACE)[indexes], prepend=0), boxes, objects, indexes)


def _starting(is_different: Array) -> Array:
    return np.concatenate(([True], is_different))


def _extents(is_start: Array) -> tuple[Array, Array]:
    """The first and the last of each group."""
    starts = np.flatnonzero(is_start)
    return starts, np.concatenate((starts[1:], [len(is_start)])) - 1


def _measures(characters: Characters, words: _Words) -> _Measures:
    is_new = _starting(words.objects[1:] != words.objects[:-1])
    owner, indexes = np.cumsum(is_new) - 1, words.indexes[is_new]
    a, b, c, d, x, y = characters.matrices(indexes).T
    sizes = characters.sizes(indexes)
    angle = np.arctan2(b, a) + np.pi * (sizes < 0)
    direction = np.rint(angle * (_DIRECTIONS / 2 / np.pi)).astype(int) % _DIRECTIONS
    cos, sin = _axes(direction)
    size = np.abs(sizes * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9)
    left, top, right, bottom = _turned(words.boxes, direction[owner])
    fonts = characters.fonts(words.objects[is_new])
    looks = {font: characters.style(font) for font in set(fonts)}
    for font in (font for font, look in looks.items() if not look.font):  # Type 3, which has a scale of its own
        own = np.array(fonts) == font
        scale = np.percentile(((bottom - top) / np.maximum(size, 1e-9)[owner])[own[owner]], 80)
        size[own] *= 1 if 0.4 < scale < 2 else scale
    size = np.maximum(np.round(size, 1), 0.1)
    numbers: dict[tuple[int, float], int] = {}
    style = np.array([numbers.setdefault(key, len(numbers)) for key in zip(fonts, size.tolist(), strict=True)])
    styles = [Style(each, *looks[font][1:]) for font, each in numbers]
    return _Measures(direction[owner], left, right, (x * sin - y * cos)[owner], size[owner], style[owner], styles)


def _axes(direction: Any) -> tuple[Array, Array]:
    angle = direction * (2 * np.pi / _DIRECTIONS)
    return np.cos(angle), np.sin(angle)


def _turned(boxes: Array, direction: Any) -> tuple[Array, Array, Array, Array]:
    """The left, top, right and bottom edges for one who reads in that direction."""
    (cos, sin), (x0, y0, x1, y1) = _axes(direction), boxes.T / 2
    x, y, half_width, half_height = x0 + x1, y0 + y1, np.abs(x1 - x0), np.abs(y1 - y0)
    along, down = x * cos + y * sin, x * sin - y * cos
    cos, sin = np.abs(cos), np.abs(sin)
    wide, high = half_width * cos + half_height * sin, half_width * sin + half_height * cos
    return along - wide, down - high, along + wide, down + high


def _links(words: _Words, measures: _Measures) -> tuple[Array, Array]:
    """For each word, whether it starts a piece, and whether a space precedes it within one."""
    direction, left, right, baseline, size, _, _ = measures
    small, large = np.minimum(size[1:], size[:-1]), np.maximum(size[1:], size[:-1])
    gap, step = left[1:] - right[:-1], np.abs(baseline[1:] - baseline[:-1])
    is_forward = (gap > -1.5 * large) & (right[1:] > left[:-1])
    if (is_mirrored := (words.codes >= RIGHT_TO_LEFT.start) & (words.codes < RIGHT_TO_LEFT.stop)).any():
        is_mirrored = is_mirrored[words.starts[1:]] | is_mirrored[words.starts[:-1]]
        gap, is_forward = np.where(is_mirrored, np.maximum(gap, left[:-1] - right[1:]), gap), is_forward | is_mirrored
    is_stacked = (large < 0.8 * np.median(size)) & (step < 1.08 * small)  # both indices of a symbol, or a fraction
    is_level = (step <= np.minimum(0.55 * large, 0.85 * small)) | is_stacked
    is_linked = is_level & is_forward & (gap <= WORD_GAP * large) & (direction[1:] == direction[:-1])
    is_plain = words.indexes[1:] - words.indexes[:-1] - np.diff(words.starts) == 1
    is_spaced = np.where(words.spaces[1:] > 0, is_plain | (gap > 0.12 * large), gap > 0.3 * large)
    return _starting(~is_linked), np.concatenate(([False], is_linked & is_spaced))


def _pieces(words: _Words, measures: _Measures, edges: Array) -> list[tuple[int, Piece]]:
    starts_piece, is_spaced = _links(words, measures)
    direction, left, right, baseline, size, style, styles = measures
    text = np.insert(words.codes, words.starts[is_spaced], 32).tobytes().decode("utf-32-le", "surrogatepass")
    is_changed = (style[1:] != style[:-1]) | (np.abs(baseline[1:] - baseline[:-1]) > 0.15 * size[1:])
    runs = np.flatnonzero(starts_piece | _starting(is_changed))  # by their first words
    offsets = np.append((words.starts + np.cumsum(is_spaced))[runs], len(text))
    firsts, lasts = _extents(starts_piece[runs])  # of each piece's runs
    owner = np.cumsum(starts_piece[runs]) - 1
    # Size counts for much, so that a long superscript does not outweigh its letter.
    main = runs[np.lexsort((np.diff(offsets) * size[runs] ** 4, owner))[lasts]]
    lift = baseline[main][owner] - baseline[runs]
    is_raised = (lift > 0.2 * size[main][owner]) & (size[runs] < 0.9 * size[main][owner])
    low, high = np.minimum.reduceat(edges[:2], runs, 1), np.maximum.reduceat(edges[2:], runs, 1)
    bounds = offsets.tolist()
    texts = list(map(text.__getitem__, map(slice, bounds, bounds[1:])))
    if _UNCLEAN.search(text):
        texts = [_cleaned(each) if _UNCLEAN.search(each) else each for each in texts]
    looks = map(styles.__getitem__, style[runs].tolist())
    made: list[Run] = list(zip(texts, *np.round([*low, *high], 2).tolist(), looks, is_raised.tolist(), strict=True))
    spans = list(map(slice, firsts.tolist(), (lasts + 1).tolist()))
    pieces = map(
        Piece,
        map("".join, map(texts.__getitem__, spans)),
        map(made.__getitem__, spans),
        np.minimum.reduceat(left, runs[firsts]).tolist(),
        np.maximum.reduceat(right, runs[firsts]).tolist(),
        baseline[main].tolist(),
        map(styles.__getitem__, style[main].tolist()),
        range(len(spans)),
    )
    return list(zip(direction[main].tolist(), pieces, strict=True))


def _cleaned(text: str) -> str:
    """A soft hyphen is kept only where it may end a line."""
    text = text[:-1].replace("\xad", "").lstrip() + text[-1]
    whole = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").translate(_LIGATURES)
    return whole if whole.strip() else "- "
