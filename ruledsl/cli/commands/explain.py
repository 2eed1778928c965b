"""`ruledsl explain`."""

from __future__ import annotations

from collections.abc import Iterator

import click

from ruledsl.cli.corpus import Corpus, warn
from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import limit_option, split_arguments
from ruledsl.debugging.showing import as_json
from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.explain.data import WhyNot
from ruledsl.explain.region import Region
from ruledsl.explain.text import explanation_lines, why_not_lines
from ruledsl.explain.why import GREATEST_DEPTH, check_subjects, explain
from ruledsl.explain.why_not import find_targets, why_not
from ruledsl.explain.written import Written
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.ruleset import USUAL_DEPTH, USUAL_MISSES, Ruleset, runnable
from ruledsl.wording import counted


@click.command("explain")
@click.argument("arguments", nargs=-1, metavar="[RULES] [INPUT]...")
@click.option(
    "--why",
    "subjects",
    metavar="NAME",
    multiple=True,
    help="Only this: a template (Job, Job-2), slot (Job.post), relation, annotation type or `entities`. Repeatable.",
)
@click.option(
    "--why-not",
    "target",
    metavar="NAME",
    help="Show the near misses of PHASE.RULE, FILE:LINE, merge.TYPE, coref, or what makes a type, slot or relation.",
)
@click.option("--at", metavar="TEXT", help="Look only where this text occurs, or at the offsets START..END.")
@click.option("--to", metavar="TEXT", help="With `--why-not coref --at TEXT`: the antecedent that you expected.")
@click.option("--document", "ids", metavar="ID", multiple=True, help="Look only at this document. May be repeated.")
@click.option(
    "--depth", type=click.IntRange(0, GREATEST_DEPTH), default=USUAL_DEPTH, show_default=True, help="Steps to go back."
)
@click.option("--misses", type=click.IntRange(0), default=USUAL_MISSES, show_default=True, help="Show this many.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@with_input_options
@limit_option
def command(
    arguments: tuple[str, ...],
    subjects: tuple[str, ...],
    target: str | None,
    at: str | None,
    to: str | None,
    ids: tuple[str, ...],
    depth: int,
    misses: int,
    output_format: str,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Trace what RULES find in each INPUT back to rules and list entries, or show why something was not found."""
    if subjects and target is not None:
        raise UsageError("give `--why` or `--why-not`, not both")
    if to is not None and (target is None or at is None):
        raise UsageError("`--to` goes with `--why-not coref --at TEXT`")
    project, inputs = split_arguments(arguments)
    limits = project.limits_with(limit_settings)
    rules = runnable(project.open_rules(limits))
    check_subjects(subjects, rules.program)
    documents = read_documents(find_inputs(inputs), limits, warn, project.input_options(input_options))
    corpus = Corpus(_chosen(documents, ids, [piece for piece in (at, to) if piece is not None]))
    if target is None:
        _show_reasons(rules, corpus, subjects, at, depth, output_format == "json")
    else:
        _show_misses(rules, corpus, target, at, to, misses, output_format == "json")
    corpus.exit_if_failed()


def _chosen(
    documents: Iterator[Document | DocumentError], ids: tuple[str, ...], pieces: list[str]
) -> Iterator[Document | DocumentError]:
    unseen, has_text = set(ids), False
    for document in documents:
        if isinstance(document, DocumentError):
            yield document
        elif not ids or str(document.id) in ids:
            unseen.discard(str(document.id))
            if not any(Region(document.text, piece).is_nowhere for piece in pieces):
                has_text = True
                yield document
    if unseen:
        raise UsageError(f"no document has the id {as_json(min(unseen))}")
    if pieces and not has_text:
        raise UsageError(f"no document has the text {' and '.join(map(as_json, pieces))}")


def _show_reasons(
    rules: Ruleset, corpus: Corpus, subjects: tuple[str, ...], at: str | None, depth: int, is_json: bool
) -> None:
    written, found, discarded = Written(rules), 0, 0
    for each in corpus.outcomes(lambda document: explain(rules, written, document, subjects, at, depth)):
        if is_json:
            click.echo(as_json(each))
        elif each.found or each.discarded:
            click.echo("\n" * bool(found or discarded) + "\n".join(explanation_lines(each)))
        found, discarded = found + len(each.found), discarded + len(each.discarded)
    summary = f"{counted(found, 'result')} explained in {counted(corpus.done, 'document')}"
    advice = "; `--why-not NAME` shows what came close" * (not found)
    corpus.summarize(summary + f", and {discarded:,} dropped or removed" * bool(discarded) + advice)


def _show_misses(
    rules: Ruleset, corpus: Corpus, name: str, at: str | None, to: str | None, most: int, is_json: bool
) -> None:
    written = Written(rules)
    targets = find_targets(name, rules.program, written)
    totals: list[WhyNot] = []
    for answers in corpus.outcomes(lambda document: why_not(rules, written, document, targets, at, most, to)):
        totals = [_together(*pair, most) for pair in zip(totals, answers, strict=True)] if totals else answers
    totals.sort(key=lambda each: -each.misses[0].nearness if each.misses else 1)
    for answer in totals:
        if is_json:
            click.echo(as_json(answer))
        elif at is None:  # they are counted, and `--why` explains them
            answer.matches = []
    if totals and not is_json:
        click.echo("\n".join(why_not_lines(totals, most)).rstrip())
    corpus.summarize(f"looked in {counted(corpus.done, 'document')}")


def _together(total: WhyNot, answer: WhyNot, most: int) -> WhyNot:
    total.match_count += answer.match_count
    total.miss_count += answer.miss_count
    total.matches = (total.matches + answer.matches)[:most]
    total.misses = sorted(total.misses + answer.misses, key=lambda miss: -miss.nearness)[:most]
    total.notes = list(dict.fromkeys(total.notes + answer.notes))
    return total
