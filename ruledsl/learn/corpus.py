"""The index of the training documents: their tokens end to end, with one empty position after each document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import regex

from ruledsl.compiler.symbols import SHAPES
from ruledsl.learn.conditions import Condition, Element, Extent, Numbers, backward, bits_of, forward, positions_of
from ruledsl.learn.escaping import in_brackets, literal, string
from ruledsl.learn.locating import ranked, slot_field
from ruledsl.learn.passages import Passage, PassageReader
from ruledsl.text.tokenizer import LINE_GAP, NO_GAP, PARAGRAPH_GAP

_CLASSES = (r"\d", r"\d\d", r"\d\d?", r"\d{3}", r"\d{4}", r"\d{5,}", r"\d+[.,][\d.,]+", r"\p{L}+\d\w*", r"\p{L}{2}")


class Layer:
    """A property, such as `pos`, of which each token has one value."""

    def __init__(self, values: Numbers, conditions: list[Condition]) -> None:
        self.values = values  # by position, the index of its condition, or -1
        self.conditions = conditions

    def at(self, position: int) -> Condition | None:
        return self.conditions[value] if (value := self.values[position]) >= 0 else None


class Corpus:
    """Its patterns behave as they do in a phase `within document`."""

    def __init__(self, reader: PassageReader, passages: Sequence[Passage]) -> None:
        self.reader, self.names, self.passages = reader, reader.names, passages
        self.offsets: Numbers = np.cumsum([0, *[each.count + 1 for each in passages]])  # of each document, and the end
        self.size = int(self.offsets[-1])
        self.everywhere = (1 << self.size) - 1
        self.spellings = self._joined([each.words for each in passages])  # numbers in `reader.lexicon`, or -1
        self.gaps: Numbers = np.concatenate([each.gaps for each in passages])
        self.any = self._condition("Token", "any", np.flatnonzero(self.spellings >= 0))
        self.fields = self._shifted(each.fields for each in passages)  # the gold's extents
        self.optional = self._shifted(each.optional for each in passages)  # those that are neither right nor wrong
        self.records = ranked(
            [(each.records, offset) for each, offset in zip(passages, self.offsets.tolist(), strict=False)],
            lambda: self.words.values,
        )
        self._add_slots()
        self.pending = self._shifted(each.pending for each in passages)
        for field in self.pending.keys() & self.fields.keys():
            self.optional[field] = sorted({*self.optional.get(field, ()), *self.pending[field]} - {*self.fields[field]})

    def subset(self, documents: Iterable[int]) -> Corpus:
        return Corpus(self.reader, [self.passages[number] for number in documents])

    @cached_property
    def words(self) -> Layer:
        keys = self.reader.lexicon.keys
        return self._layer("word", [keys[word] if word >= 0 else None for word in self.spellings.tolist()])

    @cached_property
    def pos(self) -> Layer:
        return self._tagged("pos")

    @cached_property
    def lemmas(self) -> Layer:
        return self._tagged("lemma")

    @cached_property
    def shapes(self) -> list[Condition]:
        """The built-in shapes but `Token`, and classes such as two digits."""
        lexicon = self.reader.lexicon
        shapes = np.array([*lexicon.shapes, 0])[self.spellings]
        found = [self._condition(name, "shape", np.flatnonzero(shapes & bit)) for name, bit in SHAPES.items()]
        for pattern in _CLASSES:
            fits = regex.compile(pattern).fullmatch
            passes = [
                bool(fits(one) or fits(other)) for one, other in zip(lexicon.spellings, lexicon.texts, strict=True)
            ]
            found.append(
                self._condition(f"/{pattern}/", "class", np.flatnonzero(np.array([*passes, False])[self.spellings]))
            )
        return [each for each in found if each.count and each.source != "Token"]

    @cached_property
    def classes(self) -> list[Condition]:
        """The lists and annotations of the rules that learning builds on. They may take several tokens."""
        found = []
        for source, extents in self._shifted(each.classes for each in self.passages).items():
            firsts, lasts = np.array(extents).T
            found.append(Condition(source, "list" if source[0] == "@" else "annotation", firsts, lasts, self.size))
        return found

    @cached_property
    def points(self) -> dict[str, Condition]:
        """`LineStart` and `LineEnd` hold at the same points, and differ only in how they read."""
        lines, breaks = np.flatnonzero(self.gaps >= LINE_GAP), self.gaps >= PARAGRAPH_GAP
        has_token = self.spellings >= 0
        places = {
            "LineStart": lines,
            "LineEnd": lines,
            "~": np.flatnonzero(self.gaps == NO_GAP),
            "^": self.offsets[:-1],
            "$": self.offsets[1:] - 1,
            "ParagraphStart": np.flatnonzero(breaks & has_token),
            "ParagraphEnd": np.flatnonzero(breaks & np.roll(has_token, 1)),
        }
        return {
            name: Condition(self.names.fresh(name) if name.startswith("Par") else name, "point", at, at, self.size)
            for name, at in places.items()
        }

    def conditions_at(self, token: int, tags: bool = False) -> list[Condition]:
        """The one-token tests that it passes, its word first and `Token` last. `tags` adds its lemma and `pos`."""
        if not 0 <= token < self.size or self.spellings[token] < 0:
            return []
        layers = [self.words, self.lemmas, self.pos] if tags else [self.words]
        found = [each for layer in layers if (each := layer.at(token))]
        found += [each for each, last in self.classes_from(token) if last == token + 1]
        return [*found, *[each for each in self.shapes if _holds(each.firsts, token)], self.any]

    def points_at(self, point: int) -> list[Condition]:
        return [each for each in self.points.values() if _holds(each.firsts, point)]

    def classes_from(self, point: int) -> list[tuple[Condition, int]]:
        """The entries and annotations that begin here, each with its end."""
        return self._classes_by_end[0].get(point, [])

    def classes_to(self, point: int) -> list[tuple[Condition, int]]:
        """Those that end here, each with its start."""
        return self._classes_by_end[1].get(point, [])

    def matches(self, before: Sequence[Element], filler: Sequence[Element], after: Sequence[Element]) -> list[Extent]:
        """Every extent that the filler can take between these contexts, in order."""
        ends = backward(after, self.everywhere)
        firsts = positions_of(forward(before, self.everywhere) & backward(filler, ends))
        return self._paired(filler, firsts, ends)

    def document_of(self, position: int) -> int:
        return int(np.searchsorted(self.offsets, position, "right")) - 1

    def characters_of(self, extent: Extent) -> tuple[Passage, int, int]:
        number = self.document_of(extent[0])
        passage, offset = self.passages[number], self.offsets[number]
        return passage, int(passage.starts[extent[0] - offset]), int(passage.ends[extent[1] - 1 - offset])

    def text_of(self, extent: Extent) -> str:
        passage, start, end = self.characters_of(extent)
        return passage.text[start:end]

    def example(self, extent: Extent) -> str:
        """The text in brackets, with a little of what is around it."""
        passage, start, end = self.characters_of(extent)
        return in_brackets(passage.text, start, end)

    def _add_slots(self) -> None:
        """A slot is a field too. Its value is just as right wherever else it occurs."""
        labels: defaultdict[str, set[Extent]] = defaultdict(set)
        others: defaultdict[str, set[Extent]] = defaultdict(set)
        for record in self.records:
            for fill in record.fills:
                field = slot_field(record.type, fill.slot)
                labels[field].update(() if fill.is_optional else fill.places[:1])
                others[field].update(fill.places)
        for field, extents in labels.items():
            if extents and field not in self.fields:
                self.fields[field], self.optional[field] = sorted(extents), sorted(others[field] - extents)
        self.fields = {field: each for field, each in self.fields.items() if field not in self.reader.left_out}

    def _paired(self, filler: Sequence[Element], firsts: Numbers, ends: int) -> list[Extent]:
        """Starts that lie further apart than the longest match go through the filler together."""
        stride = sum(each.longest for each in filler) + 1
        found: list[Extent] = []
        while len(firsts):
            blocks = firsts // stride
            is_first = np.append(True, blocks[1:] != blocks[:-1])
            for parity in (0, 1):
                if len(group := firsts[is_first & (blocks % 2 == parity)]):
                    lasts = positions_of(forward(filler, bits_of(group)) & ends)
                    owners = group[np.maximum(np.searchsorted(group, lasts, "right") - 1, 0)]
                    found += [each for each in zip(owners.tolist(), lasts.tolist(), strict=True) if each[0] < each[1]]
            firsts = firsts[~is_first]
        return sorted(found)

    @cached_property
    def _classes_by_end(self) -> list[dict[int, list[tuple[Condition, int]]]]:
        ends: list[dict[int, list[tuple[Condition, int]]]] = [{}, {}]
        for each in self.classes:
            for first, last in zip(each.firsts.tolist(), each.lasts.tolist(), strict=True):
                ends[0].setdefault(first, []).append((each, last))
                ends[1].setdefault(last, []).append((each, first))
        return ends

    def _tagged(self, name: str) -> Layer:
        return self._layer(
            name, [value for it in self.passages for value in [*it.tagged.get(name, [None] * it.count), None]]
        )

    def _layer(self, kind: str, values: Sequence[str | None]) -> Layer:
        places: defaultdict[str | None, list[int]] = defaultdict(list)
        for position, value in enumerate(values):
            places[value].append(position)
        layer = Layer(np.full(self.size, -1), [])
        for value, positions in places.items():
            if value and (source := literal(value) if kind == "word" else _feature_test(kind, value)):
                layer.values[positions] = len(layer.conditions)
                layer.conditions.append(self._condition(source, kind, np.array(positions)))
        return layer

    def _condition(self, source: str, kind: str, tokens: Numbers) -> Condition:
        return Condition(source, kind, tokens, tokens + 1, self.size)

    def _joined(self, parts: Iterable[Numbers]) -> Numbers:
        return np.concatenate([np.append(part, -1) for part in parts])

    def _shifted(self, parts: Iterable[dict[str, list[Extent]]]) -> dict[str, list[Extent]]:
        joined: defaultdict[str, set[Extent]] = defaultdict(set)
        for offset, part in zip(self.offsets.tolist(), parts, strict=False):
            for name, extents in part.items():
                joined[name].update((first + offset, last + offset) for first, last in extents)
        return {name: sorted(extents) for name, extents in sorted(joined.items())}


def _feature_test(name: str, value: str) -> str | None:
    return f"Token{{{name} = {string(value)}}}" if value.isalpha() else None


def _holds(positions: Numbers, position: int) -> bool:
    index = positions.searchsorted(position)
    return bool(index < len(positions) and positions[index] == position)
