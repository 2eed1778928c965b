"""Keeps what an unfinished audit has not judged from being taken for a negative example."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.wording import counted


def without_unjudged(documents: list[Labelled], warn: Callable[[str], object]) -> list[Labelled]:
    """Pending results become optional, and a document in which nothing is judged is left out."""
    documents = [each for each in documents if not each.is_partial or _has_labels(each) or _has_labels(each.rejected)]
    if partial := sum(each.is_partial for each in documents):
        warn(
            f"the audit of {counted(partial, 'document')} is unfinished: results that are not judged teach nothing, "
            "but add whatever the rules missed there, since other text counts as a negative example"
        )
    span_types = {span.type for each in documents for span in each.spans or ()}
    template_types = {template.type for each in documents for template in each.templates or ()}

    def neutral(document: Labelled) -> Labelled:
        if document.is_partial:
            pending = document.pending or Labelled(document.id)
            spans = [each for each in pending.spans or () if each.type in span_types] + list(_repeats(document))
            templates = [each for each in pending.templates or () if each.type in template_types]
            document = replace(
                document,
                spans=[*(document.spans or ()), *[replace(each, is_optional=True) for each in spans]],
                templates=[*(document.templates or ()), *[replace(each, is_optional=True) for each in templates]],
            )
        # A type that is only ever rejected is not one to learn.
        return replace(document, is_partial=False, rejected=None, pending=None)

    return [neutral(each) if each.is_partial or each.rejected else each for each in documents]


def _has_labels(document: Labelled | None) -> bool:
    return document is not None and bool(document.spans or document.templates)


def _repeats(document: Labelled) -> Iterator[LabelledSpan]:
    """The other places where the words of a label stand."""
    text, parts = document.text or "", (document, document.rejected, document.pending)
    known = {(span.type, span.start, span.end) for part in parts if part for span in part.spans or ()}
    for kind, words in dict.fromkeys((span.type, text[span.start : span.end]) for span in document.spans or ()):
        for place in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text) if words else ():
            if (kind, *place.span()) not in known:
                yield LabelledSpan(kind, *place.span())
