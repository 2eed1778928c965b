"""The built-in functions of expressions. The compiler checks calls against them, and the engine runs them.

No function raises, reads the clock or depends on the locale. What it cannot make sense of gives None, the absent value.
"""

from ruledsl.functions import checksums, date_values, dates, number_words, numbers, strings, times
from ruledsl.functions.registry import BUILTINS, Builtin

__all__ = ["BUILTINS", "Builtin", "checksums", "date_values", "dates", "number_words", "numbers", "strings", "times"]
