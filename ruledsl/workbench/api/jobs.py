"""What all jobs have in common. Each kind has its own endpoints to start one and to read what it has found."""

from __future__ import annotations

import msgspec

from ruledsl.workbench.api import endpoint
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.jobs.job import Jobs, Status


class AskJob(msgspec.Struct):
    job: int


@endpoint("cancel")
def cancel(bench: Bench, ask: AskJob) -> Status:
    job = bench.part(Jobs).get(ask.job)
    job.cancel()
    return job.status()
