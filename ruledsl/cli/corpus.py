"""What the commands that read documents have in common."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import click

from ruledsl.cli.progress import with_progress_bar
from ruledsl.cli.project import find_project, inputs_for
from ruledsl.cli.terminal import FAULT, say
from ruledsl.debugging.showing import visible
from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.formats.inputs import InputOptions, Inputs, Progress, find_inputs, read_documents, read_or_leave
from ruledsl.limits import Limits
from ruledsl.parallel import Item, process_all
from ruledsl.wording import counted

Outcome = TypeVar("Outcome")

jobs_option = click.option("-j", "--jobs", type=int, default=1, show_default=True, help="Use this many processes.")
context_option = click.option(
    "-C", "--context", type=click.IntRange(0, 10_000), default=40, show_default=True, help="Characters on each side."
)


class Corpus:
    """Reports each document that fails, and goes on."""

    def __init__(self, documents: Iterable[Item]) -> None:
        self.documents = iter(documents)  # those not yet taken
        self.done = 0
        self.failures = 0
        self._measure: tuple[Inputs, Progress] | None = None

    @classmethod
    def of(cls, files: Inputs, limits: Limits, options: InputOptions, prints: bool = True, jobs: int = 1) -> Corpus:
        """With `prints`, results go to standard output as they come, where a progress bar would be in their way."""
        progress = Progress()
        corpus = cls((read_or_leave if jobs > 1 else read_documents)(files, limits, warn, options, progress))
        if sys.stderr.isatty() and not (prints and sys.stdout.isatty()):
            corpus._measure = files, progress
        return corpus

    @classmethod
    def named(cls, inputs: Sequence[str], limits: Limits, options: InputOptions) -> Corpus:
        """Without inputs, the project's."""
        project = None if inputs else find_project()
        files = find_inputs(inputs_for(inputs, project))
        return cls.of(files, limits, project.input_options(options) if project else options)

    def outcomes(self, task: Callable[[Document], Outcome], jobs: int = 1) -> Iterator[Outcome]:
        return (outcome for outcome in self.attempts(task, jobs) if not isinstance(outcome, DocumentError))

    def attempts(self, task: Callable[[Document], Outcome], jobs: int) -> Iterator[Outcome | DocumentError]:
        """The outcomes, and in their places the errors, which have been reported."""
        attempts = process_all(task, self.documents, jobs, warn)
        for outcome in with_progress_bar(attempts, *self._measure) if self._measure else attempts:
            if isinstance(outcome, DocumentError):
                self.fail(str(outcome))
            else:
                self.done += 1
            yield outcome

    def fail(self, message: str) -> None:
        say("error", visible(message))
        self.failures += 1

    def summarize(self, summary: str) -> None:
        click.echo(summary + f"; {counted(self.failures, 'document')} failed" * bool(self.failures), err=True)

    def exit_if_failed(self) -> None:
        if self.failures:
            raise SystemExit(FAULT)


def warn(message: str) -> None:
    say("warning", visible(message))
