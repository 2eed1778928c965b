"""Decision trees for relevance and merging, in the manner of Wrap-Up (Soderland and Lehnert, 1994) and TTG.

For each type of template there is a tree for whether one is relevant, one for each type that it nests, and one for
whether two are one. Each leaf that drops or merges is written as a clause.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ruledsl.engine.document import Document
from ruledsl.engine.templates.slots import first_value
from ruledsl.engine.templates.unify import Unifier
from ruledsl.engine.values import Template
from ruledsl.errors import UsageError
from ruledsl.learn.discourse.evidence import Evidence, Test, goals_of
from ruledsl.learn.discourse.keys import Matching, Target
from ruledsl.learn.discourse.reading import FEWEST, DiscourseLearner, quote
from ruledsl.learn.discourse.trees import Branch, Case, best_for_f1, branches_of, even_odds
from ruledsl.learn.draft import Draft, LearnedRule
from ruledsl.learn.methods import Example
from ruledsl.wording import counted


class _Part(NamedTuple):
    type: str
    case: Case
    holders: list[Case]


class _Pair(NamedTuple):
    case: Case
    members: tuple[Case, Case]


class _Notes(NamedTuple):
    templates: list[Case]
    parts: list[_Part]
    pairs: list[_Pair]


class _Decision(NamedTuple):
    """The leaves of one tree that become clauses."""

    head: str
    subjects: list[str]  # the goals that each begins with
    branches: list[Branch]


class Learner(DiscourseLearner[_Notes]):
    title = "Wrap-Up"

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.program, self.names, [target.type_id for target in self.targets])

    def probe(self) -> str:
        support = self._evidence.support(None)
        return "\n".join([support.phase, "infer {", support.clauses, "}"])

    def observe(self, target: Target, matching: Matching, document: Document) -> _Notes:
        tests, relevant = self._evidence.tests_in(document), matching.relevant()
        cases = {it: Case(frozenset(tests[it,]), it in relevant, quote(it, document)) for it in matching.templates}
        parts: dict[Template, _Part] = {}
        for template, case in cases.items():
            for part, is_right in matching.parts(template).items():
                kind = document.program.templates[part.type_id].name
                own = Case(frozenset(tests[part,]), is_right, _shown(part, document))
                parts.setdefault(part, _Part(kind, own, [])).holders.append(case)
        unifier, near, pairs = Unifier(document), self._evidence.name["near"], []
        for first, second in [each for each in tests if len(each) == 2 and cases.keys() >= set(each)]:
            is_one = matching.are_one(first, second)
            is_near = any(test.relation == near for test in tests[first, second])
            if is_near and is_one is not None and unifier.are_compatible(first, second):
                about = ("A", cases[first].tests), ("B", cases[second].tests), ("AB", tests[first, second])
                held = frozenset(_about(test, subjects) for subjects, each in about for test in each)
                pairs.append(_Pair(Case(held, is_one, cases[second].example), (cases[first], cases[second])))
        return _Notes(list(cases.values()), list(parts.values()), pairs)

    def fit(self, examples: Sequence[Example]) -> Draft:
        notes = {target.name: self.notes_on(examples, target) for target in self.targets}
        cases = [case for each in notes.values() for document in each for case in document.templates]
        templates, matched = counted(len(cases), "template"), sum(case.label for case in cases)
        if matched < FEWEST:
            raise UsageError(
                f"the rules start {templates}, of which {matched} can be matched with the keys, "
                f"and {FEWEST} are needed: a template must have a string that its key has"
            )
        same = self.names.fresh("same")
        trees = {kind: self._decisions(kind, each, same) for kind, each in notes.items()}
        decisions = [decision for each in trees.values() for decision in each]
        clauses = [_clause(each, branch) for each in decisions for branch in each.branches]
        tests = {test for each in decisions for branch in each.branches for test, _ in branch.answers}
        code = " ".join(clause.rpartition("\n")[2] for clause in clauses)
        support = self._evidence.support(code, self._evidence.words_in(tests))
        merged = [f"merge {kind} where {same}" for kind, each in trees.items() if each[-1].branches]
        block = "\n".join(["infer {", "\n\n".join(filter(None, [support.clauses, *clauses])), "}"])
        hidden = ", ".join([*support.relations, *[same] * bool(merged)])
        parts = [f"hidden {hidden}" * bool(hidden), support.phase, block * bool(clauses), *merged]
        source = f"{templates} in {counted(len(examples), 'document')}"
        return Draft(self.names, parts, f"{counted(len(clauses), 'clause')} by {self.title}, from {source}")

    def _decisions(self, kind: str, notes: list[_Notes], same: str) -> list[_Decision]:
        """That of merging is the last. It and those for parts learn from the templates that the first keeps."""
        whole = self._drop(kind, [each.templates for each in notes])
        dropped = {id(case) for branch in whole.branches for case in branch.cases}
        parts: defaultdict[str, list[list[Case]]] = defaultdict(lambda: [[] for _ in notes])
        for number, each in enumerate(notes):
            for part in each.parts:
                if part.type != kind and not dropped.issuperset(map(id, part.holders)):
                    parts[part.type][number].append(part.case)
        drops = [self._drop(name, cases) for name, cases in parts.items() if sum(map(len, cases)) >= FEWEST]
        pairs = [[pair.case for pair in each.pairs if dropped.isdisjoint(map(id, pair.members))] for each in notes]
        return [whole, *drops, self._merge(kind, pairs, same)]

    def _drop(self, kind: str, cases: list[list[Case]]) -> _Decision:
        self.task.progress(f"{self.title}: the relevance of {kind}, from {counted(sum(map(len, cases)), 'template')}")
        branches = branches_of(cases, best_for_f1, self.task.seed)
        return _Decision("drop T", [f"T: {kind}"], [each for each in branches if not each.verdict and each.answers])

    def _merge(self, kind: str, cases: list[list[Case]], same: str) -> _Decision:
        self.task.progress(f"{self.title}: the merging of {kind}, from {counted(sum(map(len, cases)), 'pair')}")
        branches = [each for each in branches_of(cases, even_odds, self.task.seed) if each.verdict]
        return _Decision(f"{same}(A, B)", [f"A: {kind}", f"{self._evidence.name['near']}(A, B, _)"], branches)


@lru_cache(1 << 16)
def _about(test: Test, subjects: str) -> Test:
    """Cached so that the many pairs share their tests."""
    return test._replace(subjects=subjects)


def _clause(decision: _Decision, branch: Branch) -> str:
    """Its last line is the code."""
    right = [case for case in branch.cases if case.label == branch.verdict]
    figures = LearnedRule("", "", len(right), len(branch.cases), right[0].example if right else "")
    goals = goals_of(branch.answers)
    subjects = [each for each in decision.subjects if each.replace("_)", "Distance)") not in goals]
    return "\n".join([*figures.comments(), f"{decision.head} :- {', '.join([*subjects, *goals])}."])


def _shown(part: Template, document: Document) -> str:
    values = [document.plain(first_value(each)) for each in part.slots]
    return ", ".join(each for each in values if isinstance(each, str))
