"""What Wrap-Up's trees may ask: facts about a template or a pair, and the clauses that derive them.

The learner reads these facts from the engine, so a test means the same in training and in the rules that it writes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from string import Template as Spelling
from typing import NamedTuple

from ruledsl.engine.document import Document
from ruledsl.engine.values import Template
from ruledsl.learn.escaping import literal, string
from ruledsl.learn.names import Names
from ruledsl.program.program import Program, TemplateType

REACH = 20  # sentences, beyond which templates are not paired
_CUTS = (0, 1, 2, 3, 5, 8, 12)
_PLAIN, _VALUE, _WORD = range(3)
_RELATIONS = ("word_in", "word_before", "lies", "says", "follows", "has", "filled", "shares", "differs")


class Test(NamedTuple):
    """A goal about `subjects`, a letter for each. One with `at_most` has a number as its last argument."""

    rank: int
    relation: str
    constants: tuple[str, ...] = ()
    at_most: int = -1
    subjects: str = "T"

    def preference(self) -> tuple[int, int, Test]:
        """Lower for one that is likelier to generalise. A long word says more than a short one."""
        return self.rank, -len("".join(self.constants)), self


class Support(NamedTuple):
    relations: list[str]
    phase: str
    clauses: str


class _Definition(NamedTuple):
    relation: str
    slot: str | None  # it is needed only if the rules name this slot
    source: str


class Evidence:
    def __init__(self, program: Program, names: Names, type_ids: Sequence[int]) -> None:
        self.name = {each: names.fresh(each) for each in (*_RELATIONS, "page", "near")}
        self._phase = names.fresh("discourse_words")
        self._ranks = {self.name[each]: _PLAIN for each in ("filled", "shares", "differs")}
        self._ranks |= {self.name["has"]: _VALUE, self.name["says"]: _WORD, self.name["follows"]: _WORD}
        self._program = program
        wholes = [program.templates[each] for each in type_ids]
        parts = {slot.target for each in wholes for slot in each.slots if slot.kind == "template"} - set(type_ids)
        self._definitions = [
            _Definition(self.name[relation], slot, self._spelled(source))
            for template in (*wholes, *[program.templates[each] for each in sorted(parts)])
            for relation, slot, source in self._about(template, template in wholes)
        ]

    def support(self, clauses: str | None, words: Sequence[str] = ()) -> Support:
        """What these clauses need, if they ask about these words. With None, all that there is."""
        needed, text = self._definitions, clauses or ""
        while clauses is not None:
            needed = [
                each
                for each in self._definitions
                if f" {each.relation}(" in text and (each.slot is None or string(each.slot) in clauses)
            ]
            if text == (text := " ".join([clauses, *[each.source.partition(":-")[2] for each in needed]])):
                break
        word = "Word" if clauses is None else f"({' | '.join(filter(None, map(literal, words)))})"
        rules = {
            self.name["word_in"]: f"rule said: w:{word} -> {self.name['word_in']}(w.sentence, w)",
            self.name[
                "word_before"
            ]: f"rule before: w:{word} [Token] t:Token -> {self.name['word_before']}(t.start, w)",
        }
        rules = {relation: rule for relation, rule in rules.items() if clauses is None or f" {relation}(" in text}
        phase = "\n".join([f"phase {self._phase} all {{", *rules.values(), "}"])
        relations = dict.fromkeys([*rules, *[each.relation for each in needed]])
        return Support([*relations], phase * bool(rules), "\n".join(dict.fromkeys(each.source for each in needed)))

    def words_in(self, tests: Iterable[Test]) -> list[str]:
        return sorted({test.constants[0] for test in tests if test.rank == _WORD})

    def tests_in(self, document: Document) -> defaultdict[tuple[Template, ...], set[Test]]:
        """By template or pair: the facts that begin with it and go on with text. Those of the base count too."""
        tests: defaultdict[tuple[Template, ...], set[Test]] = defaultdict(set)
        names = [each.name for each in document.program.relations]
        for fact in document.facts:
            if not fact.values or not isinstance(fact.values[0], Template):
                continue
            name, keys = names[fact.relation], [document.key(value) for value in fact.values]
            subjects = tuple(each for each in keys[:2] if isinstance(each, Template))
            rest = keys[len(subjects) :]
            if name in (self.name["lies"], self.name["near"]) and isinstance(number := rest[0], int | float):
                tests[subjects].update(Test(_PLAIN, name, (), cut) for cut in (*_CUTS, REACH) if number <= cut)
            elif len(constants := tuple(each for each in rest if isinstance(each, str))) == len(rest):
                rank = self._ranks.get(name, _PLAIN)
                if rank != _WORD or literal(constants[0]):
                    tests[subjects].add(Test(rank, name, constants))
        return tests

    def _about(self, template: TemplateType, is_whole: bool) -> Iterator[tuple[str, str | None, str]]:
        kind, kinds = template.name, {slot.name: slot.kind for slot in template.slots}
        # A slot hides the attribute of its name.
        sentence = "T.sentence" if kinds.get("sentence", "number") == "number" else "T.sentence.sentence"
        yield "lies", None, f"$lies(T, {sentence}) :- T: {kind}."
        yield "says", None, "$says(T, Word) :- $lies(T, S), $word_in(S, Word)."
        if "start" not in kinds:
            yield "follows", None, f"$follows(T, Word) :- T: {kind}, $word_before(T.start, Word)."
        for slot in template.slots:
            label, goal = string(slot.name), f"T: {kind}{{{slot.name} = V}}"
            yield "filled", slot.name, f"$filled(T, {label}) :- T: {kind}{{{slot.name} = _}}."
            if slot.kind != "template":
                yield "has", slot.name, f"$has(T, {label}, V) :- {goal}."
                continue
            held = self._program.templates[slot.target]
            for inner in [each.name for each in held.slots if each.kind in ("text", "annotation")]:
                goal = f"T: {kind}{{{slot.name} = {held.name}{{{inner} = V}}}}"
                yield "has", slot.name, f"$has(T, {label}, V) :- {goal}."
        if is_whole:
            page = f"S - mod(S, {REACH})"
            note = f"# Templates within {REACH} sentences share a page, so not every pair is tried.\n"
            yield "page", None, f"{note}$page(T, {page}) :- $lies(T, S)."
            yield "page", None, f"$page(T, {page} + {REACH}) :- $lies(T, S)."
            pair = f"$page(A, P), $page(B, P), A: {kind}, B: {kind}, A != B, $lies(A, S), $lies(B, Later)"
            yield "near", None, f"$near(A, B, D) :- {pair},\nD = Later - S, D >= 0, D <= {REACH}."
            yield "shares", None, "$shares(A, B, Slot) :- $near(A, B, _), $has(A, Slot, V), $has(B, Slot, V)."
            both = "$near(A, B, _), $filled(A, Slot), $filled(B, Slot)"
            yield "differs", None, f"$differs(A, B, Slot) :- {both}, not $shares(A, B, Slot)."

    def _spelled(self, source: str) -> str:
        return Spelling(source).substitute(self.name)


def goals_of(answers: Sequence[tuple[Test, bool]]) -> list[str]:
    """The goals that hold just where these answers are given, with the bounds of each number together."""
    goals: dict[object, str] = {}
    for test, answer in answers:
        arguments = [*test.subjects, *map(string, test.constants)]
        if test.at_most < 0:
            goals[test] = f"{'not ' * (not answer)}{test.relation}({', '.join(arguments)})"
            continue
        number = "Distance" if len(test.subjects) == 2 else "Sentence" + test.subjects.strip("T")
        goals[number] = f"{test.relation}({', '.join([*arguments, number])})"
        goals[number, answer] = f"{number} {'<=' if answer else '>'} {test.at_most}"  # a later bound is tighter
    return list(goals.values())
