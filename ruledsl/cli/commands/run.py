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

from ruledsl.cli.corpus import Corpus, runnable, warn
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import limit_option, split_arguments
from ruledsl.cli.terminal import FAULT, counted, say
from ruledsl.debugging.profile import Profile, profiled
from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.formats.writers.base import Writer
from ruledsl.formats.writers.choice import FORMATS, format_for, writer_for
from ruledsl.ruleset import Ruleset
from ruledsl.version import IS_COMPILED

_COUNTED = ("document", "annotation", "fact", "template")


class _Written(NamedTuple):
    output: bytes
    counts: tuple[int, ...]  # of _COUNTED, then of dropped templates and unfit values
    profile: Profile | None


class _Task(msgspec.Struct):
    """Formats in the worker too, so that only bytes come back."""

    rules: Ruleset
    writer: Writer
    is_profiled: bool

    def __call__(self, document: Document) -> _Written:
        result, profile = profiled(self.rules, document) if self.is_profiled else (self.rules.process(document), None)
        found = (len(result.annotations), len(result.facts), len(result.templates))
        return _Written(
            self.writer.render(document, result), (1, *found, result.dropped_templates, result.unfit_values), profile
        )


@click.command("run")
@click.argument("arguments", nargs=-1, metavar="[RULES] [INPUT]...")
@click.option("--format", "output_format", type=click.Choice(list(FORMATS)), help="[default: -o's extension, else muc]")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to standard output.")
@click.option("-j", "--jobs", type=int, help="Use this many processes. [default: 1]")
@click.option("--profile", "is_profiled", is_flag=True, help="Report time and hits by stage and by rule.")
@with_input_options
@limit_option
def command(
    arguments: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    jobs: int | None,
    is_profiled: bool,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Run RULES over each INPUT: a file, a folder, a glob, or - for standard input."""
    started = time.perf_counter()
    project, inputs = split_arguments(arguments)
    output = output or (Path(project.output) if project.output else None)
    output = None if output == Path("-") else output
    output_format = output_format or project.format or format_for(output)
    limits = project.limits_with(limit_settings)
    rules = runnable(project.open_rules(limits))
    files = find_inputs(inputs, output)
    if output:
        sources = [] if project.rules.endswith(".rulec") else rules.sources().files
        _protect(output, [project.rules, *[Path(project.rules).parent / name for name in sources]])
    if not IS_COMPILED:
        say("note", "the engine is uncompiled and many times slower; install again with a C compiler to mend that")
    corpus = Corpus(read_documents(files, limits, warn, project.input_options(input_options)))
    task = _Task(rules, writer_for(output_format, rules.program), is_profiled)
    profile = Profile.blank(rules.program)
    with atomic_output(output) if output else nullcontext(sys.stdout.buffer) as stream:
        counts = _write(corpus.outcomes(task, project.jobs if jobs is None else jobs), stream, profile)
        seconds = time.perf_counter() - started
        if is_profiled:
            click.echo("\n".join(profile.lines(rules.program)), err=True)
        corpus.summarize(_summary(counts, seconds))
        if corpus.failures and not corpus.done:
            raise SystemExit(FAULT)  # before an existing output is replaced with nothing
    if output_format == "muc" and not rules.program.templates:
        say("note", "these rules declare no templates; `--format jsonl` shows annotations and facts")
    corpus.exit_if_failed()


def _protect(output: Path, read: list[str | Path]) -> None:
    if output.is_file() and any(os.path.exists(path) and output.samefile(path) for path in read):
        raise UsageError(f"{output} is read by this run, and writing to it would destroy it: choose another output")


def _write(outcomes: Iterable[_Written], stream: BinaryIO, profile: Profile) -> list[int]:
    counts = [0] * (len(_COUNTED) + 2)
    for outcome in outcomes:
        stream.write(outcome.output)
        counts = [total + count for total, count in zip(counts, outcome.counts, strict=True)]
        if outcome.profile:
            profile.add(outcome.profile)
    stream.flush()
    return counts


def _summary(counts: list[int], seconds: float) -> str:
    *found, dropped, unfit = counts
    documents, *things = [counted(count, noun) for count, noun in zip(found, _COUNTED, strict=True)]
    parts = [f"{documents} in {seconds:.2f} s: {', '.join(things)}"]
    parts += [f"{counted(dropped, 'template')} dropped for lack of a required slot"] * bool(dropped)
    parts += [f"{counted(unfit, 'value')} left out for not fitting a slot's type"] * bool(unfit)
    return "; ".join(parts)
