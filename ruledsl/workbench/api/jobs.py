"""What all jobs have in common. Each kind has its own endpoints to start one and to read what it has found."""

from __future__ import annotations

import msgspec

from ruledsl.workbench.api import endpoint
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.jobs.job import Job, Jobs, Status

_POLL_SECONDS = 0.2


class AskJob(msgspec.Struct):
    job: int


def polled(bench: Bench, ask: AskJob, kind: str) -> Job:
    """When it ends, or after a moment."""
    job = bench.part(Jobs).get(ask.job, kind)
    job.wait(_POLL_SECONDS)
    return job


@endpoint("cancel")
def cancel(bench: Bench, ask: AskJob) -> Status:
    job = bench.part(Jobs).get(ask.job)
    job.cancel()
    return job.status()
