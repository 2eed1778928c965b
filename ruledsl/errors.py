"""Every exception that the package raises."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruledsl.diagnostics import Diagnostic


class Error(Exception):
    """The base of all ruledsl's errors."""


class CompileError(Error):
    """The rules have faults. `diagnostics` holds them all, and the warnings."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n".join(diagnostic.render() for diagnostic in self.diagnostics)


class LoadError(Error):
    """A ruleset could not be found, opened or saved."""


class UsageError(Error):
    """A command or call cannot run with the arguments or settings that it was given."""


class MissingExtraError(UsageError):
    """A library that ruledsl does not install by default is needed."""


class DocumentError(Error):
    """One document could not be read or processed. Others are not affected."""


class LimitError(DocumentError):
    """A document needs more of something than a limit allows."""


def cause_of(error: OSError) -> str:
    """What the system said, in the words that complete "cannot read FILE: "."""
    return (error.strerror or str(error)).lower()
