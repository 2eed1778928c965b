"""One pass of a job over the bench's documents, which may still be being read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from ruledsl.documents import Document
from ruledsl.workbench.jobs.job import Job
from ruledsl.workbench.project.documents import Documents

Extra = TypeVar("Extra")
Outcome = TypeVar("Outcome")


def pass_over(
    documents: Documents, job: Job, task: Callable[[int, Document, Extra], Outcome], extra_for: Callable[[int], Extra]
) -> Iterator[tuple[int, Outcome]]:
    """The task runs in a child. It gets each document with its index, and with what `extra_for` says at the time."""

    def items_from(index: int) -> Iterator[tuple[int, Document, Extra]]:
        while documents.wait_for(index + 1):
            job.total = len(documents) if documents.is_complete else None
            yield index, documents[index], extra_for(index)
            index += 1
        job.total = len(documents)

    job.total = len(documents) if documents.is_complete else None
    return job.over(partial(_spread, task), items_from, lambda index: documents[index].label())


def _spread(task: Callable[[int, Document, Extra], Outcome], item: tuple[int, Document, Extra]) -> Outcome:
    return task(*item)
