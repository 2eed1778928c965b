"""Functions of numbers."""

from ruledsl.functions.registry import builtin

builtin("abs", "number")(abs)
builtin("min", "number", "number", variadic=True)(min)
builtin("max", "number", "number", variadic=True)(max)
