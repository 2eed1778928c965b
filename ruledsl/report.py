"""Several results as one page."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ruledsl.errors import UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.results import Result
from ruledsl.wording import counted

if TYPE_CHECKING:
    from ruledsl.formats.writers.html.page import Page


class Report:
    """The page of `--format html`, to be saved or to be shown by a notebook. It keeps the results in memory."""

    def __init__(self, results: Result | Iterable[Result], title: str = "Extraction results") -> None:
        self.results = [results] if isinstance(results, Result) else list(results)
        self.title = title
        for each in self.results:
            if not isinstance(each, Result):
                raise UsageError(f"a report is made of results, not of {type(each).__name__}; call `extract` first")

    def to_html(self) -> str:
        from ruledsl.formats.writers.html.page import TAIL

        page = self._page()
        articles = (page.article(each, each.text, each.layout) for each in self.results)
        return "".join([page.head(self.title), *articles, TAIL])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page, completely or not at all."""
        with atomic_output(Path(path)) as stream:
            stream.write(self.to_html().encode())

    def _repr_html_(self) -> str:
        from ruledsl.formats.writers.html.notebook import framed

        return framed(self._page(), self.title, self.results)

    def _page(self) -> Page:
        from ruledsl.formats.writers.html.page import Page

        return Page(annotation.type for result in self.results for annotation in result.annotations)

    def __repr__(self) -> str:
        return f"<Report of {counted(len(self.results), 'result')}>"
