"""A compiler and engine for information-extraction rules."""

from typing import TYPE_CHECKING

from ruledsl.documents import Document
from ruledsl.errors import CompileError, DocumentError, Error, LimitError, LoadError, UsageError
from ruledsl.limits import Limits
from ruledsl.loading import compile, compile_file, load
from ruledsl.reading import read
from ruledsl.report import Report
from ruledsl.results import Annotation, Entity, Fact, Fill, Result, Template
from ruledsl.ruleset import Ruleset
from ruledsl.version import IS_COMPILED, __version__

if TYPE_CHECKING:
    from ruledsl.evaluate.coreference.comparing import compare
    from ruledsl.evaluate.forms.scoring import score_forms
    from ruledsl.evaluate.scoring import score

__all__ = [
    "IS_COMPILED",
    "Annotation",
    "CompileError",
    "Document",
    "DocumentError",
    "Entity",
    "Error",
    "Fact",
    "Fill",
    "LimitError",
    "Limits",
    "LoadError",
    "Report",
    "Result",
    "Ruleset",
    "Template",
    "UsageError",
    "__version__",
    "compare",
    "compile",
    "compile_file",
    "load",
    "read",
    "score",
    "score_forms",
]


def __getattr__(name: str) -> object:
    """Loading and running rules should not pay for importing the scorer."""
    if name == "score":
        from ruledsl.evaluate.scoring import score

        return score
    if name == "score_forms":
        from ruledsl.evaluate.forms.scoring import score_forms

        return score_forms
    if name == "compare":
        from ruledsl.evaluate.coreference.comparing import compare

        return compare
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
