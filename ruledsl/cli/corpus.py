"""What the commands that read documents have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import click

from ruledsl.cli.project import find_project, inputs_for
from ruledsl.cli.terminal import FAULT, counted, say
from ruledsl.debugging.showing import visible
from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.readers.source import InputOptions
from ruledsl.limits import Limits
from ruledsl.parallel import process_all
from ruledsl.ruleset import Ruleset

Outcome = TypeVar("Outcome")

jobs_option = click.option("-j", "--jobs", type=int, default=1, show_default=True, help="Use this many processes.")
context_option = click.option(
    "-C", "--context", type=click.IntRange(0, 10_000), default=40, show_default=True, help="Characters on each side."
)


class Corpus:
    """Reports each document that fails, and goes on."""

    def __init__(self, documents: Iterable[Document | DocumentError]) -> None:
        self.done = 0
        self.failures = 0
        self._documents = documents

    @classmethod
    def named(cls, inputs: Sequence[str], limits: Limits, options: InputOptions) -> Corpus:
        """Without inputs, the project's."""
        project = None if inputs else find_project()
        files = find_inputs(inputs_for(inputs, project))
        return cls(read_documents(files, limits, warn, project.input_options(options) if project else options))

    def outcomes(self, task: Callable[[Document], Outcome], jobs: int = 1) -> Iterator[Outcome]:
        for outcome in process_all(task, self._documents, jobs):
            if isinstance(outcome, DocumentError):
                say("error", visible(str(outcome)))
                self.failures += 1
            else:
                self.done += 1
                yield outcome

    def summarize(self, summary: str) -> None:
        click.echo(summary + f"; {counted(self.failures, 'document')} failed" * bool(self.failures), err=True)

    def exit_if_failed(self) -> None:
        if self.failures:
            raise SystemExit(FAULT)


def warn(message: str) -> None:
    say("warning", visible(message))


def runnable(rules: Ruleset) -> Ruleset:
    if rules.program.functions:
        names = ", ".join(rules.program.functions)
        raise UsageError(f"these rules declare functions ({names}), which only a program that embeds them can supply")
    return rules
