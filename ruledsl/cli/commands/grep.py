"""`ruledsl grep`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import click

from ruledsl.cli.corpus import Corpus, context_option, jobs_option
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import Project, limit_option
from ruledsl.cli.terminal import FAULT, say, show_diagnostics
from ruledsl.debugging.search import Hit, Search
from ruledsl.debugging.search_rules import compile_search
from ruledsl.debugging.showing import aligned, as_json, on_one_line, shortened, table, visible
from ruledsl.errors import CompileError, UsageError
from ruledsl.limits import Limits
from ruledsl.loading import load
from ruledsl.program.phases import Phase
from ruledsl.ruleset import Ruleset, runnable
from ruledsl.text.folding import collapse, join_key
from ruledsl.wording import counted

_LONGEST_SHOWN = 200
_LABEL_WIDTH = 16


@click.command("grep")
@click.argument("pattern")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("-r", "--rules", metavar="RULES", help="Run these first, and use their lists, defines and annotations.")
@click.option("--within", default="sentence", show_default=True, help="sentence, line, paragraph, document or a type.")
@click.option("--all", "takes_all", is_flag=True, help="Give every start and end, not only the longest matches.")
@click.option("-c", "--count", "only_counts", is_flag=True, help="Give only the number of matches.")
@click.option("--tally", is_flag=True, help="Give each matched text once, with its count, the commonest first.")
@click.option("--tally-of", metavar="CAPTURE", help="The same for the texts of one capture.")
@click.option("-m", "--max-count", "most", type=click.IntRange(1), help="Stop after this many matches.")
@click.option("--format", "output_format", type=click.Choice(["text", "jsonl"]), default="text", show_default=True)
@context_option
@jobs_option
@with_input_options
@limit_option
def command(
    pattern: str,
    inputs: tuple[str, ...],
    rules: str | None,
    within: str,
    takes_all: bool,
    only_counts: bool,
    tally: bool,
    tally_of: str | None,
    most: int | None,
    output_format: str,
    context: int,
    jobs: int,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Show each match of PATTERN in its context. It is written as in a rule, and may end with `where`."""
    if only_counts + tally + bool(tally_of) > 1:
        raise UsageError("choose one of --count, --tally and --tally-of")
    limits = Project("").limits_with(limit_settings)
    searcher = _compiled(pattern, rules, limits, "all" if takes_all else "longest", within)
    if tally_of:
        _require_capture(searcher, tally_of)
    corpus = Corpus.named(inputs, limits, input_options)
    found = documents = 0
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for hits in corpus.outcomes(Search(searcher, context, most), jobs):
        hits = hits[: most and most - found]
        found, documents = found + len(hits), documents + bool(hits)
        if tally or tally_of:
            counts.update(spellings.setdefault(join_key(text), collapse(text)) for text in _texts(hits, tally_of))
        elif hits and not only_counts:
            click.echo("\n".join(as_json(hit) if output_format == "jsonl" else _line(hit, context) for hit in hits))
        if found == most:
            break
    if only_counts:
        click.echo(as_json({"matches": found, "documents": documents}) if output_format == "jsonl" else found)
    for line in _tally_lines(counts, output_format):
        click.echo(line)
    summary = f"{found:,} {'match' if found == 1 else 'matches'} in {documents:,} of {counted(corpus.done, 'document')}"
    corpus.summarize(summary + "; stopped there by --max-count" * (found == most))
    corpus.exit_if_failed()


def _compiled(pattern: str, rules: str | None, limits: Limits, mode: str, scope: str) -> Ruleset:
    base = runnable(load(rules, limits=limits)) if rules else None
    try:
        searcher = compile_search(pattern, base, limits, mode, scope)
    except CompileError as error:
        show_diagnostics(error.diagnostics)
        if not base and any(each.code.startswith("unknown-") for each in error.diagnostics):
            say("note", """words go in quotes, as in '"new york"'; `--rules RULES` brings in lists and types""")
        raise SystemExit(FAULT) from None
    show_diagnostics(searcher.warnings)
    return searcher


def _require_capture(searcher: Ruleset, name: str) -> None:
    phase = searcher.program.stages[-1]
    assert isinstance(phase, Phase)
    if name not in [capture.name for capture in phase.rules[0].captures]:
        raise UsageError(f"the pattern captures nothing as `{name}`: name a part of it with `{name}:`")


def _texts(hits: list[Hit], capture: str | None) -> Iterator[str]:
    for hit in hits:
        yield from [piece.text for piece in hit.captures.get(capture, [])] if capture else [hit.text]


def _tally_lines(counts: Counter[str], output_format: str) -> list[str]:
    if output_format == "jsonl":
        return [as_json({"text": text, "count": count}) for text, count in counts.most_common()]
    return table([(str(count), visible(shortened(text, _LONGEST_SHOWN))) for text, count in counts.most_common()], "><")


def _line(hit: Hit, context: int) -> str:
    label = aligned(f"{visible(str(hit.id))}:{hit.line}", "<", _LABEL_WIDTH)
    match = click.style(f"[{on_one_line(shortened(hit.text, _LONGEST_SHOWN))}]", fg="red", bold=True)
    return f"{label} {aligned(on_one_line(hit.left), '>', context)}{match}{on_one_line(hit.right)}".rstrip()
