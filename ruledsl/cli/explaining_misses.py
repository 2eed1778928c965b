"""The `ruledsl explain` command that `score` prints under a miss, and the `--dump` that may feed it."""

from __future__ import annotations

import shlex

import click

from ruledsl.debugging.showing import as_json
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.forms.scoring import FormScoring
from ruledsl.evaluate.scores import Mistake
from ruledsl.evaluate.scoring import Scoring
from ruledsl.evaluate.texts import file_of

_LONGEST_AT = 60


def dump_document(scoring: Scoring | FormScoring, wanted: str) -> None:
    documents = [scoring.document_of(each) for each in scoring.gold if str(each.id) == wanted]
    if not documents:
        raise UsageError(f"the gold has no document `{wanted}`")
    for each in documents:
        if isinstance(each, DocumentError):
            raise each
        click.echo(as_json({"id": each.id, "text": each.text, **each.metadata, "annotations": each.annotations}))


def add_explain_commands(mistakes: list[Mistake], scoring: Scoring, rules: str, arguments: list[str]) -> None:
    """`explain` reads JSONL gold as it is. Any other gold reaches it through `--dump`, with the same options."""
    context = click.get_current_context()
    dump = ["ruledsl", "score", *arguments]
    for parameter in context.command.params:
        if parameter.name in ("inputs", "gold_format", "input_format", "text_column", "id_column"):
            given = context.params[parameter.name] or ()
            dump += [word for it in ([given] if isinstance(given, str) else given) for word in (parameter.opts[0], it)]
    if scoring.gives_annotations:
        dump += [word for name in ("types", "ignore") for it in context.params[name] for word in (f"--{name}", it)]
        dump += [word for pair in context.params["renames"] for word in ("--map", "=".join(pair))]
    is_plain = scoring.has_own_texts and not scoring.gives_annotations
    files = {each.id: file_of(each) for each in scoring.gold}
    for miss in mistakes:
        if miss.kind == "miss" and (subject := scoring.subject_of(miss)):
            question = ["--why-not", subject]
            if words := miss.evidence.strip()[:_LONGEST_AT].splitlines():
                question += ["--at", words[0].strip()]
            if is_plain and files[miss.document].endswith((".jsonl", ".jsonl.gz")):
                words = ["ruledsl", "explain", rules, files[miss.document], "--document", str(miss.document), *question]
                miss.explain = shlex.join(words)
            elif "-" not in dump:
                halves = [*dump, "--dump", str(miss.document)], ["ruledsl", "explain", rules, "-", *question]
                miss.explain = " | ".join(map(shlex.join, halves))
