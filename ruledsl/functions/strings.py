"""Functions of text."""

from ruledsl.functions.registry import builtin
from ruledsl.results import Scalar
from ruledsl.text.folding import collapse, fold

builtin("lower", "text")(str.lower)
builtin("upper", "text")(str.upper)
builtin("trim", "text")(collapse)


@builtin("length", "text")
def length(text: str) -> int:
    return len(fold(text))


@builtin("concat", "text", variadic=True)
def concat(*texts: str) -> str:
    return "".join(texts)


@builtin("first", "any", variadic=True, takes_absent=True)
def first(*values: Scalar | None) -> Scalar | None:
    return next((value for value in values if value is not None), None)
