"""Search, changes and scores. Each starts a job, whose summary is polled, and whose lines are fetched by the page."""

from __future__ import annotations

import os
from typing import Annotated, Literal

import msgspec

from ruledsl.debugging.search_rules import compile_search
from ruledsl.diagnostics import Diagnostic
from ruledsl.errors import CompileError, UsageError
from ruledsl.ruleset import runnable
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.api.jobs import AskJob, polled
from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.bench import MOST_CHARACTERS, Bench
from ruledsl.workbench.corpus.comparing import Comparing
from ruledsl.workbench.corpus.lines import Group, Line
from ruledsl.workbench.corpus.score_sheet import Row
from ruledsl.workbench.corpus.scoring import Scorer
from ruledsl.workbench.corpus.searching import Searching
from ruledsl.workbench.jobs.job import Jobs, Status

_LONGEST_PATTERN = 10_000


class AskPage(AskJob, kw_only=True):
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0
    limit: Annotated[int, msgspec.Meta(ge=0, le=1_000)] = 100


class AskSearch(WithDrafts):
    pattern: Annotated[str, msgspec.Meta(max_length=_LONGEST_PATTERN)]
    within: str = "sentence"
    takes_all: bool = False  # every start and end, not only the longest matches


class PatternProblem(msgspec.Struct):
    severity: Literal["error", "warning"]
    message: str
    help: str
    start: int  # in the pattern
    end: int
    fix: str | None


class SearchStarted(msgspec.Struct):
    job: int | None  # None if the pattern has errors
    problems: list[PatternProblem]
    note: str = ""


@endpoint("search", takes_turns=True)
def search(bench: Bench, ask: AskSearch) -> SearchStarted:
    base = bench.build(ask.drafts).ruleset
    note = "" if base else "The rules have errors, so their lists, defines and annotations cannot be used."
    mode = "all" if ask.takes_all else "longest"
    try:
        searcher = compile_search(ask.pattern, base and runnable(base), bench.limits, mode, ask.within)
    except CompileError as error:
        return SearchStarted(None, [_problem(each, ask.pattern) for each in error.diagnostics], note)
    searching = Searching(bench.documents, searcher)
    job = bench.part(Jobs).start("search", searching.run, searching)
    return SearchStarted(job.id, [_problem(each, ask.pattern) for each in searcher.warnings], note)


def _problem(it: Diagnostic, pattern: str) -> PatternProblem:
    if it.at.source.name == "pattern":
        return PatternProblem(it.severity, it.message, it.help, it.at.start, it.at.end, it.replacement)
    message = f"{it.message} ({it.at.source.name}:{it.at.line})"
    return PatternProblem(it.severity, message, it.help, 0, len(pattern), None)


class Searched(msgspec.Struct):
    status: Status
    matches: int
    documents: int  # that have a match
    captures: list[str]  # that have matched
    runs_rules: bool


@endpoint("search-status")
def search_status(bench: Bench, ask: AskJob) -> Searched:
    job = polled(bench, ask, "search")
    with job.lock:
        found: Searching = job.found
        captures = [name for name in found.tallies if name]
        return Searched(job.status(), found.matches, found.matching_documents, captures, found.runs_rules)


class AskTally(AskPage):
    capture: str = ""  # without one, whole matches


class Tallied(msgspec.Struct):
    items: list[tuple[str, int]]  # the commonest first
    kept: int  # different texts
    untallied: int  # matches of texts that were first met after the tally was full


@endpoint("search-tally")
def search_tally(bench: Bench, ask: AskTally) -> Tallied:
    job = bench.part(Jobs).get(ask.job, "search")
    with job.lock:
        if (tally := job.found.tallies.get(ask.capture)) is None:
            return Tallied([], 0, 0)
        page = tally.counts.most_common(ask.offset + ask.limit)[ask.offset :]
        return Tallied([(tally.spellings[key], count) for key, count in page], len(tally.counts), tally.untallied)


class Started(msgspec.Struct):
    job: int | None  # None if there is nothing to do


@endpoint("changes", takes_turns=True)
def changes(bench: Bench, ask: WithDrafts) -> Started:
    saved, draft = bench.saved_build().ruleset, bench.ruleset(ask.drafts)
    if saved is None:
        raise UsageError("the saved rules have errors, so there is nothing to compare with")
    if saved is draft:
        return Started(None)
    comparing = Comparing(bench, runnable(saved), draft)
    return Started(bench.part(Jobs).start("changes", comparing.run, comparing).id)


class Changed(msgspec.Struct):
    status: Status
    differing: int  # documents
    recalled: int  # those on which the saved rules did not have to run
    groups: list[Group]  # their kinds are gained, lost and changed


@endpoint("changes-status")
def changes_status(bench: Bench, ask: AskJob) -> Changed:
    job = polled(bench, ask, "changes")
    with job.lock:
        found: Comparing = job.found
        return Changed(job.status(), found.differing, found.recalled, found.lines.groups(*found.places))


class AskScores(WithDrafts):
    against: Literal["gold", "audit"] | None = None  # if there is none such, the first that there is


class ScoresStarted(Started):
    against: str | None
    choices: list[str]


@endpoint("scores", takes_turns=True)
def scores(bench: Bench, ask: AskScores) -> ScoresStarted:
    is_audit_gold = os.path.realpath(bench.audit_path) in map(os.path.realpath, bench.gold)
    golds = {"gold": bench.gold} if bench.gold else {}
    if not (is_audit_gold and len(bench.gold) == 1) and _has_audit(
        bench, is_needed=ask.against == "audit" or not golds
    ):
        golds["audit"] = [str(bench.audit_path)]
    if not golds:
        return ScoresStarted(None, None, [])
    against = ask.against if ask.against in golds else next(iter(golds))
    assert against
    if "-" in golds[against]:
        raise UsageError("gold on standard input cannot be read again after each edit: name its file")
    saved = bench.saved_build().ruleset
    scorer = Scorer(bench, golds[against], bench.ruleset(ask.drafts), saved)
    return ScoresStarted(bench.part(Jobs).start("scores", scorer.run, scorer).id, against, list(golds))


def _has_audit(bench: Bench, is_needed: bool) -> bool:
    """A damaged audit file is no reason not to score against other gold."""
    return bench.audit_path.is_file() and (not is_needed or bool(AuditStore.of(bench).lines()))


class Scored(msgspec.Struct):
    status: Status
    rows: list[Row]
    is_final: bool  # if not, they are those of the documents so far
    saved_rows: list[Row] | None  # if there is a draft, once the saved rules have been scored too
    groups: list[Group]  # their kinds are spurious, missed and wrong
    notes: list[str]


@endpoint("scores-status")
def scores_status(bench: Bench, ask: AskJob) -> Scored:
    job = polled(bench, ask, "scores")
    with job.lock:
        found: Scorer = job.found
        groups = found.lines.groups(found.places, {})
        return Scored(job.status(), found.rows, found.is_final, found.saved_rows, groups, found.notes.copy())


class AskLines(AskPage):
    group: str = ""  # a search has only this one
    kind: str | None = None


class Page(msgspec.Struct):
    items: list[Line]
    kept: int  # how many can be fetched


@endpoint("lines")
def lines(bench: Bench, ask: AskLines) -> Page:
    job = bench.part(Jobs).get(ask.job)
    if not isinstance(job.found, Searching | Comparing | Scorer):
        raise UsageError("that job has no lines")
    with job.lock:
        kept = job.found.lines.of(ask.group, ask.kind)
        page = Page(kept[ask.offset : ask.offset + ask.limit], len(kept))
    if isinstance(job.found, Scorer):
        for line in page.items:
            job.found.place(line)
    return page


class AskGoldText(AskJob):
    line: Line


@endpoint("gold-text")
def gold_text(bench: Bench, ask: AskGoldText) -> str:
    """For a mistake in gold that is not among the documents."""
    found: Scorer = bench.part(Jobs).get(ask.job, "scores").found
    return found.text_of(ask.line)[:MOST_CHARACTERS]
