"""Applies a function to a stream of documents, in order, in one process or several."""

from __future__ import annotations

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from ruledsl.documents import Document, Unread
from ruledsl.errors import DocumentError, UsageError

Outcome = TypeVar("Outcome")
Item: TypeAlias = Document | DocumentError | Unread
_Batch: TypeAlias = list[Item]

_LEAST_BATCH, _MOST_BATCH = 100_000, 300_000  # characters
_SHARE_OF_A_BATCH = 50
_LEAST_DOCUMENT_COST = 200
_UNREAD_COST = 12_000
_MOST_JOBS = 1024

_workers_task: Callable[[Document], Any]


def process_all(
    task: Callable[[Document], Outcome],
    documents: Iterable[Item],
    jobs: int,
    warn: Callable[[str], object] | None = None,
) -> Iterator[Outcome | DocumentError]:
    """A document that could not be read or processed gives its error, and the rest go on."""
    if not 1 <= jobs <= _MOST_JOBS:
        raise UsageError(f"`jobs` must be from 1 to {_MOST_JOBS}, not {jobs}")
    if jobs == 1:
        return (_attempt(task, document) for document in documents)
    return _in_workers(task, _batches(documents), jobs, warn)


def _attempt(task: Callable[[Document], Outcome], document: Item) -> Outcome | DocumentError:
    try:
        document = document.read() if isinstance(document, Unread) else document
        return document if isinstance(document, DocumentError) else task(document)
    except DocumentError as error:
        return error


def _batches(documents: Iterable[Item]) -> Iterator[_Batch]:
    """They grow with the run: large ones cost less to hand over, and small ones leave no worker idle at the end."""
    batch: _Batch = []
    size = total = 0
    for document in documents:
        batch.append(document)
        size += _LEAST_DOCUMENT_COST + (len(document.text) if isinstance(document, Document) else 0)
        size += _UNREAD_COST * isinstance(document, Unread)
        if size >= _LEAST_BATCH and size >= min(total // _SHARE_OF_A_BATCH, _MOST_BATCH):
            yield batch
            batch, size, total = [], 0, total + size
    if batch:
        yield batch


def _in_workers(
    task: Callable[[Document], Outcome], batches: Iterator[_Batch], jobs: int, warn: Callable[[str], object] | None
) -> Iterator[Outcome | DocumentError]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    unfinished: deque[_Batch] = deque()
    suspects = 0  # so many at the front were in work when a worker died, and now go one at a time
    while True:
        pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(task,))
        futures: deque[Future[list[Outcome | DocumentError]]] = deque()
        try:
            while True:
                while len(futures) < (1 if suspects else 3 * jobs):
                    if len(futures) == len(unfinished):
                        if (batch := next(batches, None)) is None:
                            break
                        unfinished.append(batch)
                    futures.append(pool.submit(_work_on, unfinished[len(futures)]))
                if not futures:
                    return
                outcomes = futures.popleft().result()
                unfinished.popleft()
                suspects = max(0, suspects - 1)
                yield from outcomes
        except BrokenExecutor:
            if suspects:
                [fatal] = unfinished.popleft()
                suspects -= 1
                yield _death_of(fatal)
            else:
                unfinished = deque([document] for batch in unfinished for document in batch)
                suspects = len(unfinished)
                if warn and (labels := [each.label() for [each] in unfinished if not isinstance(each, DocumentError)]):
                    warn(f"a worker process died; {labels[0]} to {labels[-1]} are processed again, one at a time")
        finally:
            pool.shutdown(cancel_futures=True)


def _death_of(document: Item) -> DocumentError:
    if isinstance(document, DocumentError):
        return document
    return DocumentError(f"{document.label()}: the worker process died on it, perhaps for lack of memory")


def _start_worker(task: Callable[[Document], Any]) -> None:
    from threading import Thread

    global _workers_task
    _workers_task = task
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If the main process is killed, a worker would otherwise wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work_on(batch: _Batch) -> list[Any]:
    return [_attempt(_workers_task, document) for document in batch]
