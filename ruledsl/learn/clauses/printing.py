"""Writes definitions as rules, with the templates, lists and merges that make them a ruleset."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ruledsl.learn.clauses.answers import Field
from ruledsl.learn.clauses.instances import CLAUSE, TYPES, Place
from ruledsl.learn.clauses.table import PRESENT, Definition, Hit, Table, Test, in_order
from ruledsl.learn.clauses.vocabulary import HEAD, LIBRARY, PHRASE, Vocabulary
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.escaping import in_brackets, string
from ruledsl.learn.names import Names, camel, identifier, unique

_AGREEMENT = 2 / 3  # of a rule's templates, for it to give their set fill


def capture_of(shape: str, item: int) -> str:
    return "c" if shape == CLAUSE else "a" if item == 0 else "b" if item == len(shape) - 1 else f"n{item}"


def expression_of(shape: str, place: Place) -> str:
    return ".".join(filter(None, [capture_of(shape, place.item), place.path]))


class Printer:
    def __init__(self, table: Table, names: Names, vocabulary: Vocabulary) -> None:
        self._table, self._fields, self._names, self._vocabulary = table, table.fields, names, vocabulary
        self._lists: dict[tuple[str, ...], str] = {}
        self._slots: dict[Field, str] = {}
        for field in sorted(each for each in self._fields.answers if each.slot):
            taken = [name for other, name in self._slots.items() if other.type == field.type]
            self._slots[field] = unique(identifier(field.slot), taken)

    def parts(self, definitions: Sequence[Definition], title: str) -> list[Part]:
        rules = [self.rule(each) for each in sorted(definitions, key=lambda each: [it for it, _ in each.frame])]
        kinds = sorted({field.type for each in definitions for field, _ in each.frame if field.slot})
        lists = [f"gazetteer {name} {{ {', '.join(map(string, words))} }}" for words, name in self._lists.items()]
        # A phase removes before it adds, so its own rules still see these.
        rules += [
            LearnedRule(f"it:{name}", "remove it", name=f"earlier_{name}", note=f"only the learned {name} is kept")
            for name in self._vocabulary.relearned
        ]
        phase = LearnedPhase(self._names.fresh(f"{title.lower()}_patterns"), rules, "all", "sentence")
        return [
            self.opening(),
            *map(self._template, kinds),
            "\n".join(lists),
            phase,
            "\n".join(map(self._merge, kinds)),
        ]

    def opening(self) -> str:
        """The results hold only what was learned."""
        shown = [each for each in self._vocabulary.shown if each not in self._vocabulary.relearned]
        return f"use {LIBRARY}\n\nhidden {', '.join(shown)}"

    def rule(self, definition: Definition) -> LearnedRule:
        hits = self._table.hits(definition)
        right = [hit for hit in hits if hit.answers]
        values = {field: self._value(definition, field, place) for field, place in definition.frame}
        first = definition.frame[0][0]
        if first.slot:
            fills = {**values, **self._set_fills(first.type, right)}
            slots = ", ".join(f"{self._slots[field]} = {value}" for field, value in fills.items())
            actions = f"{self._names.template(first.type)}{{{slots}}}"
        else:
            actions = ", ".join(f"{self._names.type(field.type)} on {value}" for field, value in values.items())
        needs = [(place, self._fields.ways[field][-1]) for field, place in definition.frame]
        pattern = self.pattern(definition, [it for it, _ in needs], needs if first.slot or len(needs) > 1 else [])
        name = "_".join([str(first) if len(values) == 1 else first.type, *trigger_of(definition)[:2]]).lower()
        return LearnedRule(pattern, actions, len(right), len(hits), example_of(right[0]), name)

    def pattern(self, definition: Definition, taken: Iterable[Place], needs: Iterable[tuple[Place, str]] = ()) -> str:
        """It captures the places that are `taken`, and fires only if each way in `needs` gives something."""
        shape, tests = definition.shape, self._needed(definition)
        braces: defaultdict[int, list[str]] = defaultdict(list)
        conditions: list[str] = []
        captured = {place.item for place in taken}
        for test in tests:
            if inner := self._feature_test(test):
                braces[test.place.item].append(inner)
            else:
                conditions.append(self._condition(test, expression_of(shape, test.place)))
                captured.add(test.place.item)
        for place, way in needs:
            if way == PHRASE:
                conditions.append(way.format(expression_of(shape, place)))
            elif place.path and all(test.place != place for test in tests):
                conditions.append(HEAD.format(expression_of(shape, place)))
        items = [
            f"{capture_of(shape, n)}:" * (n in captured) + TYPES[kind] + f"{{{', '.join(braces[n])}}}" * bool(braces[n])
            for n, kind in enumerate(shape)
        ]
        return " ".join(items) + f" where {', '.join(conditions)}" * bool(conditions)

    def _needed(self, definition: Definition) -> list[Test]:
        """Without the classes that a word or a narrower class implies."""
        rows, tests = self._table.rows(definition.shape), in_order(definition.tests)
        broadest_first = sorted(tests, key=lambda each: self._table.breadth(definition.shape, each), reverse=True)
        for test in sorted(broadest_first, key=lambda each: (each.name != PRESENT, each.is_list)):
            others = [each for each in tests if each.place == test.place and each != test]
            is_class = not test.is_word and test.name not in ("voice", "governor", "negated")
            is_implied = any(not rows.passing(each) & ~rows.passing(test) for each in others)
            if is_class and is_implied and test.value not in self._table.given:
                tests.remove(test)
        return tests

    def _feature_test(self, test: Test) -> str:
        """The test as it stands in braces, if it can."""
        path = test.place.path
        if path:
            return f"{path} is {test.value}" if test.name == "is" and "." not in path else ""
        if test.name == "negated":
            return "negated" if test.value else "not negated"
        return f"{test.name} {self._comparison(test)}" if test.name.isalpha() and test.name != "is" else ""

    def _condition(self, test: Test, phrase: str) -> str:
        if test.name == PRESENT:
            return HEAD.format(phrase)
        if test.name == "is":
            return f"{phrase} is {test.value}"
        if test.name == "lemma":
            return f"{phrase}.lemma {self._comparison(test)}"
        taken = test.name.format(phrase)
        return f"{taken if test.name == HEAD else f'({taken})'} in {test.value}"

    def _comparison(self, test: Test) -> str:
        if not isinstance(words := test.value, tuple):
            return f"= {string(str(words))}"
        if words not in self._lists:
            wish = f"{camel(words[0])}Like"
            taken = [each[1:] for each in self._lists.values()]
            self._lists[words] = "@" + self._names.fresh(unique(wish, taken))
        return f"in {self._lists[words]}"

    def _value(self, definition: Definition, field: Field, place: Place) -> str:
        ways, values = self._fields.ways[field], []
        for way in ways:
            values.append(way.format(expression_of(definition.shape, place)))
            if Test(place, "is", way.partition(" as ")[2]) in definition.tests:
                break
        return values[0] if len(values) == 1 else f"first({', '.join(values)})"

    def _set_fills(self, kind: str, hits: Sequence[Hit]) -> dict[Field, str]:
        """The constants that most of the templates behind its right hits have, as a bombing's type."""
        records = {(hit.instance.parse, answer.record): None for hit in hits for answer in hit.answers}
        counts = Counter(
            pair
            for parse, record in records
            for pair in dict.fromkeys((it.field, it.value) for it in parse.answers.records[record])
            if pair[0] in self._fields.set_fills
        )
        agreed = [pair for pair, count in reversed(counts.most_common()) if count >= _AGREEMENT * len(records)]
        return {field: string(value) for field, value in sorted(dict(agreed).items())}

    def _template(self, kind: str) -> str:
        fields = self._fields
        slots = [f"{self._slots[it]}: {'many ' * fields.is_many(it)}text" for it in fields.slots(kind)]
        return "\n".join([f"template {self._names.template(kind)} {{", *slots, "}"])

    def _merge(self, kind: str) -> str:
        """Rules give pieces of a template, and several may give the same."""
        is_local = self._fields.share_documents(kind) and self._fields.lie_in_sentences(kind)
        return f"merge {self._names.template(kind)}" + " within 0 sentences" * is_local


def trigger_of(definition: Definition) -> list[str]:
    words = [test.value for test in in_order(definition.tests) if test.is_word]
    firsts = [each[0] if isinstance(each, tuple) else str(each) for each in words]
    return [each for each in firsts if each.isascii() and each.replace(" ", "").isalpha()]


def example_of(hit: Hit) -> str:
    start, end = min(each[0] for each in hit.extents), max(each[1] for each in hit.extents)
    return in_brackets(hit.instance.parse.example.document.text, start, end)
