"""Learns rules for one type from a few marks, and finds what else each would match. It runs in a child process."""

from __future__ import annotations

import re
from collections.abc import Iterator
from time import monotonic
from typing import Literal

import msgspec

from ruledsl.debugging.showing import context_of
from ruledsl.documents import Document
from ruledsl.errors import CompileError, DocumentError, UsageError
from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.learn import learn
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.draft import LearnedRule
from ruledsl.learn.names import Names, code_only
from ruledsl.ruleset import Ruleset
from ruledsl.workbench.jobs.child import fed
from ruledsl.workbench.teaching.sampling import sentence_extents

_METHODS = ("rapier", "whisk")  # one generalises from the examples, and the other narrows down to them
_MOST_LEARNT_FROM = 150  # documents, the latest
_SEARCH_SECONDS = 3.0
_HITS_KEPT = 40
_CONTEXT = 45


class Hit(msgspec.Struct):
    index: int | None  # of the document, if it is in the corpus
    id: str | int
    start: int
    end: int
    left: str
    text: str
    right: str
    verdict: Literal["right", "wrong", "new"]


class Proposal(msgspec.Struct):
    pattern: str  # it captures the span as `it`
    right: int = 0
    wrong: int = 0
    new: int = 0  # those that are not judged, and that the rules do not already find
    hits: list[Hit] = []
    is_useful: bool = False  # it finds something that the rules do not, and that is not known to be wrong


class Proposals(msgspec.Struct):
    rules: list[Proposal]
    searched: int = 0  # documents of the corpus


def proposals(rules: Ruleset, gold: list[Labelled], kind: str, patterns: list[str] | None) -> Iterator[Proposals]:
    """It is fed the corpus. Given `patterns`, it only tries them."""
    gold = [each for each in gold if each.text][-_MOST_LEARNT_FROM:]
    found = Proposals([Proposal(each) for each in (_learned(rules, gold, kind) if patterns is None else patterns)])
    finder = _Finder(rules, kind, found.rules)
    judged = {each.text for each in gold}
    for each in gold:
        finder.look_in(each.as_document(), None, each)
    yield found
    deadline = monotonic() + _SEARCH_SECONDS
    for index, document in enumerate(fed()):
        if document.text not in judged:
            finder.look_in(document, index, None)
        found.searched = index + 1
        if monotonic() > deadline:
            break
    useful = [it for it in found.rules if it.is_useful or patterns]
    yield Proposals(_distinct(useful), found.searched)


def _learned(rules: Ruleset, gold: list[Labelled], kind: str) -> list[str]:
    passages = [passage for each in gold for passage in _passages(rules, each, kind)]
    known = Names(rules, [kind]).base_types.get(kind, kind)  # a rule that tests it only finds what is found already
    novel = [it for it in _rules_from(passages, rules) if known not in re.findall(r"\w+", code_only(it.pattern))]
    return [_alone(each) for each in novel or _rules_from(passages, None)]


def _rules_from(passages: list[Labelled], base: Ruleset | None) -> list[LearnedRule]:
    learned: list[LearnedRule] = []
    refusals = []
    for method in _METHODS:
        try:
            learned += [each.rule for each in learn(passages, method=method, rules=base).review().proposals]
        except UsageError as error:
            refusals.append(error)
    if len(refusals) == len(_METHODS):
        raise refusals[0]
    return learned


def _alone(rule: LearnedRule) -> str:
    """Its pattern, capturing `it`, and without the helpers that a learned file would have."""
    pattern = re.sub(r'("(?:[^"\\]|\\.)*")|Paragraph(?=Start|End)', lambda it: it[1] or "Line", rule.pattern)
    return pattern if rule.actions.endswith(" on it") else f"it:({pattern})"


def _distinct(proposed: list[Proposal]) -> list[Proposal]:
    """The surest first, and of those that match the same, the first."""
    by_hits = {
        (it.right, it.wrong, it.new, *[(hit.id, hit.start, hit.end) for hit in it.hits]): it for it in proposed[::-1]
    }
    return sorted([it for it in proposed if it in by_hits.values()], key=lambda it: (it.wrong > 0, -it.right))


def _passages(rules: Ruleset, document: Labelled, kind: str) -> Iterator[Labelled]:
    """Of an unfinished document, only the lines of sentences that have a decision, so that what is merely unmarked
    elsewhere does not count as wrong."""
    text = document.text or ""
    right, wrong, pending = (_of_kind(part, kind) for part in (document, document.rejected, document.pending))
    if not document.is_partial:
        yield Labelled(document.id, text, right, metadata=document.metadata, zones=document.zones)
        return
    sentences = sentence_extents(rules, document.as_document())
    extents: list[tuple[int, int]] = []
    for span in sorted([*right, *wrong], key=lambda each: each.start):
        held = [each for each in sentences if each[0] < span.end and span.start < each[1]] or [(span.start, span.end)]
        line_start = text.rfind(
            "\n", 0, max(0, text.rfind("\n", 0, span.start) if _opens_line(text, span) else span.start)
        )
        start, end = max(held[0][0], line_start + 1), min(held[-1][1], (text + "\n").index("\n", span.end))
        if extents and start < extents[-1][1]:
            start, end = extents[-1][0], max(end, extents.pop()[1])
        extents.append((min(start, span.start), max(end, span.end)))
    for start, end in extents:
        spans, unjudged = (
            [LabelledSpan(kind, it.start - start, it.end - start) for it in part if start <= it.start and it.end <= end]
            for part in (right, pending)
        )
        name = f"{document.id}:{start}"
        yield Labelled(name, text[start:end], spans, metadata=document.metadata, pending=Labelled(name, spans=unjudged))


def _opens_line(text: str, span: LabelledSpan) -> bool:
    """Then its clue may be on the line before."""
    return not text[text.rfind("\n", 0, span.start) + 1 : span.start].strip()


def _of_kind(part: Labelled | None, kind: str) -> list[LabelledSpan]:
    return [each for each in (part and part.spans) or () if each.type == kind]


class _Finder:
    def __init__(self, rules: Ruleset, kind: str, proposed: list[Proposal]) -> None:
        self._kind, self._proposed = kind, proposed
        names, base = Names(rules, []), Base(rules, None, rules.limits)
        self._mark = names.fresh("Proposed")
        probes = [
            f"rule r{n}: {each.pattern}\n-> {self._mark}{{number = {n}}} on it" for n, each in enumerate(proposed)
        ]
        phase = "\n".join([f"phase {names.fresh('proposed')} each within document {{", *probes, "}"])
        try:
            self._rules = base.compile({DRAFT: f"{base.use()}\n{phase}"})
        except CompileError as error:
            first = next(each for each in error.diagnostics if each.severity == "error")
            raise UsageError(f"{first.message}; {first.help}") from None

    def look_in(self, document: Document, index: int | None, gold: Labelled | None) -> None:
        try:
            annotations = self._rules.process(document).annotations
        except DocumentError:
            return  # the page reports it where the document is shown
        right, wrong = (
            {(it.start, it.end) for it in _of_kind(part, self._kind)} for part in (gold, gold and gold.rejected)
        )
        known = {(it.start, it.end) for it in annotations if it.type == self._kind}
        for it in (each for each in annotations if each.type == self._mark):
            extent, proposal = (it.start, it.end), self._proposed[int(it.features["number"])]
            is_wrong = extent in wrong or (gold is not None and not gold.is_partial)
            verdict: Literal["right", "wrong", "new"] = "right" if extent in right else "wrong" if is_wrong else "new"
            proposal.is_useful |= verdict != "wrong" and extent not in known
            if verdict != "new" or extent not in known:
                setattr(proposal, verdict, count := getattr(proposal, verdict) + 1)
                left, after = context_of(document.text, *extent, _CONTEXT)
                proposal.hits += [Hit(index, document.id, *extent, left, it.text, after, verdict)] * (
                    count <= _HITS_KEPT
                )
