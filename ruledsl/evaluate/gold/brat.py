"""brat's standoff format: NAME.txt has the text, and NAME.ann the labels."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ruledsl.evaluate.gold.brat_links import Links
from ruledsl.evaluate.gold.file import GoldFile, LabelError
from ruledsl.evaluate.gold.offsets import check_extent
from ruledsl.evaluate.labels import Labelled, LabelledSpan

_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,15} \d{1,15}(?:; ?\d{1,15} \d{1,15})*)(?:\s(.*))?")
_EVIDENCE = "Evidence"  # what `--format brat` calls a slot's evidence where no annotation covers just that


def read_brat(file: GoldFile, text: str) -> Iterator[Labelled]:
    lines = [(number, line.lstrip()) for number, line in file.lines() if line.strip()]
    rest = Links(file, lines)
    # `--format brat` makes up a trigger for each template, since brat needs one.
    made_up = {link.trigger for name, link in rest.links.items() if name in rest.notes}
    marked = [(number, line) for number, line in lines if line[0] == "T" and line.split()[0] not in made_up]
    spans = _placed_spans(file, marked, text)
    for name, span in spans.items():
        span.features = dict(rest.attributes[name]) if name in rest.attributes else None
    is_ours = os.path.exists(os.path.join(os.path.dirname(file.path), ".ruledsl-written")) or bool(made_up)
    labels = [span for span in spans.values() if not (is_ours and span.type == _EVIDENCE)]
    document_id = unquote(file.source.id) if is_ours else file.source.id
    templates = rest.templates(text, spans)
    yield Labelled(document_id, text, labels, templates, place=file.source.place, chains=rest.chains(spans))


class _Misplaced(Exception):  # noqa: N818
    """The line of a span that does not fit the text, and the cause."""


def _placed_spans(file: GoldFile, lines: list[tuple[int, str]], text: str) -> dict[str, LabelledSpan]:
    """brat counts the file's characters as they are, but editors and git change line ends and BOMs afterwards."""
    faults = []
    for places in _ways_to_count(text):
        try:
            spans = _spans(file, lines, "".join([text[place] for place in places]))
        except _Misplaced as fault:
            faults.append(fault.args)
            continue
        for span in spans.values():
            span.start, span.end = places[span.start], places[span.end - 1] + 1
        return spans
    raise file.fault(*max(faults, key=lambda fault: fault[0]))


def _ways_to_count(text: str) -> Iterator[Sequence[int]]:
    """For each offset that a label may use, its place in the text."""
    yield range(len(text))
    if "\r\n" in text:
        yield [place for place in range(len(text)) if not text.startswith("\r\n", place)]
    elif "\n" in text:
        yield [place for place, character in enumerate(text) for _ in range(1 + (character == "\n"))]
    if text:
        yield [0, *range(len(text))]


def _spans(file: GoldFile, lines: list[tuple[int, str]], text: str) -> dict[str, LabelledSpan]:
    """A discontinuous span runs from its first fragment to its last."""
    spans: dict[str, LabelledSpan] = {}
    for number, line in lines:
        match = _TEXT_BOUND.fullmatch(line)
        if match is None:
            raise file.fault(number, "expected an id, a type, two offsets and the text, as in `T1 Person 0 3 Ana`")
        name, kind, offsets, quoted = match.groups()
        if name in spans:
            raise file.fault(number, f"{name} is defined twice")
        fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
        start, end = min(fragments)[0], max(end for _, end in fragments)
        covered = " ".join(text[start:end] for start, end in fragments)
        try:
            check_extent(text, start, end, None if not quoted or quoted.split() == covered.split() else quoted, name)
        except LabelError as error:
            raise _Misplaced(number, error) from None
        spans[name] = LabelledSpan(kind, start, end)
    return spans
