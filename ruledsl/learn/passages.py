"""Takes a training document through the engine, and keeps what learned patterns can test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ruledsl.engine.document import Document
from ruledsl.engine.tags import Tags
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.conditions import Extent, Numbers
from ruledsl.learn.locating import Locator, Record, slot_field
from ruledsl.learn.methods import Example
from ruledsl.learn.names import Names
from ruledsl.ruleset import Ruleset
from ruledsl.text.lexicon import Lexicon


class Passage:
    """Its extents count tokens from its own start."""

    def __init__(self, example: Example, document: Document, reader: PassageReader) -> None:
        tokens, text = document.tokens, document.text
        self.example = example
        self.text = text
        self.count: int = tokens.count
        self.starts, self.ends, self.gaps = (
            np.array(list(it), np.int64) for it in (tokens.starts, tokens.ends, tokens.gaps)
        )
        self.words: Numbers = np.array(
            [reader.lexicon.word_at(text, *each) for each in zip(tokens.starts, tokens.ends, strict=True)], np.int64
        )
        self.classes = _classes(document, reader.names)  # by their source
        self.fields: dict[str, list[Extent]] = {}
        self.optional: dict[str, list[Extent]] = {}
        self.pending: dict[str, list[Extent]] = {}  # what an audit has yet to judge, by field
        self.records: list[Record] = []
        self._tokens, self._sentences = tokens, document.sentences
        self._tags = None if document.tags is None else reader.tags

    @cached_property
    def tagged(self) -> dict[str, list[str]]:
        """The `pos` and `lemma` of each token. Empty if the rules take those from their caller."""
        tags, tokens, sentences = self._tags, self._tokens, self._sentences
        if tags is None:
            return {}
        return {
            name: [tags.feature(name, tokens, sentences, token, token + 1) or "" for token in range(self.count)]
            for name in ("pos", "lemma")
        }

    def extent_of(self, start: int, end: int) -> Extent:
        """The tokens that these characters touch."""
        return int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end))


class PassageReader:
    """Reads each example once, however many folds it is in."""

    def __init__(self, base: Base, types: Iterable[str], templates: Iterable[str] = ()) -> None:
        self.names = Names(base.load(), types, templates)
        self.rules = _with_every_list(base, self.names)
        self.lexicon = Lexicon()
        self.tags = Tags()
        self.left_out: set[str] = set()  # the fields that are not to be learned
        self._read: dict[int, Passage] = {}

    def read(self, example: Example) -> Passage:
        if id(example) not in self._read:
            with self.rules.running(example.document) as (runner, arguments):
                evaluator = runner.open(*arguments)
                for stage in runner.stages:
                    stage.run(evaluator)
                passage = self._read[id(example)] = Passage(example, evaluator.document, self)
            for span in example.gold.spans or ():
                first, last = passage.extent_of(span.start, span.end)
                if first < last:
                    marked = passage.optional if span.is_optional else passage.fields
                    marked.setdefault(span.type, []).append((first, last))
                others = [passage.extent_of(*each) for each in span.alternatives]
                if others := [each for each in others if each[0] < each[1] and each != (first, last)]:
                    passage.optional.setdefault(span.type, []).extend(others)
            if example.gold.templates:
                locator = Locator(self.lexicon, passage.words.tolist(), passage.extent_of)
                passage.records = [locator.record(each) for each in example.gold.templates]
            if example.gold.pending:
                self._add_pending(passage, example.gold.pending)
        return self._read[id(example)]

    def _add_pending(self, passage: Passage, pending: Labelled) -> None:
        for span in pending.spans or ():
            first, last = passage.extent_of(span.start, span.end)
            passage.pending.setdefault(span.type, []).extend([(first, last)] * (first < last))
        locator = Locator(self.lexicon, passage.words.tolist(), passage.extent_of)
        for record in map(locator.record, pending.templates or ()):
            for fill in record.fills:
                passage.pending.setdefault(slot_field(record.type, fill.slot), []).extend(fill.places)


def _with_every_list(base: Base, names: Names) -> Ruleset:
    """A compiled ruleset keeps only the lists that it uses, and cannot be empty, so an idle rule is added."""
    rules = base.load()
    if rules is not None and names.lists <= {each.name.removeprefix("@") for each in rules.program.gazetteers}:
        return rules
    choices = " | ".join(["Token", *[f"@{name}" for name in sorted(names.lists)]])
    idle = f"phase {names.fresh('idle')} within document {{ rule idle: ^ ({choices}) -> skip }}"
    return base.compile({DRAFT: f"{base.use()}\n{idle}"})


def _classes(document: Document, names: Names) -> dict[str, list[Extent]]:
    classes: defaultdict[str, set[Extent]] = defaultdict(set)
    for number, name in enumerate(document.types.names):
        if name in names.base_types:
            classes[names.base_types[name]].update(document.positions_of(number).extents())
    lists = [each.name.removeprefix("@") for each in document.program.gazetteers]
    usable = {number: f"@{name}" for number, name in enumerate(lists) if name in names.lists and lists.count(name) == 1}
    document.lists.refresh()
    for found in document.lists.found:
        for first, last, number in zip(found.hits.firsts, found.hits.lasts, found.hits.lists, strict=True):
            if number in usable:
                classes[usable[number]].add((first, last))
    return {source: sorted(extents) for source, extents in classes.items() if extents}
