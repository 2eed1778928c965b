"""`ruledsl run`."""

from __future__ import annotations

import os
import time
from pathlib import Path

import click

from ruledsl.cli.batch import Batch
from ruledsl.cli.corpus import Corpus
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import limit_option, split_arguments
from ruledsl.cli.terminal import say
from ruledsl.errors import UsageError
from ruledsl.formats.inputs import find_inputs
from ruledsl.formats.writers.base import WriterOptions
from ruledsl.formats.writers.choice import FORMATS, format_for, split_names, writer_for
from ruledsl.ruleset import runnable
from ruledsl.version import IS_COMPILED


@click.command("run")
@click.argument("arguments", nargs=-1, metavar="[RULES] [INPUT]...")
@click.option("--format", "output_format", type=click.Choice(list(FORMATS)), help="[default: -o's extension, else muc]")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file, not to standard output.")
@click.option(
    "--table",
    metavar="NAME",
    help="For csv, tsv and parquet: templates, annotations, facts, entities, mentions, documents, or one template.",
)
@click.option("--keep", metavar="text,NAME...", multiple=True, help="Copy the text or metadata into the results.")
@click.option("-j", "--jobs", type=int, help="Use this many processes. [default: 1]")
@click.option("--resume", "resumes", is_flag=True, help="Continue an interrupted run that had the same -o.")
@click.option("--profile", "is_profiled", is_flag=True, help="Report time and hits by stage and by rule.")
@with_input_options
@limit_option
def command(
    arguments: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    table: str | None,
    keep: tuple[str, ...],
    jobs: int | None,
    resumes: bool,
    is_profiled: bool,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Run RULES over each INPUT: a file, a folder, a glob, or - for standard input."""
    started = time.perf_counter()
    project, inputs = split_arguments(arguments)
    output = output or (Path(project.output) if project.output else None)
    output = None if output == Path("-") else output
    if resumes and not output:
        raise UsageError("--resume continues a run that was writing a file: give the same -o")
    output_format = output_format or project.format or format_for(output)
    limits = project.limits_with(limit_settings)
    rules = runnable(project.open_rules(limits))
    files = find_inputs(inputs, output)
    if output:
        sources = [] if project.rules.endswith(".rulec") else rules.sources().files
        _protect(output, [project.rules, *[Path(project.rules).parent / name for name in sources]])
    if not IS_COMPILED:
        say("note", "the engine is uncompiled and many times slower; install again with a C compiler to mend that")
    corpus = Corpus.of(files, limits, project.input_options(input_options), not output, jobs or project.jobs)
    options = WriterOptions(table or project.table, split_names(keep or project.keep))
    writer = writer_for(output_format, rules.program, options)
    batch = Batch(rules, writer, options, corpus, project.jobs if jobs is None else jobs, is_profiled)
    if output:
        batch.to_file(output, f"{output_format} {options}", resumes)
    else:
        batch.to_standard_output(is_live="-" in inputs)
    if is_profiled:
        click.echo("\n".join(batch.profile.lines(rules.program)), err=True)
    if corpus.done and (warning := options.never_kept(batch.kept)):
        say("warning", f"{warning}; the text is always `text`, and `ruledsl text INPUT` shows the other names")
    corpus.summarize(batch.summary(time.perf_counter() - started))
    if output_format == "muc" and not rules.program.templates:
        say("note", "these rules declare no templates; `--format jsonl` shows annotations and facts")
    corpus.exit_if_failed()


def _protect(output: Path, read: list[str | Path]) -> None:
    if output.is_file() and any(os.path.exists(path) and output.samefile(path) for path in read):
        raise UsageError(f"{output} is read by this run, and writing to it would destroy it: choose another output")
