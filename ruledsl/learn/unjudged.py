"""Keeps what an unfinished audit has not judged from being taken for an example, right or wrong."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.wording import counted


def ready_to_learn(documents: list[Labelled], takes_pending: bool, warn: Callable[[str], object]) -> list[Labelled]:
    """Leaves out the documents in which nothing is judged and, if the method needs it, those with anything pending."""
    if not any(each.is_partial or each.rejected for each in documents):
        return documents
    types = {label.type for each in documents for labels in (each.spans, each.templates) for label in labels or ()}
    documents = [
        replace(each, rejected=_only(each.rejected, types), pending=_only(_unjudged(each), types))
        for each in documents
        if not each.is_partial or _has_labels(each) or _has_labels(each.rejected)
    ]
    if not takes_pending and (count := sum(_has_labels(each.pending) for each in documents)):
        cause = f"this method leaves out the {counted(count, 'document')} whose audit has results still to judge"
        if not (documents := [each for each in documents if not _has_labels(each.pending)]):
            raise UsageError(f"there is nothing to learn from: {cause}")
        warn(cause)
    if count := sum(each.is_partial for each in documents):
        warn(
            f"the audit of {counted(count, 'document')} is unfinished: results that are not judged teach nothing, "
            "but add whatever the rules missed there, since other text counts as a negative example"
        )
    return documents


def _has_labels(part: Labelled | None) -> bool:
    return part is not None and bool(part.spans or part.templates)


def _only(part: Labelled | None, types: set[str]) -> Labelled | None:
    """A type of which nothing is accepted is not one to learn."""
    return part and replace(
        part,
        spans=[each for each in part.spans or () if each.type in types],
        templates=[each for each in part.templates or () if each.type in types],
    )


def _unjudged(document: Labelled) -> Labelled | None:
    if not document.is_partial:
        return None
    pending = document.pending or Labelled(document.id)
    return replace(pending, spans=[*(pending.spans or ()), *_repeats(document)])


def _repeats(document: Labelled) -> Iterator[LabelledSpan]:
    """The other places where the words of a label stand."""
    text, parts = document.text or "", (document, document.rejected, document.pending)
    known = {(span.type, span.start, span.end) for part in parts if part for span in part.spans or ()}
    for kind, words in dict.fromkeys((span.type, text[span.start : span.end]) for span in document.spans or ()):
        for place in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text) if words else ():
            if (kind, *place.span()) not in known:
                yield LabelledSpan(kind, *place.span())
