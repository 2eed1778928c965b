"""Words without their accents."""

import re
import unicodedata
from typing import Final

# Those of Latin, Greek and Cyrillic, and Hebrew and Arabic vowel points. In other scripts a mark is part of the letter.
_ACCENTS: Final = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652]")
# Unicode does not take these apart.
_PLAIN_LETTERS: Final = str.maketrans(
    dict(zip("øØłŁđĐðÐħĦı", "oOlLdDdDhHi", strict=True))
    | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)


def unaccented(word: str) -> str:
    if word.isascii() or not word[0].isalpha():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_PLAIN_LETTERS)
