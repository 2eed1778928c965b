"""The forms in which text is compared."""

import re
import unicodedata
from typing import Final

from mypy_extensions import i64

from ruledsl.text.characters import APOSTROPHES, INVISIBLE, MARK, kind_of

_PLAIN_FORMS: Final = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d", "-")
    | {c: unicodedata.normalize("NFKC", c) for c in "\u0132\u0133\ufb00\ufb01\ufb02\ufb03\ufb04\ufb05\ufb06"}
)

# Normalizing is quadratic in a run of marks. Unicode's stream-safe format has this bound too.
_MOST_MARKS: Final = 30
_EXACT_DIGITS: Final = 15

# Past 300 digits a float overflows, and the text is an identifier anyway.
_NUMBER: Final = re.compile(
    r"-?(?=\.?\d)(?!0,)(?:\d{1,3}(?:,\d{3}){1,99}|\d{1,2}(?:,\d{2}){1,99},\d{3}|\d{0,300})(\.\d+)?"
)


def fold(text: str) -> str:
    """Unify accents, quotes, hyphens and ligatures, and drop invisible characters. Keeps case."""
    if text.isascii():
        return text
    visible: list[str] = []
    marks = 0
    for character in text:
        kind = kind_of(ord(character))
        if kind != INVISIBLE:
            marks = marks + 1 if kind == MARK else 0
            if marks <= _MOST_MARKS:
                visible.append(character)
    return unicodedata.normalize("NFC", "".join(visible).translate(_PLAIN_FORMS))


def caseless(folded: str) -> str:
    if folded.isascii():
        return folded.lower()
    # A Turkish dotted capital leaves its dot behind as a separate mark.
    return unicodedata.normalize("NFC", folded.casefold().replace("i\u0307", "i"))


def collapse(text: str) -> str:
    """One space for each run of white space, and none at the ends."""
    was_space = True
    for index in range(i64(len(text))):  # most text needs no change, and then no new string
        code: i64 = ord(text[index])
        if code < 32 or code > 126 or (code == 32 and was_space):
            return " ".join(text.split())
        was_space = code == 32
    return text[:-1] if was_space else text


def join_key(text: str) -> str:
    """The form in which facts and slots compare text."""
    for index in range(i64(len(text))):  # most needs no change, and then keeps its hash
        code: i64 = ord(text[index])
        if code > 126 or 65 <= code <= 90:
            return caseless(collapse(fold(text)))
    return collapse(text)


def number_value(text: str) -> int | float | None:
    """The value of a well-formed number such as `1,250.75`. `2.1.3` and `5,2020` have none."""
    if not text or text[0].isalpha():
        return None
    if len(text) < 300 and text.isdecimal():
        return int(text)
    number = _NUMBER.fullmatch(text)
    if number is None:
        return None
    digits = text.replace(",", "")
    if not number.group(1):
        return int(digits)
    value = float(digits)
    return value if len(digits) <= _EXACT_DIGITS and not value.is_integer() else tidy_number(value)


def tidy_number(number: float) -> int | float:
    """Round away binary noise, so that 1.1 * 100 is 110."""
    rounded = float(format(number, ".15g"))
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e18 else rounded
