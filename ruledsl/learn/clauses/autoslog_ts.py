"""AutoSlog-TS (Riloff 1996): a pattern for every phrase of the relevant texts, ranked by how it favours them.

There a person reads the ranked list and gives each pattern its role. Here answer keys do that, if the gold has them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.clauses import relevance
from ruledsl.learn.clauses.autoslog import reviewed
from ruledsl.learn.clauses.heuristics import POSITIONS, trigger
from ruledsl.learn.clauses.instances import Instance, Place
from ruledsl.learn.clauses.learner import ClauseLearner
from ruledsl.learn.clauses.printing import Printer, expression_of, trigger_of
from ruledsl.learn.clauses.table import PRESENT, Definition, Table, Test
from ruledsl.learn.clauses.vocabulary import CORE
from ruledsl.learn.draft import Draft, LearnedPhase, LearnedRule, Part
from ruledsl.learn.escaping import in_brackets, string
from ruledsl.learn.methods import Example, Task
from ruledsl.wording import counted

MOST_PATTERNS = 2000  # about as far down the list as the paper's reviewer read
_SURE_RATE = 0.8  # a text is taken as relevant if a pattern with this rate matches it


class Ranked(NamedTuple):
    shape: str
    tests: frozenset[Test]
    place: Place
    relevant: int  # its hits in relevant texts
    hits: int
    example: Instance

    @property
    def rate(self) -> float:
        return self.relevant / self.hits

    @property
    def score(self) -> float:
        return self.rate * log2(self.hits)


class Learner(ClauseLearner):
    title = "AutoSlog-TS"
    read_gold = staticmethod(relevance.read_relevance)

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        if len(kinds := set(map(relevance.is_relevant, gold))) < 2:
            raise UsageError(
                f"AutoSlog-TS compares relevant texts with irrelevant ones, and {'all' if True in kinds else 'none'} "
                'of these are relevant. A text is relevant if it has a template, a span or `"relevant": true`'
            )
        super().__init__(task, gold)

    def definitions(self, table: Table) -> list[Definition]:
        return reviewed(table, with_roles(table, ranked(table)), self.task.tolerance)

    def fit(self, examples: Sequence[Example]) -> Draft:
        table = self.table_of(examples)
        if table.fields.ways:
            return super().fit(examples)
        if not (patterns := ranked(table)):
            self.task.warn("no pattern is found twice and mostly in the relevant texts: AutoSlog-TS needs more texts")
            return Draft(self.names, [], "")
        printer, kind = Printer(table, self.names, self.vocabulary), self.names.fresh("Extracted")
        note = (
            "Best first. Support counts the hits in relevant texts, and precision is their share, the relevance rate. "
            f"Put the role that a pattern extracts in place of `{kind}`, or delete the pattern."
        )
        rules = [_rule(each, printer, kind) for each in patterns]
        parts: list[Part] = [
            printer.opening(),
            LearnedPhase(self.names.fresh("ranked_patterns"), rules, "all", "sentence", note),
        ]
        if any(field.type == relevance.TEMPLATE for field in table.fields.answers):
            name, slot, fill = self.names.template(relevance.TEMPLATE), relevance.SLOT, string(relevance.FILL)
            parts.append(f"template {name} {{ {slot}: text }}")
            parts.append(f"infer {{\n{name}{{{slot} = {fill}}} :- _E: {kind}{{rate >= {_SURE_RATE}}}.\n}}")
        relevant = sum(relevance.is_relevant(each.gold) for each in examples)
        texts = f"{relevant:,} relevant and {counted(len(examples) - relevant, 'irrelevant text')}"
        return Draft(self.names, parts, f"{counted(len(rules), 'rule')} by {self.title}, from {texts}")


def ranked(table: Table) -> list[Ranked]:
    """By relevance rate times log frequency. A pattern must favour the relevant texts, whatever their share."""
    relevant = {parse for parse in table.parses if relevance.is_relevant(parse.example.gold)}
    hits: Counter[tuple[str, frozenset[Test], Place]] = Counter()
    right = hits.copy()
    examples: dict[tuple[str, frozenset[Test], Place], Instance] = {}
    for shape, place in POSITIONS:
        rows, seen = table.rows(shape), set()
        for row, phrase in rows.phrases(place).items():
            instance = rows.instances[row]
            if (tests := trigger(shape, instance, place)) and (tests, phrase) not in seen:
                seen.add((tests, phrase))
                hits[key := (shape, tests, place)] += 1
                if instance.parse in relevant:
                    right[key] += 1
                    examples.setdefault(key, instance)
    least_rate = right.total() / max(hits.total(), 1)
    patterns = [Ranked(*key, count, hits[key], examples[key]) for key, count in right.items() if count > 1]
    patterns = [each for each in patterns if each.rate > max(least_rate, 0.5)]
    return sorted(patterns, key=lambda each: -each.score)[:MOST_PATTERNS]


def with_roles(table: Table, patterns: Sequence[Ranked]) -> list[Definition]:
    """Each pattern with every field for which it gives at least half as many answers as for its commonest."""
    found = []
    for each in patterns:
        options = [Definition(each.shape, each.tests, ((field, each.place),)) for field in table.fields.ways]
        counts = {option: table.count(option)[0] for option in options}
        found += [option for option, count in counts.items() if count and 2 * count >= max(counts.values())]
    return found


def _rule(pattern: Ranked, printer: Printer, kind: str) -> LearnedRule:
    shape, tests, place = pattern.shape, pattern.tests, pattern.place
    definition = Definition(shape, tests | {Test(place, PRESENT)} if place.path else tests, ())
    phrase = pattern.example.phrase(place)
    assert phrase is not None
    example = in_brackets(pattern.example.parse.example.document.text, *phrase.extents[CORE])
    name = "_".join([*trigger_of(definition), place.path]).strip("_").lower()
    action = f"{kind}{{pattern = {string(name)}, rate = {pattern.rate:.2f}}} on {expression_of(shape, place)}"
    source = printer.pattern(definition, [place])
    return LearnedRule(source, action, pattern.relevant, pattern.hits, example, name, f"score {pattern.score:.2f}")
