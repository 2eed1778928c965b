"""`ruledsl diff` of the saved rules and the draft, as a job. What the saved rules found is kept for the next edit."""

from __future__ import annotations

import pickle
import tempfile
import threading
from contextlib import suppress
from functools import partial
from weakref import finalize

from ruledsl.debugging.differences import Comparison, Difference, usual_kinds
from ruledsl.debugging.showing import spelled
from ruledsl.documents import Document
from ruledsl.ruleset import Ruleset
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.corpus.lines import CONTEXT, Line, Lines, places_of
from ruledsl.workbench.corpus.passes import pass_over
from ruledsl.workbench.jobs.job import Job


class _SavedFindings:
    """Pickled, by document, in a file that has no name. Threads may share it."""

    def __init__(self, rules: Ruleset, kinds: tuple[str, ...]) -> None:
        self.rules, self.kinds = rules, kinds
        self._extents: dict[int, tuple[int, int]] = {}
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._extents)

    def get(self, index: int) -> bytes | None:
        with self._lock:
            if index not in self._extents:
                return None
            start, size = self._extents[index]
            self._file.seek(start)
            return self._file.read(size)

    def keep(self, index: int, data: bytes) -> None:
        with self._lock, suppress(OSError):  # on a full disk they are only found again
            start = self._file.seek(0, 2)
            if self._file.write(data) == len(data):
                self._extents[index] = start, len(data)


class _Cache:
    def __init__(self, bench: Bench) -> None:
        self._latest: _SavedFindings | None = None

    def of(self, rules: Ruleset, kinds: tuple[str, ...]) -> _SavedFindings:
        latest = self._latest
        if latest is None or latest.rules is not rules or latest.kinds != kinds:
            latest = self._latest = _SavedFindings(rules, kinds)
        return latest


class Comparing:
    def __init__(self, bench: Bench, saved: Ruleset, draft: Ruleset) -> None:
        self._documents, self._draft = bench.documents, draft
        self._saved = bench.part(_Cache).of(saved, usual_kinds(saved, draft))
        self.places = places_of(draft.program), places_of(saved.program)
        self.lines = Lines()
        self.differing = self.recalled = 0

    def run(self, job: Job) -> None:
        saved = self._saved
        is_all_known = self._documents.is_complete and len(saved) == len(self._documents)
        old = self._draft if is_all_known else saved.rules  # the child need not even load them
        task = partial(_compare, Comparison(old, self._draft, CONTEXT, saved.kinds))
        for index, (lines, findings) in pass_over(self._documents, job, task, saved.get):
            if findings:
                saved.keep(index, findings)
            with job.lock:
                self.differing += bool(lines)
                self.recalled += findings is None
                for rule, line in lines:
                    self.lines.add(rule, line)


def _compare(
    comparison: Comparison, index: int, document: Document, known: bytes | None
) -> tuple[list[tuple[str, Line]], bytes | None]:
    """Each difference with its rule, and the saved rules' findings unless they were known."""
    old = pickle.loads(known) if known else comparison.findings(comparison.old, "saved", document)
    to_keep = None if known else pickle.dumps(old)
    differences = comparison.between(old, comparison.findings(comparison.new, "edited", document), document)
    return [(each.rule, _line(index, each)) for each in differences], to_keep


def _line(index: int, it: Difference) -> Line:
    shown, detail = it.new or it.old, ""
    assert shown is not None
    if it.old and it.new:
        detail = f"was {spelled(it.old)}" + f" from {it.old_rule}" * (it.old_rule != it.rule)
    return Line(it.change, index, it.id, it.start, it.end, it.left, it.text, it.right, spelled(shown), detail)
