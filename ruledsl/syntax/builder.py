"""Builds the syntax tree as the parser reduces: one method for each rule of the grammar."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from ruledsl.diagnostics import Location, Report, Source
from ruledsl.syntax import tree
from ruledsl.syntax.tree import Expression, Name, Number, Pattern, Record, String

_OPERATOR_BOUNDS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_MOST_DIGITS = 18


class _Fields(NamedTuple):
    items: list[tree.Field]
    end: Location


def _as_list(_: object, *items: Any) -> list[Any]:
    return list(items)


@v_args(inline=True)
class TreeBuilder(Transformer[Token, list[tree.Statement]]):
    source: Source
    report: Report

    start = parameters = matching = entries = slots = rules = conditions = names = terms = coref_options = _as_list

    def _at(self, token: Token) -> Location:
        return Location(self.source, token.start_pos or 0, token.end_pos or 0)

    def _record(self, name: Name, fields: _Fields | None) -> Record:
        return Record(name.at.to(fields.end), name, fields.items) if fields else Record(name.at, name, [])

    def _bounds(self, operator: Token) -> tuple[int, int | None]:
        if operator in _OPERATOR_BOUNDS:
            return _OPERATOR_BOUNDS[operator]
        least, comma, most = ("".join(part.split()) for part in operator[1:-1].partition(","))
        # So long a count is past any limit, and is cut only to keep it cheap to read.
        return int(least[:_MOST_DIGITS] or 0), None if comma and not most else int((most or least)[:_MOST_DIGITS])

    # Words

    def name(self, token: Token) -> Name:
        return Name(self._at(token), str(token))

    def dotted(self, *parts: Token) -> Name:
        return Name(self._at(parts[0]).to(self._at(parts[-1])), "".join(parts))

    def number(self, token: Token) -> Number:
        if len(token.partition(".")[0]) > _MOST_DIGITS:
            self.report.error("bad-number", "this number has over 18 digits", self._at(token), "put it in quotes")
            return Number(self._at(token), 0)
        return Number(self._at(token), float(token) if "." in token else int(token))

    def string(self, token: Token) -> String:
        at, value = self._at(token), token[1:-1]
        try:
            if "\\" in value:
                value = json.loads(token, strict=False)
            value.encode()
        except json.JSONDecodeError as error:
            backslash = at.start + token.rfind("\\", 0, error.pos + 1)
            help = r"write `\\` for a backslash. The escapes are JSON's: \" \\ \n \t \r \uXXXX"
            self.report.error("bad-escape", "unknown escape", Location(self.source, backslash, backslash + 2), help)
        except UnicodeEncodeError:
            self.report.error("bad-escape", "half of a surrogate pair", at, "write the character itself")
            value = "?"
        return String(at, value)

    # Declarations

    def private(self, declaration: tree.Declaration) -> tree.Private:
        return tree.Private(declaration.at, declaration)

    def use(self, target: String | Name, gate: Name | None) -> tree.Use:
        return tree.Use(target.at, target, gate)

    def disable(self, *names: Name) -> tree.Disable:
        return tree.Disable(names[0].at, list(names))

    def input(self, *names: Name) -> tree.Input:
        return tree.Input(names[0].at, list(names))

    def parallel(self, *names: Name) -> tree.Parallel:
        return tree.Parallel(names[0].at, list(names))

    def summed(self, *names: Name) -> tree.Summed:
        return tree.Summed(names[0].at, list(names))

    def hidden(self, *names: Name) -> tree.Hidden:
        return tree.Hidden(names[0].at, list(names))

    def function(self, name: Name, *parameters: Name | None) -> tree.Function:
        return tree.Function(name.at, name, [parameter for parameter in parameters if parameter])

    def facts(self, name: Name, file: String) -> tree.Facts:
        return tree.Facts(name.at, name, file)

    def define(self, name: Name, parameters: list[Name], pattern: Pattern) -> tree.Define:
        return tree.Define(name.at, name, parameters, pattern)

    def gazetteer(self, name: Name, matching: list[Name | Number], entries: tree.Entries) -> tree.Gazetteer:
        return tree.Gazetteer(name.at, name, matching, entries)

    def entry(self, text: String, fields: _Fields | None) -> tree.Entry:
        return tree.Entry(text.at, text.value, fields.items if fields else [])

    def template(self, name: Name, slots: list[tree.Slot]) -> tree.Template:
        return tree.Template(name.at, name, slots)

    def slot(
        self, name: Name, many: object, kind: Name | list[tree.Choice], required: object, default: Expression | None
    ) -> tree.Slot:
        return tree.Slot(name.at, name, many is not None, kind, required is not None, default)

    def choice_slot(self, name: Name, many: object, *rest: Any) -> tree.Slot:
        *choices, required, default = rest
        return self.slot(name, many, choices, required, default)

    def choice(self, word: Name | String, *kinds: tree.Choice) -> tree.Choice:
        return tree.Choice(word.at, word.text if isinstance(word, Name) else word.value, list(kinds))

    def form(self, name: Name, *slots: tree.FormSlot) -> tree.Form:
        return tree.Form(name.at, name, list(slots))

    def form_slot(
        self, label: String, path: tree.Path, unquoted: object, ties: list[Any] | None, unless: list[Any] | None
    ) -> tree.FormSlot:
        condition, *choices = unless or [None]
        return tree.FormSlot(label.at, label.value, path, unquoted is not None, ties or [], condition, choices)

    def path(self, first: Name, *rest: Token) -> tree.Path:
        places = [Location(self.source, at.start + 1, at.end) for at in map(self._at, rest)]
        names = [first, *[Name(at, at.text) for at in places]]
        return tree.Path(first.at.to(names[-1].at), names)

    def form_tie(self, *parts: Any) -> list[Any]:
        return [part for part in parts if not isinstance(part, Token)]

    form_exception = form_tie

    def extend_list(self, name: Name, without: Token | None, entries: tree.Entries) -> tree.ExtendList:
        return tree.ExtendList(name.at, name, without is not None, entries)

    def extend_phase(self, name: Name, rules: list[tree.Rule]) -> tree.ExtendPhase:
        return tree.ExtendPhase(name.at, name, rules)

    def extend_sieve(self, name: Name, rules: list[tree.Rule]) -> tree.ExtendSieve:
        return tree.ExtendSieve(name.at, name, rules)

    def extend_coref(self, keyword: Token, options: list[tree.CorefOption]) -> tree.ExtendCoref:
        return self.extend_coref_types(keyword, [], options)

    def extend_coref_types(
        self, keyword: Token, types: list[Name], options: list[tree.CorefOption] | None = None
    ) -> tree.ExtendCoref:
        return tree.ExtendCoref(self._at(keyword), types, options or [])

    def extend_define(self, name: Name, pattern: Pattern) -> tree.ExtendDefine:
        return tree.ExtendDefine(name.at, name, pattern)

    def extend_template(self, name: Name, slots: list[tree.Slot]) -> tree.ExtendTemplate:
        return tree.ExtendTemplate(name.at, name, slots)

    # Stages

    def phase(self, name: Name, mode: Name | None, scope: Name | None, rules: list[tree.Rule]) -> tree.Phase:
        return tree.Phase(name.at, name, mode, scope, rules)

    def rule(self, name: Name, pattern: Pattern, conditions: list[Expression], *actions: tree.Action) -> tree.Rule:
        return tree.Rule(name.at, name, pattern, conditions, list(actions))

    def make(self, name: Name, fields: _Fields | None, on: Expression | None) -> tree.Make:
        return tree.Make(name.at, self._record(name, fields), on)

    def skip(self, keyword: Token) -> tree.Skip:
        return tree.Skip(self._at(keyword))

    def remove(self, capture: Name) -> tree.Remove:
        return tree.Remove(capture.at, capture)

    def link(self, mention: Name, target: Expression) -> tree.Link:
        return tree.Link(mention.at, mention, target)

    def add(self, value: Expression, name: Name, fields: _Fields | None) -> tree.Add:
        return tree.Add(value.at, value, self._record(name, fields))

    def sieve(self, name: Name, mode: Name | None, scope: Name | None, rules: list[tree.Rule]) -> tree.Sieve:
        return tree.Sieve(name.at, name, mode, scope, rules)

    def coref(self, keyword: Token, types: list[Name], options: list[tree.CorefOption] | None = None) -> tree.Coref:
        return tree.Coref(self._at(keyword), types, options or [])

    def sieves(self, names: list[Name]) -> tree.Sieves:
        return tree.Sieves(names[0].at, names)

    def add_sieves(self, names: list[Name], side: Token | None, neighbour: Name | None) -> tree.AddSieves:
        return tree.AddSieves(names[0].at, names, neighbour, side == "after")

    def mentions(self, name: Name) -> tree.Mentions:
        return tree.Mentions(name.at, name)

    def algorithm(self, name: Name) -> tree.Algorithm:
        return tree.Algorithm(name.at, name)

    def model(self, target: String | Name) -> tree.Model:
        return tree.Model(target.at, target)

    def people(self, names: list[Name]) -> tree.People:
        return tree.People(names[0].at, names)

    def nouns(self, name: Name, entries: tree.Entries) -> tree.Nouns:
        return tree.Nouns(name.at, name, entries)

    def within(self, count: Number) -> Number:
        if not isinstance(count.value, int):
            self.report.error("bad-number", "a number of sentences must be whole", count.at, "remove the fraction")
        return Number(count.at, min(int(count.value), 2**31 - 1))

    def merge(
        self,
        name: Name,
        on: list[Name] | None,
        within: Number | None,
        where: list[Name] | None,
        unless: list[Name] | None,
        method: tree.MergeMethod | None,
    ) -> tree.Merge:
        return tree.Merge(name.at, name, on or [], within, where or [], unless or [], method)

    def layout(self, keyword: Token, names: list[Name], file: String, threshold: Number | None) -> tree.Layout:
        return tree.Layout(self._at(keyword), names, file, threshold)

    def merge_method(self, name: Name, weights: list[tree.Weight] | None) -> tree.MergeMethod:
        return tree.MergeMethod(name.at, name, weights or [])

    def weights(self, *weights: tree.Weight) -> list[tree.Weight]:
        return list(weights)

    def weight(self, cue: String | Name, value: Expression) -> tree.Weight:
        return tree.Weight(cue.at, cue, value)

    def infer(self, keyword: Token, *clauses: tree.Clause) -> tree.Infer:
        return tree.Infer(self._at(keyword), list(clauses))

    def clause(self, head: tree.Call | Record | tree.Drop, *goals: Expression) -> tree.Clause:
        return tree.Clause(head.at, head, list(goals))

    def drop(self, target: Name) -> tree.Drop:
        return tree.Drop(target.at, target)

    def test(self, name: String, *steps: Any) -> tree.Test:
        return tree.Test(name.at, name.value, list(steps))

    def test_text(self, *lines: String) -> String:
        return String(lines[0].at, "\n".join(line.value for line in lines))

    def given_metadata(self, name: Name, value: Expression) -> tree.FieldTest:
        return self.field_test(name, "=", value)

    def given_annotation(self, thing: tree.Thing) -> tree.Thing:
        return thing

    def expect(self, keyword: Token, no: Token | None, target: tree.Thing | tree.Call) -> tree.Expect:
        return tree.Expect(self._at(keyword).to(target.at), no is not None, target)

    def thing(self, name: Name, fields: _Fields | None, text: String | None) -> tree.Thing:
        record = self._record(name, fields)
        return tree.Thing(record.at.to(text.at) if text else record.at, record, text)

    # Patterns

    def alternatives(self, *items: Pattern) -> Pattern:
        return items[0] if len(items) == 1 else tree.Alternatives(items[0].at.to(items[-1].at), list(items))

    def sequence(self, *items: Pattern) -> Pattern:
        return items[0] if len(items) == 1 else tree.Sequence(items[0].at.to(items[-1].at), list(items))

    def capture(self, name: Name, item: Pattern) -> tree.Capture:
        return tree.Capture(name.at.to(item.at), name, item)

    def gap(self, dots: Token, bounds: Token | None, item: Pattern) -> tree.Gap:
        least, most = self._bounds(bounds) if bounds else (0, None)
        return tree.Gap(self._at(dots).to(item.at), least, most, self.name(bounds or dots), item)

    def repeat(self, item: Pattern, operator: Token) -> tree.Repeat:
        least, most = self._bounds(operator)
        return tree.Repeat(item.at.to(self._at(operator)), item, least, most, self.name(operator))

    def negation(self, bang: Token, item: Pattern) -> tree.Negation:
        return tree.Negation(self._at(bang).to(item.at), item)

    def literal(self, *tokens: Token) -> tree.Literal:
        text = self.string(tokens[-1])
        return tree.Literal(self._at(tokens[0]).to(text.at), text.value, [str(token) for token in tokens[:-1]])

    def regex(self, raw_text: Token | None, pattern: Token) -> tree.Regex:
        return tree.Regex(self._at(pattern), pattern[1:-1], raw_text is not None)

    def reference(self, name: Token, fields: _Fields | None) -> Record:
        return self._record(self.name(name), fields)

    def application(self, name: Token, *rest: Any) -> tree.Application:
        return tree.Application(self._at(name).to(self._at(rest[-1])), self.name(name), list(rest[:-1]))

    def anchor(self, symbol: Token) -> tree.Anchor:
        return tree.Anchor(self._at(symbol), str(symbol))

    def group(self, opening: Token, item: Pattern, closing: Token) -> tree.Group:
        return tree.Group(self._at(opening).to(self._at(closing)), item, opening == "[")

    def optional(self, opening: Token, item: Pattern, closing: Token) -> tree.Group:
        return self.group(opening, item, closing)

    def context(self, opening: Token, denial: Token | None, kind: Token, item: Pattern, closing: Token) -> tree.Context:
        return tree.Context(self._at(opening).to(self._at(closing)), str(kind), denial is not None, item)

    def fields(self, *items: Any) -> _Fields:
        return _Fields(list(items[:-1]), self._at(items[-1]))

    def field_test(self, name: Name, operator: str, value: Expression) -> tree.FieldTest:
        return tree.FieldTest(name.at.to(value.at), name, str(operator), value)

    def field_in(self, name: Name, denial: Token | None, listed: Name) -> tree.FieldIn:
        return tree.FieldIn(name.at.to(listed.at), name, listed, denial is not None)

    def field_is(self, name: Name, denial: Token | None, kind: Name) -> tree.FieldIs:
        return tree.FieldIs(name.at.to(kind.at), name, kind, denial is not None)

    def field_flag(self, denial: Token | None, name: Name) -> tree.FieldFlag:
        return tree.FieldFlag(self._at(denial).to(name.at) if denial else name.at, name, denial is not None)

    def field_contains(self, denial: Token | None, inner: Record) -> tree.FieldContains:
        return tree.FieldContains(inner.at, inner, denial is not None)

    # Expressions

    def binary(self, left: Expression, operator: Token, right: Expression) -> tree.Binary:
        return tree.Binary(left.at.to(right.at), str(operator), left, right)

    def denial(self, keyword: Token, target: Expression) -> tree.Denial:
        return tree.Denial(self._at(keyword).to(target.at), target)

    def membership(self, target: Expression, denial: Token | None, listed: Name) -> tree.Membership:
        return tree.Membership(target.at.to(listed.at), target, listed, denial is not None)

    def located_as(self, target: Expression, kind: Name) -> tree.Located:
        return tree.Located(target.at.to(kind.at), "as", kind, target)

    def located_within(self, kind: Expression, target: Expression) -> tree.Located:
        return tree.Located(kind.at.to(target.at), "within", kind, target)

    def located_around(self, kind: Expression, target: Expression) -> tree.Located:
        return tree.Located(kind.at.to(target.at), "around", kind, target)

    def located_towards(self, kind: Expression, direction: Token, target: Expression) -> tree.Located:
        return tree.Located(kind.at.to(target.at), " ".join(direction.split()), kind, target)

    def box_of(self, words: Token, target: Expression) -> tree.Located:
        at = self._at(words)
        return tree.Located(at.to(target.at), "box of", tree.String(at, ""), target)

    def type_test(self, target: Expression, denial: Token | None, kind: Name) -> Expression:
        located = self.located_as(target, kind)
        return tree.Denial(located.at, located) if denial else located

    def labelled(self, label: Name, target: Name | Record) -> tree.Labelled:
        record = self._record(target, None) if isinstance(target, Name) else target
        return tree.Labelled(label.at.to(target.at), label, record)

    def negative(self, minus: Token, target: Expression) -> Expression:
        at = self._at(minus).to(target.at)
        return Number(at, -target.value) if isinstance(target, Number) else tree.Binary(at, "-", Number(at, 0), target)

    def attribute(self, target: Expression, attribute: Token) -> tree.Attribute:
        at = self._at(attribute)
        return tree.Attribute(
            target.at.to(at), target, Name(Location(self.source, at.start + 1, at.end), attribute[1:])
        )

    def bracketed(self, opening: Token, *rest: Any) -> tree.Bracketed:
        return tree.Bracketed(self._at(opening).to(self._at(rest[-1])), list(rest[:-1]))

    def aggregate(self, function: Token, terms: list[Expression], *rest: Any) -> tree.Aggregate:
        return tree.Aggregate(self._at(function).to(self._at(rest[-1])), str(function), terms, list(rest[:-1]))

    def call(self, name: Name, *rest: Any) -> tree.Call:
        return tree.Call(name.at.to(self._at(rest[-1])), name, [argument for argument in rest[:-1] if argument])

    def record(self, name: Name, fields: _Fields) -> Record:
        return self._record(name, fields)
