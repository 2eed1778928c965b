"""Puts the page together: a head, an article for each document, and a tail."""

from __future__ import annotations

import base64
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template

from ruledsl.documents import Document, InputAnnotation
from ruledsl.formats.writers.html.findings import Findings, all_fills, note
from ruledsl.formats.writers.html.highlights import Drawing, highlights_of
from ruledsl.formats.writers.html.markup import escaped
from ruledsl.formats.writers.html.sheets import sheets_of
from ruledsl.results import Result
from ruledsl.wording import counted

TAIL = "</main>\n</body>\n</html>\n"
_HUES = (250, 150, 60, 310, 20, 195, 100, 345, 280, 125)


class Page:
    def __init__(self, types: Iterable[str]) -> None:
        self._classes = {name: f"t{number}" for number, name in enumerate(sorted(set(types)))}

    def head(self, title: str = "Extraction results") -> str:
        hues = zip(self._classes.values(), _hues(self._classes), strict=True)
        style = _asset("page.css") + "".join(f".{name} {{ --hue: {hue}; }}\n" for name, hue in hues)
        script = _asset("selection.js") + _asset("browsing.js")
        legend = "".join(
            f'<button class="{name}" data-class="{name}" aria-pressed="true">{escaped(type_name)}</button>'
            for type_name, name in self._classes.items()
        )
        return Template(_asset("head.html")).substitute(
            title=escaped(title),
            style=style,
            style_hash=_hash(style),
            script=script,
            script_hash=_hash(script),
            legend=legend,
        )

    def article(self, result: Result, text: str | None, layout: Iterable[InputAnnotation]) -> str:
        chains = {(start, end): n for n, entity in enumerate(result.entities) for start, end in entity.mentions}
        fills = (fill for template in result.templates for fill in all_fills(template.slots))
        evidence: dict[tuple[int, int], str] = {}
        for fill in sorted(fills, key=lambda each: not each.type):  # where a span is both, it counts as a value
            if fill.start is not None and fill.end is not None:
                evidence[fill.start, fill.end] = "template" if fill.type else "value"
        highlights = highlights_of(result.annotations, chains, evidence, self._classes)
        drawing = Drawing(text or "", highlights)
        shown = drawing.html if text else note("This result has no text." if text is None else "The text is empty.")
        reading = f'<div class="text" tabindex="0">{shown}</div>'
        if layout and (sheets := sheets_of(Document(result.id, text or "", {}, layout), highlights, self._classes)):
            reading = f'<div class="paged">{sheets}<details open><summary>Text</summary>{reading}</details></div>'
        found = {"annotation": len(result.annotations), "fact": len(result.facts), "template": len(result.templates)}
        found["chain"] = sum(len(entity.mentions) > 1 for entity in result.entities)
        summary = " · ".join(counted(count, noun) for noun, count in found.items() if count) or "nothing found"
        return (
            f'<article data-templates="{len(result.templates)}">'
            f"<header><h2>{escaped(result.id)}</h2><span>{summary}</span></header>"
            f'<div class="panes">{reading}'
            f"{Findings(result, text or '', self._classes).html(drawing.undrawn)}</div></article>\n"
        )


def _hues(types: Iterable[str]) -> Iterator[int]:
    """Chosen by name, so that a type tends to keep its colour from page to page. None repeats while one is free."""
    free: set[int] = set()
    for name in types:
        free = free or set(_HUES)
        first = zlib.crc32(name.encode()) % len(_HUES)
        hue = next(hue for hue in _HUES[first:] + _HUES[:first] if hue in free)
        free.remove(hue)
        yield hue


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(content: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
