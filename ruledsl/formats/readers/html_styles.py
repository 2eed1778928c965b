"""Which elements a page's own styles hide. When in doubt an element is shown, so that no text is lost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE)
_SHOWING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*+(?!none)|visibility\s*:\s*visible)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"([^{}]*)([{}]|\Z)")
_NAME = re.compile(r"[.#][\w-]+")


class StyleSheet:
    """Knows rules whose whole selector is `.class` or `#id`, outside `@media`."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._hidden: set[str] = set()
        self._shown: set[str] = set()
        for sheet in sheets:
            selectors: list[str] = []
            for written, brace in _PIECE.findall(_COMMENT.sub("", sheet)):
                if brace == "{":
                    selectors.append(written.rpartition(";")[2])
                elif selectors:
                    self._add(selectors.pop(), written, is_conditional=bool(selectors))

    def hides(self, attributes: Mapping[str, str | None]) -> bool:
        style = attributes.get("style") or ""
        if "hidden" in attributes and attributes["hidden"] != "until-found":
            return True
        if style and HIDING_STYLE.search(style):
            return True
        if not self._hidden or _SHOWING_STYLE.search(style):
            return False
        names = {f"#{attributes.get('id')}", *(f".{name}" for name in (attributes.get("class") or "").split())}
        return bool(names & self._hidden) and not names & self._shown

    def _add(self, selectors: str, declarations: str, is_conditional: bool) -> None:
        if _SHOWING_STYLE.search(declarations):
            self._shown.update(_NAME.findall(selectors))
        elif HIDING_STYLE.search(declarations) and not is_conditional:
            self._hidden.update(filter(_NAME.fullmatch, map(str.strip, selectors.split(","))))
