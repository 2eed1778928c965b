"""Long work, which typing never waits for.

A job is a function that runs in a thread of the server. It leaves all that is costly to a child process of low
priority, and gathers what comes back into `job.found`, where the page's polls find it:

    def count(job: Job) -> None:
        for words in job.in_child(counting, rules):  # a generator at the top of a module; all is pickled
            job.found = words

    job = bench.part(Jobs).start("count", count)
    bench.part(Jobs).get(job.id).status()
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from time import monotonic
from typing import Any, Literal, TypeVar, cast

import msgspec

from ruledsl.errors import DocumentError, UsageError
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.errors import message_of
from ruledsl.workbench.jobs.child import Child, ChildDiedError, fed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
State = Literal["running", "done", "failed", "cancelled"]

_FAILURES_KEPT = 20
_MOST_DEATHS_IN_A_ROW = 3


class Status(msgspec.Struct):
    job: int
    state: State
    done: int
    total: int | None  # None while that is not known
    seconds: float
    error: str | None  # why it failed
    failed: int  # documents, which do not end it
    failures: list[str]  # the first of them


class _CancelledError(Exception):
    pass


class Job:
    """`found`, `done` and `total` are for its function to set. Hold `lock` to change or read `found` in steps."""

    def __init__(self, id: int, found: Any = None) -> None:
        self.id, self.found = id, found
        self.done = 0
        self.total: int | None = None
        self.lock = threading.RLock()
        self.state: State = "running"
        self._error: str | None = None
        self._failed = 0
        self._failures: list[str] = []
        self._started = monotonic()
        self._seconds = 0.0
        self._ended = threading.Event()
        self._child: Child | None = None

    def status(self) -> Status:
        with self.lock:
            seconds = round(monotonic() - self._started if self.state == "running" else self._seconds, 2)
            failures = self._failures.copy()
            return Status(self.id, self.state, self.done, self.total, seconds, self._error, self._failed, failures)

    def wait(self, seconds: float | None = None) -> bool:
        """Gives whether it has ended."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        """What it has found stays."""
        self._end("cancelled")

    def in_child(
        self, work: Callable[..., Iterable[Item]], *arguments: Any, feed: Iterable[Any] = ()
    ) -> Iterator[Item]:
        """What `work(*arguments)` yields in a new process, where `child.fed()` gives the items of `feed`."""
        with self.lock:
            self._check()
            child = self._child = Child()
        for item in child.run(work, arguments, feed):
            self._check()
            yield item

    def over(
        self, task: Callable[[Item], Outcome], items_from: Callable[[int], Iterable[Item]], label: Callable[[int], str]
    ) -> Iterator[tuple[int, Outcome]]:
        """The number and outcome of each item. One that fails, or even kills the process, is only noted."""
        deaths = 0
        while True:
            try:
                for outcome in self.in_child(_attempts, task, feed=items_from(self.done)):
                    if isinstance(outcome, DocumentError):
                        self.note_failure(str(outcome))
                    elif isinstance(outcome, _Bug):
                        self.note_failure(f"{label(self.done)}: {outcome.message}")
                    else:
                        yield self.done, cast("Outcome", outcome)
                    self.done, deaths = self.done + 1, 0
                return
            except ChildDiedError as error:
                self._check()
                if (deaths := deaths + 1) == _MOST_DEATHS_IN_A_ROW:
                    raise
                self.note_failure(f"{label(self.done)}: {error}")
                self.done += 1

    def note_failure(self, message: str) -> None:
        with self.lock:
            self._failed += 1
            self._failures += [message] * (self._failed <= _FAILURES_KEPT)

    def run(self, function: Callable[[Job], object]) -> None:
        try:
            function(self)
            self._end("done")
        except Exception as error:
            if self.state == "running":
                self._end("failed", message_of(error))

    def _check(self) -> None:
        if self.state != "running":
            raise _CancelledError

    def _end(self, state: State, error: str | None = None) -> None:
        with self.lock:
            if self.state == "running":
                self.state, self._error, self._seconds = state, error, monotonic() - self._started
            if self._child:
                self._child.kill()
        self._ended.set()


class Jobs:
    """The latest job of each kind."""

    def __init__(self, bench: Bench) -> None:
        self._latest: dict[str, Job] = {}
        self._ids = count(1)
        self._lock = threading.Lock()

    def start(self, kind: str, function: Callable[[Job], object], found: Any = None) -> Job:
        """Cancels the one before it of this kind."""
        with self._lock:
            if kind in self._latest:
                self._latest[kind].cancel()
            job = self._latest[kind] = Job(next(self._ids), found)
        threading.Thread(target=job.run, args=(function,), daemon=True).start()
        return job

    def get(self, id: int, kind: str | None = None) -> Job:
        with self._lock:
            for its_kind, job in self._latest.items():
                if job.id == id and kind in (None, its_kind):
                    return job
        raise UsageError("that work has been replaced by newer work, perhaps in another tab: start it again")

    def close(self) -> None:
        with self._lock:
            for job in self._latest.values():
                job.cancel()


class _Bug(msgspec.Struct):
    message: str


def _attempts(task: Callable[[Any], object]) -> Iterator[object]:
    for item in fed():
        try:
            yield task(item)
        except DocumentError as error:
            yield DocumentError(str(error))
        except Exception as error:
            yield _Bug(message_of(error))
