"""SemEval-2010 task 8: a numbered sentence with two marked nominals, then their relation, then perhaps a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.documents import InputAnnotation
from ruledsl.evaluate.gold.file import GoldFile
from ruledsl.evaluate.labels import Extent, Labelled, LabelledFill, LabelledTemplate, Value

FIRST_RECORD = re.compile(r"^\s*\d+\s.*<e[12]>.*\s+(Other\s*$|[\w-]+ ?\(e[12], ?e[12]\))", re.MULTILINE | re.IGNORECASE)
MARKED = "Marked"  # the `input` type under which the rules can have the two nominals

_SENTENCE = re.compile(r'(\d+)\s+(?:["“](.*)["”]|(.*))')
_RELATION = re.compile(r"([\w-]+) ?\((?:(e1), ?e2|e2, ?e1)\)|other", re.IGNORECASE)
_TAG = re.compile(r"<(/?e[12])>", re.IGNORECASE)


def read_semeval(file: GoldFile) -> Iterator[Labelled]:
    lines = (
        (n, it) for n, line in file.lines() if (it := line.strip()) and not it.lower().startswith(("comment", "#"))
    )
    for number, line in lines:
        if (sentence := _SENTENCE.fullmatch(line)) is None:
            raise file.fault(number, "a record begins with its number and its sentence, on one line")
        pieces = _TAG.split(sentence[2] or sentence[3] or "")
        offsets = {tag.lower(): len("".join(pieces[: 2 * n + 1 : 2])) for n, tag in enumerate(pieces[1::2])}
        marked = [(offsets.get(tag, 0), offsets.get(f"/{tag}", 0)) for tag in ("e1", "e2")]
        if len(pieces) != 9 or len(offsets) != 4 or any(start >= end for start, end in marked):
            raise file.fault(number, "the sentence must have one <e1>...</e1> and one <e2>...</e2>")
        label_number, label = next(lines, (number, ""))
        if (relation := _RELATION.fullmatch(label)) is None:
            raise file.fault(label_number, "a relation must follow the sentence, such as Cause-Effect(e2,e1) or Other")
        text = "".join(pieces[::2])
        templates = [_template(relation[1], marked if relation[2] else marked[::-1], text)] if relation[1] else []
        zones: list[InputAnnotation] = [{"type": MARKED, "start": start, "end": end} for start, end in marked]
        yield Labelled(sentence[1], text, templates=templates, place=file.place(number), zones=zones)


def _template(name: str, arguments: list[Extent], text: str) -> LabelledTemplate:
    """`Cause-Effect` has the slots `cause` and `effect`."""
    slots = name.lower().split("-")
    fills = [[LabelledFill([Value(text[start:end], start, end)])] for start, end in arguments]
    names = slots if len(slots) == len(set(slots)) == 2 else ["arg1", "arg2"]
    return LabelledTemplate(name, dict(zip(names, fills, strict=True)))
