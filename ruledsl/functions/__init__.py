"""The built-in functions of expressions. The compiler checks calls against them, and the engine runs them."""

from ruledsl.functions import numbers, strings
from ruledsl.functions.registry import BUILTINS, Builtin

__all__ = ["BUILTINS", "Builtin", "numbers", "strings"]
