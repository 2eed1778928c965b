"""Shows the page in a notebook's cell. A sandboxed frame keeps its styles and script apart from the notebook's."""

from __future__ import annotations

import html
from collections.abc import Sequence

from ruledsl.formats.writers.html.findings import all_fills, note
from ruledsl.formats.writers.html.page import TAIL, Page
from ruledsl.results import Result
from ruledsl.wording import counted

_MOST_CHARACTERS = 5_000_000  # of markup, which is saved in the notebook and sent to the browser
_TALLEST = 620
_CHROME = 120  # pixels for the toolbar, the legend and a document's heading
_LINE, _ROW = 30, 24
_LINE_CHARACTERS = 55


def framed(page: Page, title: str, results: Sequence[Result]) -> str:
    pieces = [page.head(title)]
    size = 0
    for number, result in enumerate(results):
        pieces.append(page.article(result, result.text, result.layout))
        size += len(pieces[-1])
        if size > _MOST_CHARACTERS:
            left = counted(len(results) - number, "document")
            pieces.pop()
            pieces.insert(1, note(f"Too much for a notebook: {left} not shown. Report(results).save(path) writes all."))
            break
    height = _height(results[0]) if len(results) == 1 else _TALLEST
    return (
        f'<div style="height:{height}px;resize:vertical;overflow:hidden;padding-bottom:10px">'
        f'<iframe sandbox="allow-scripts" title="{html.escape(title)}" '
        'style="box-sizing:border-box;width:100%;height:100%;border:1px solid #8884;border-radius:6px" '
        f'srcdoc="{html.escape("".join(pieces) + TAIL)}"></iframe></div>'
    )


def _height(result: Result) -> int:
    """An estimate: a sandboxed frame cannot tell the notebook its size."""
    text = result.text or ""
    lines = 1 + text.count("\n") + (len(text) + 8 * len(result.annotations)) // _LINE_CHARACTERS
    chains = sum(len(entity.mentions) > 1 for entity in result.entities)
    slots = sum(2 + len(list(all_fills(template.slots))) for template in result.templates)
    rows = sum(count + 2 for count in (slots, 2 * chains, len(result.facts)) if count)
    return min(_TALLEST, _CHROME + max(_LINE * lines, _ROW * rows, 2 * _LINE))
