"""Why something was found, and why something was not.

The answers are the Structs of `ruledsl.explain.data`, which leave out empty fields. `source.file` is a file's name.
"""

from __future__ import annotations

import time
from typing import Annotated, Literal

import msgspec

from ruledsl.errors import UsageError
from ruledsl.explain.data import Reason, WhyNot
from ruledsl.explain.suggestions import Suggestion, suggestions
from ruledsl.explain.why import ENTITIES
from ruledsl.explain.why_not import find_targets
from ruledsl.explain.why_not import why_not as near_misses
from ruledsl.explain.written import Written
from ruledsl.ruleset import USUAL_MISSES
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.bench import Bench

Offset = Annotated[int, msgspec.Meta(ge=0)]

MOST_SECONDS = 10.0  # each rule that is asked about takes the document up to its stage again
_MOST_ANSWERS = 12


class AskExplain(WithDrafts):
    """`name` is an annotation's type, a template's id (`Job-2`), a slot (`Job-2.post`), or a fact's relation.

    `start` and `end` are those of the annotation, of the mention for `link`, or of one value of the slot.
    The kind `text` asks for all that was found at `start`..`end`.
    """

    index: int
    kind: Literal["annotation", "template", "slot", "link", "fact", "text"]
    name: str = ""
    start: Offset | None = None
    end: Offset | None = None
    nth: Offset | None = None  # which of the relation's facts, from 0


class Explained(msgspec.Struct):
    found: list[Reason]
    discarded: list[Reason]  # for the kind `text`: what was found there, and then removed or dropped


@endpoint("explain")
def explain(bench: Bench, ask: AskExplain) -> Explained:
    document = bench.document_to_show(ask.index)
    subjects = {"link": [ENTITIES], "text": []}.get(ask.kind, [ask.name])
    at = None if ask.kind in ("template", "slot", "fact") else _extent(ask.start, ask.end, document.text)
    explanation = bench.ruleset(ask.drafts).explain(
        document.text, subjects, at=at, id=document.id, metadata=document.metadata, annotations=document.annotations
    )
    found = explanation.found
    if ask.kind in ("annotation", "template", "fact"):  # a type, a template and a relation may share a name
        found = [each for each in found if each.kind == ask.kind]
    if ask.kind in ("annotation", "slot") and ask.start is not None:
        exact = [each for each in found if each.at and (each.at.start, each.at.end) == (ask.start, ask.end)]
        found = exact or found
    if ask.nth is not None:
        found = found[ask.nth : ask.nth + 1]
    return Explained(found, explanation.discarded if ask.kind == "text" else [])


class AskWhyNot(WithDrafts):
    index: int
    start: Offset | None = None  # of the selection; without one, the whole document
    end: Offset | None = None
    name: str = ""  # a type, template, slot, relation, PHASE.RULE, FILE:LINE, merge.TYPE or `coref`
    to: str | None = None  # with `coref`: the antecedent that was expected, as its text or START..END
    misses: Annotated[int, msgspec.Meta(ge=0, le=100)] = USUAL_MISSES


class Missed(msgspec.Struct):
    answers: list[WhyNot]  # one for each rule, clause or merge, the nearest first; none without a `name`
    omitted: int  # how many more there are, which came less near
    untried: int  # how many there was no time for
    suggestions: list[Suggestion]  # names to ask about, the likeliest first; only without a `name`


@endpoint("why-not")
def why_not(bench: Bench, ask: AskWhyNot) -> Missed:
    document, rules = bench.document_to_show(ask.index), bench.ruleset(ask.drafts)
    at, written = _extent(ask.start, ask.end, document.text), Written(rules)
    if not ask.name.strip():
        return Missed([], 0, 0, suggestions(rules.program, written, bench.build(ask.drafts).own_files))
    targets = find_targets(ask.name.strip(), rules.program, written)
    answers: list[WhyNot] = []
    deadline = time.monotonic() + MOST_SECONDS
    for target in targets:
        answers += near_misses(rules, written, document, [target], at, ask.misses, ask.to)
        if time.monotonic() > deadline:
            break
    answers.sort(key=lambda each: (not each.matches, -each.misses[0].nearness if each.misses else 1))
    if untried := len(targets) - len(answers):
        answers[0].notes = [*answers[0].notes, f"time ran out with {untried:,} more to try; ask about one by its name"]
    return Missed(answers[:_MOST_ANSWERS], len(answers[_MOST_ANSWERS:]), untried, [])


def _extent(start: int | None, end: int | None, text: str) -> str | None:
    if start is None and end is None:
        return None
    if start is None or end is None or not start < end <= len(text):
        raise UsageError(f"{start} to {end} is no part of this document's {len(text):,} characters")
    return f"{start}..{end}"
