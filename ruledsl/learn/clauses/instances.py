"""Parses a training document, and keeps each clause and each part of a sentence with the tests that it passes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import msgspec

from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.values import Span
from ruledsl.evaluate.labels import Extent
from ruledsl.learn.clauses.answers import Answer, Answers
from ruledsl.learn.clauses.vocabulary import BARE, CORE, HEAD, PHRASE, Vocabulary, of_type
from ruledsl.learn.methods import Example
from ruledsl.ruleset import Ruleset

# A shape is what a rule's pattern spells out: one clause, or a row of parts such as "NWN" for "the roof of the barn".
CLAUSE, NOUN, VERB, WORD = "CNVW"
TYPES = {CLAUSE: "Clause", NOUN: "NounPart", VERB: "VerbPart", WORD: "WordPart"}
ARGUMENTS = ("subject", "object", "complement")
ADJUNCTS = ("for", "to", "from", "in", "into", "as", "with", "on", "at", "against", "near", "by", "of", "date", "time")
_FEATURES = {
    CLAUSE: ("verb", "voice", "governor", "negated"),
    VERB: ("verb", "voice", "negated"),
    WORD: ("word",),
    NOUN: (),
}
_SENTENCE_END = "."

Trait: TypeAlias = tuple[str, str | bool]  # a feature and its value; or `is` and a type, or a way to be in a list


class Place(NamedTuple):
    """Where something lies in a shape: in which item, and down which features."""

    item: int
    path: str = ""


class Phrase(msgspec.Struct, eq=False, gc=False):
    traits: tuple[Trait, ...]
    extents: dict[str, Extent]  # by the ways to take it
    answers: dict[str, list[Answer]]  # those that each way gives, if any
    sentence: int


class Item(msgspec.Struct, eq=False, gc=False):
    """A clause or a part."""

    features: tuple[Trait, ...]
    phrases: dict[str, Phrase]  # by path


class Parse(msgspec.Struct, eq=False):
    example: Example
    answers: Answers
    kinds: str  # a letter for each item, and a stop between sentences and between clauses
    items: list[Item]
    answering: list[Phrase]

    def starts_of(self, shape: str) -> Iterator[int]:
        start = -1
        while (start := self.kinds.find(shape, start + 1)) >= 0:
            yield start


class Instance(NamedTuple):
    """One match of a shape."""

    parse: Parse
    start: int

    def phrase(self, place: Place) -> Phrase | None:
        return self.parse.items[self.start + place.item].phrases.get(place.path)


class Parser:
    """Reads each example once, however many folds it is in."""

    def __init__(self, rules: Ruleset, vocabulary: Vocabulary) -> None:
        self._rules, self._vocabulary = rules, vocabulary
        self._parses: dict[int, Parse] = {}

    def parse(self, example: Example) -> Parse:
        if id(example) not in self._parses:
            with self._rules.running(example.document) as (runner, arguments):
                evaluator = runner.open(*arguments)
                for stage in runner.stages:
                    stage.run(evaluator)
                self._parses[id(example)] = _Reading(example, evaluator, self._vocabulary).parse()
        return self._parses[id(example)]


class _Reading:
    def __init__(self, example: Example, evaluator: Evaluator, vocabulary: Vocabulary) -> None:
        self._example, self._evaluator, self._vocabulary = example, evaluator, vocabulary
        self._document = document = evaluator.document
        self._answers = Answers(example.gold, document.text, vocabulary.given)
        self._positions = {name: document.positions_of(number) for number, name in enumerate(document.types.names)}
        self._phrases: dict[Span, Phrase] = {}
        self._ending_at: dict[int, dict[str, None]] = {}
        for name in (*vocabulary.classes, BARE):
            for span in self._positions[name].spans:
                self._ending_at.setdefault(span.last, {})[name] = None

    def parse(self) -> Parse:
        stop = _SENTENCE_END, Item((), {})
        row: list[tuple[str, Item]] = []
        parts = [(span, kind) for kind in (NOUN, VERB, WORD) for span in self._positions[TYPES[kind]].spans]
        sentence = 0
        for span, kind in sorted(parts, key=lambda part: part[0].first):
            if sentence != (sentence := self._document.sentence_of(span.first)):
                row.append(stop)
            row.append((kind, self._item(span, kind)))
        for span in self._positions[TYPES[CLAUSE]].spans:
            row += [stop, (CLAUSE, self._item(span, CLAUSE))]
        answering = [each for each in self._phrases.values() if each.answers]
        return Parse(self._example, self._answers, "".join(it[0] for it in row), [it[1] for it in row], answering)

    def _item(self, span: Span, kind: str) -> Item:
        found: dict[str, object] = {}
        if kind == NOUN:
            found = {"": span, "possessor": span.features.get("possessor"), "modifier": span.features.get("modifier")}
        elif kind == CLAUSE:
            for role in (*ARGUMENTS, *ADJUNCTS):
                if isinstance(core := span.features.get(role), Span):
                    found[role] = core
                    found.update({f"{role}.{step}": core.features.get(step) for step in ("of", "possessor")})
        phrases = {
            path: self._phrase(it) for path, it in found.items() if isinstance(it, Span) and "head" in it.features
        }
        return Item(self._features(span, _FEATURES[kind]), phrases)

    def _features(self, span: Span, names: tuple[str, ...]) -> tuple[Trait, ...]:
        values = [(name, self._evaluator.attribute(span, name)) for name in names]
        return tuple(
            (name, value is True) if name == "negated" else (name, self._evaluator.comparable_text(value) or "")
            for name, value in values
            if name == "negated" or isinstance(value, str)
        )

    def _phrase(self, span: Span) -> Phrase:
        if span not in self._phrases:
            budget, vocabulary = self._document.budget, self._vocabulary
            types = self._ending_at.get(span.last, {})
            ways = {CORE: span, HEAD: span.features["head"]}
            ways[PHRASE] = self._positions["NounPhrase"].around(span, budget, "learning")
            for name in types:
                if name == BARE or name in vocabulary.extents:
                    ways[of_type(name)] = self._positions[name].ending_with(span, budget, "learning")
            spans = {way: each for way, each in ways.items() if isinstance(each, Span)}
            traits = [*self._features(span, ("lemma",)), *[("is", name) for name in types if name != BARE]]
            for way in (HEAD, of_type(BARE)) if vocabulary.lists else ():
                holding = self._evaluator.lists_holding(spans[way]) if way in spans else []
                traits += [(way, vocabulary.lists[each]) for each in holding if each in vocabulary.lists]
            extents = {way: (each.start, each.end) for way, each in spans.items()}
            given = {extent: self._answers.given_by(extent) for extent in set(extents.values())}
            answers = {way: given[extent] for way, extent in extents.items() if given[extent]}
            self._phrases[span] = Phrase(tuple(traits), extents, answers, self._document.sentence_of(span.first))
        return self._phrases[span]
