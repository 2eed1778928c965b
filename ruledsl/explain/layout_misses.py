"""Says why a `layout` stage gave a field, or left it empty."""

from __future__ import annotations

from ruledsl.engine.document import Document
from ruledsl.engine.layout import LayoutRunner, Mapped
from ruledsl.explain.data import Miss, Reason, SourceLines, WhyNot
from ruledsl.explain.question import Question


def layout_misses(
    question: Question, runner: LayoutRunner, document: Document, name: str, source: SourceLines
) -> WhyNot:
    words, threshold = question.words, runner.stage.threshold
    matches, misses = [], []
    for span in runner.guesses(document):
        assert isinstance(span.origin, Mapped)
        says = f"{words.annotation(span)}: {span.origin.reason}"
        if span.origin.name == name and runner.is_sure(span):
            matches.append(Reason("layout", says, words.excerpt(span), source))
        elif span.origin.name == name:
            says += f"; that is below the threshold of {threshold:g}"
            misses.append(Miss(question.id, "layout", 0, says, words.excerpt(span)))
    notes = []
    if not (matches or misses):
        has_layout = any(document.positions_of(type_id).spans for type_id in runner.stage.objects[1:])
        notes = ["nothing here is like the examples of this field" if has_layout else "this document has no layout"]
    return WhyNot(name, source, len(matches), matches, len(misses), misses[: question.most], notes)
