"""Functions of numbers, and numbers read from digits."""

import math
import re
import unicodedata

from ruledsl.functions.registry import builtin, whole
from ruledsl.text.folding import collapse, fold, number_value

_MOST_PLACES = 20
_LONGEST_NUMBER = 400
_DECIMAL_MARKS = (".", ",")
_ROMAN = re.compile(r"M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}

builtin("abs", "number")(abs)
builtin("min", "number", "number", variadic=True)(min)
builtin("max", "number", "number", variadic=True)(max)
builtin("floor", "number")(math.floor)
builtin("ceil", "number")(math.ceil)


@builtin("mod", "number", "number")
def mod(number: float, divisor: float) -> float | None:
    try:
        return number % divisor
    except ArithmeticError:
        return None


@builtin("logistic", "number")
def logistic(number: float) -> float:
    """Turns a sum of weights into a probability."""
    return (1 + math.tanh(number / 2)) / 2


@builtin("round", "number", "number", optional=1)
def rounded(number: float, places: float = 0) -> float | None:
    """A half goes away from zero, and in decimal, as on an invoice: 2.675 gives 2.68."""
    text = fixed(number, places)
    return None if text is None else float(text) if "." in text else int(text)


@builtin("fixed", "number", "number")
def fixed(number: float, places: float) -> str | None:
    from decimal import ROUND_HALF_UP, Context, Decimal

    count = whole(places)
    if count is None or abs(count) > _MOST_PLACES or abs(number) > 1e300:
        return None
    context = Context(prec=_LONGEST_NUMBER, rounding=ROUND_HALF_UP)
    result = context.quantize(Decimal(repr(number)), Decimal(f"1e{-count}"))
    return format(result or result.copy_abs(), "f")


@builtin("number", "text", "text", optional=1, options={1: _DECIMAL_MARKS})
def number(text: str, decimal_mark: str = ".") -> float | None:
    """Groups must be whole, so that `1.5` with the mark "," is absent, and not 15."""
    if len(text) > _LONGEST_NUMBER or decimal_mark not in _DECIMAL_MARKS:
        return None
    text = collapse(fold(text))
    is_negative = text.startswith("-") or (text.startswith("(") and text.endswith(")"))
    text = (text[1:-1] if is_negative and text[0] == "(" else text[1:] if text[:1] in ("+", "-") else text).strip()
    size = _fraction(text)
    if size is None and not text.startswith("-"):
        group_mark = "," if decimal_mark == "." else "."
        size = number_value(text.translate({ord(decimal_mark): "."} | dict.fromkeys(map(ord, group_mark + " '"), ",")))
    return None if size is None else -size if is_negative else size


def _fraction(text: str) -> float | None:
    """`3/4`, `1 1/2`, `1-1/2` or `1½`."""
    if text and unicodedata.decomposition(text[-1]).startswith("<fraction>"):
        text = f"{text[:-1].strip()} {unicodedata.normalize('NFKC', text[-1])}".strip()
    found = re.fullmatch(r"(?:(\d{1,15})(?: | ?- ?))?(\d{1,15}) ?[/\u2044] ?(\d{1,15})", text)
    if found is None:
        return None
    units, above, below = [int(part or 0) for part in found.groups()]
    return units + above / below if below and (above < below or not units) else None


@builtin("roman", "text")
def roman(text: str) -> int | None:
    text = text.strip()
    if not text.isascii() or not _ROMAN.fullmatch(text.upper()):
        return None
    values = [_NUMERALS[letter] for letter in text.upper()]
    return sum(-v if v < following else v for v, following in zip(values, [*values[1:], 0], strict=False)) or None
