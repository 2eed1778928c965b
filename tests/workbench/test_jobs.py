import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from job_samples import doubled, endless, refusing

from ruledsl.errors import UsageError
from ruledsl.workbench.jobs.job import Jobs

pytestmark = pytest.mark.slow


def watch(job):
    for found in job.in_child(endless):
        job.found = found


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def ended(function):
    job = Jobs(None).start("kind", function, [])
    assert job.wait(60)
    return job


def test_an_item_that_fails_or_kills_the_process_does_not_end_the_job():
    items = [1, "fails", None, "dies", *range(20)]
    job = ended(lambda job: job.found.extend(job.over(doubled, lambda n: items[n:], "item {}".format)))
    status = job.status()
    assert job.found == [(0, 2), *[(n + 4, 2 * n) for n in range(20)]]
    assert (status.state, status.done, status.failed) == ("done", 24, 3)
    starts = ["it is too long", "item 2: ruledsl has a bug", "item 3: the worker process died"]
    assert all(map(str.startswith, status.failures, starts))


def test_an_error_in_the_child_is_the_jobs():
    status = ended(lambda job: list(job.in_child(refusing))).status()
    assert (status.state, status.error) == ("failed", "there is no gold")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_new_job_ends_the_one_before_and_closing_ends_all():
    jobs = Jobs(None)
    first = jobs.start("kind", watch)
    until(lambda: first.found)
    assert first.found[1] >= 10
    second = jobs.start("kind", watch)
    until(lambda: is_gone(first.found[0]) and second.found)
    assert (first.state, second.state) == ("cancelled", "running")
    with pytest.raises(UsageError, match="replaced"):
        jobs.get(first.id)
    jobs.close()
    until(lambda: is_gone(second.found[0]))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_child_does_not_outlive_a_killed_server():
    script = "from job_samples import endless\nfor pid, _ in Child().run(endless, (), ()): print(pid, flush=True)"
    command = [sys.executable, "-P", "-c", f"from ruledsl.workbench.jobs.child import Child\n{script}"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as server:
        pid = int(server.stdout.readline())
        assert not is_gone(pid)
        server.kill()
    until(lambda: is_gone(pid))
