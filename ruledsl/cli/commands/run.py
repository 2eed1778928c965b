"""`ruledsl run`."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

import click
import msgspec

from ruledsl.cli.project import limit_option, split_arguments
from ruledsl.cli.terminal import FAULT, counted, say
from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.outputs import WRITERS, Writer, format_for
from ruledsl.parallel import process_all
from ruledsl.ruleset import Ruleset
from ruledsl.version import IS_COMPILED

_COUNTED = ("document", "annotation", "fact", "template")


class _Written(NamedTuple):
    output: bytes
    counts: tuple[int, ...]  # of _COUNTED, then of dropped templates and unfit values


class _Task(msgspec.Struct):
    """Formats in the worker too, so that only bytes come back."""

    rules: Ruleset
    writer: Writer

    def __call__(self, document: Document) -> _Written:
        result = self.rules.process(document)
        found = (len(result.annotations), len(result.facts), len(result.templates))
        return _Written(self.writer(result), (1, *found, result.dropped_templates, result.unfit_values))


@click.command("run")
@click.argument("arguments", nargs=-1, metavar="[RULES] [INPUT]...")
@click.option("--format", "output_format", type=click.Choice(list(WRITERS)), help="[default: -o's extension, else muc]")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to standard output.")
@click.option("-j", "--jobs", type=int, help="Use this many processes. [default: 1]")
@limit_option
def command(
    arguments: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    jobs: int | None,
    limit_settings: tuple[str, ...],
) -> None:
    """Run RULES over each INPUT: a text or JSONL file, a folder, or - for standard input."""
    started = time.perf_counter()
    project, inputs = split_arguments(arguments)
    output = output or (Path(project.output) if project.output else None)
    output = None if output == Path("-") else output
    output_format = output_format or project.format or format_for(output)
    if output_format not in WRITERS:
        raise UsageError(f"there is no format `{output_format}`; the formats are {', '.join(WRITERS)}")
    limits = project.limits_with(limit_settings)
    rules = project.open_rules(limits)
    files = find_inputs(inputs)
    if output:
        sources = [] if project.rules.endswith(".rulec") else rules.sources().files
        _protect(
            output, [project.rules, *[f.path for f in files], *[Path(project.rules).parent / name for name in sources]]
        )
    if rules.program.functions:
        names = ", ".join(rules.program.functions)
        raise UsageError(f"these rules declare functions ({names}), which only a program that embeds them can supply")
    if not IS_COMPILED:
        say("note", "the engine is uncompiled and many times slower; install again with a C compiler to mend that")
    documents = read_documents(files, limits, lambda message: say("warning", message))
    task = _Task(rules, WRITERS[output_format](rules.program))
    with atomic_output(output) if output else nullcontext(sys.stdout.buffer) as stream:
        counts, failures = _write(process_all(task, documents, project.jobs if jobs is None else jobs), stream)
        _summarize(counts, failures, time.perf_counter() - started)
        if failures and not counts[0]:
            raise SystemExit(FAULT)  # before an existing output is replaced with nothing
    if output_format == "muc" and not rules.program.templates:
        say("note", "these rules declare no templates; `--format jsonl` shows annotations and facts")
    if failures:
        raise SystemExit(FAULT)


def _protect(output: Path, read: list[str | Path]) -> None:
    if output.is_file() and any(os.path.exists(path) and output.samefile(path) for path in read):
        raise UsageError(f"{output} is read by this run, and writing to it would destroy it: choose another output")


def _write(outcomes: Iterable[_Written | DocumentError], stream: BinaryIO) -> tuple[list[int], int]:
    counts, failures = [0] * (len(_COUNTED) + 2), 0
    for outcome in outcomes:
        if isinstance(outcome, DocumentError):
            say("error", str(outcome))
            failures += 1
        else:
            stream.write(outcome.output)
            counts = [total + count for total, count in zip(counts, outcome.counts, strict=True)]
    stream.flush()
    return counts, failures


def _summarize(counts: list[int], failures: int, seconds: float) -> None:
    *found, dropped, unfit = counts
    documents, *things = [counted(count, noun) for count, noun in zip(found, _COUNTED, strict=True)]
    parts = [f"{documents} in {seconds:.2f} s: {', '.join(things)}"]
    parts += [f"{counted(dropped, 'template')} dropped for lack of a required slot"] * bool(dropped)
    parts += [f"{counted(unfit, 'value')} left out for not fitting a slot's type"] * bool(unfit)
    parts += [f"{counted(failures, 'document')} failed"] * bool(failures)
    click.echo("; ".join(parts), err=True)
