"""`ruledsl score` as a job: first the draft, and then the saved rules unless their figures are known."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from itertools import count
from time import monotonic
from typing import NamedTuple

from ruledsl.debugging.showing import context_of
from ruledsl.errors import UsageError
from ruledsl.evaluate.forms.scoring import FormScoring, are_forms, calls_for_metric
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.inventory import inventory_of_rules
from ruledsl.evaluate.scores import Scores, Settings
from ruledsl.evaluate.scoring import Scoring
from ruledsl.evaluate.sides import labels_from
from ruledsl.formats.inputs import find_inputs
from ruledsl.ruleset import Ruleset
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.corpus.lines import CONTEXT, Line, Lines, places_of
from ruledsl.workbench.corpus.score_sheet import Row, mistakes_of, rows_of
from ruledsl.workbench.jobs.child import fed, tell
from ruledsl.workbench.jobs.job import Job

_SECONDS_BETWEEN_REPORTS = 0.25


class _Progress(NamedTuple):
    done: int
    total: int
    rows: list[Row]


class _Sheet(NamedTuple):
    rows: list[Row]
    lines: Lines
    notes: list[str]
    failures: list[str]
    texts: dict[str | int, list[str]]  # of the gold's documents that have mistakes, by id


class _Known:
    """The figures of the saved rules and of the latest draft, which becomes the saved rules when it is saved."""

    def __init__(self, bench: Bench) -> None:
        self.rows: dict[tuple[Ruleset, Hashable], list[Row]] = {}


class Scorer:
    def __init__(self, bench: Bench, gold: list[str], draft: Ruleset, saved: Ruleset | None) -> None:
        self._bench, self._gold, self._draft, self._saved = bench, gold, draft, saved
        self._texts: dict[str | int, list[str]] = {}
        self.places = places_of(draft.program)
        self.rows: list[Row] = []
        self.saved_rows: list[Row] | None = None
        self.is_final = False  # whether `rows` are those of all the gold
        self.lines = Lines()
        self.notes: list[str] = []

    def run(self, job: Job) -> None:
        known, stamp = self._bench.part(_Known), _stamp(self._gold)
        sheet = self._sheet(job, self._draft, is_shown=True)
        with job.lock:
            self.rows, self.lines, self.notes, failures, self._texts = sheet
            self.is_final = True
            for failure in failures:
                job.note_failure(failure)
        known.rows = {key: rows for key, rows in known.rows.items() if key == (self._saved, stamp)}
        known.rows[self._draft, stamp] = sheet.rows
        if self._saved is None:
            self.notes.append("the saved rules have errors, so there is nothing to compare with")
        elif self._saved is not self._draft:
            try:
                rows = known.rows.get((self._saved, stamp)) or self._sheet(job, self._saved, is_shown=False).rows
                self.saved_rows = known.rows[self._saved, stamp] = rows
            except UsageError as error:
                self.notes.append(f"the saved rules cannot be scored: {error}")

    def _sheet(self, job: Job, rules: Ruleset, is_shown: bool) -> _Sheet:
        job.done, sheets = 0, []
        for report in job.in_child(_score, rules, self._gold, is_shown, feed=self._bench.documents):
            if isinstance(report, _Progress):
                job.done, job.total = report.done, report.total
                self.rows = report.rows if is_shown else self.rows
            else:
                sheets.append(report)
        return sheets[0]

    def text_of(self, line: Line) -> str:
        """The gold's. Of several documents with its id, it is the one that has the line's words."""
        texts = self._texts.get(line.id, [""])
        return next((text for text in texts if _start_in(text, line) is not None), texts[0])

    def place(self, line: Line) -> None:
        """Finds its place in the gold's text, and the document that has that text, if any."""
        text, documents = self.text_of(line), self._bench.documents
        if line.start is None and line.text and (start := _start_in(text, line)) is not None:
            line.start, line.end = start, start + len(line.text)
        if not line.text and line.start is not None and line.end is not None:
            line.text = text[line.start : line.end][: 4 * CONTEXT]
            line.left, line.right = context_of(text, line.start, line.end, CONTEXT)
        first = documents.index_of(line.id)
        indexes = [] if first is None else [first]
        if documents.is_shared(line.id):
            indexes = [index for index, id in enumerate(documents.ids) if str(id) == str(line.id)]
        line.index = next((index for index in indexes if documents[index].text == text or not text), None)


def _start_in(text: str, line: Line) -> int | None:
    if line.start is not None:
        fits = text.endswith(line.left, 0, line.start) and text.startswith(line.right, line.end)
        return line.start if fits and text.startswith(line.text[:CONTEXT], line.start) else None
    found = text.find(line.left + line.text + line.right)
    return found + len(line.left) if found >= 0 else None


def _stamp(gold: list[str]) -> Hashable:
    """It changes when the gold does."""
    states = [(file.path, os.stat(file.path)) for file in find_inputs(gold) if os.path.exists(file.path)]
    return tuple((path, state.st_ino, state.st_mtime_ns, state.st_size) for path, state in states)


def _score(rules: Ruleset, paths: list[str], is_shown: bool) -> Iterator[_Progress | _Sheet]:
    notes: list[str] = []
    gold = labels_from(paths, "the gold", None, inventory_of_rules(rules.program), rules.limits, notes.append)
    is_form = are_forms(gold) and calls_for_metric(gold, rules)
    scoring = (FormScoring if is_form else Scoring)(rules, gold, usual_inputs=fed(), limits=rules.limits)
    total, counter, due = len(scoring.gold), count(1), 0.0

    def progress(so_far: Callable[[], Scores] | None = None) -> None:
        nonlocal due
        done, started = next(counter), monotonic()
        if started >= due or done == total:
            tell(_Progress(done, total, rows_of(so_far()) if so_far and is_shown else []))
            due = monotonic() + max(_SECONDS_BETWEEN_REPORTS, 20 * (monotonic() - started))

    scores: Scores | FormScores
    if isinstance(scoring, FormScoring):
        scores = scoring.scores(is_shown, CONTEXT, 1, progress)
    else:
        scores = scoring.scores(Settings(lists_mistakes=is_shown, context=CONTEXT), 1, progress)
    sheet = _Sheet(rows_of(scores), Lines(), notes + scores.notes, scores.failures, {})
    for group, line in mistakes_of(scores) if is_shown else ():
        sheet.lines.add(group, line)
    faulty = {line.id for group in sheet.lines.counts for line in sheet.lines.of(group, None)}
    for document in scoring.gold:
        if document.id in faulty:
            sheet.texts.setdefault(document.id, []).append(document.text or "")
    yield sheet
