"""The one interface of all ways to find an antecedent."""

from __future__ import annotations

from ruledsl.engine.coref.markables import Markable


class Chooser:
    """Reads one document from the left."""

    def antecedent(self, anaphor: Markable) -> Markable | None:
        """Asked only about markables that are not yet resolved."""
        raise NotImplementedError

    def detail(self) -> str:
        """Why it chose the antecedent that it has just given, for `explain`."""
        return ""

    def passed(self, markable: Markable) -> None:
        """Told of every markable in turn, once all sieves have had their try at it."""
