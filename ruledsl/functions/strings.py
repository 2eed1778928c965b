"""Functions of text. Those that compare or count fold their text first, as tests do. Positions count from 1."""

import re
import unicodedata

from ruledsl.functions.registry import Regex, builtin, whole
from ruledsl.text.folding import collapse, fold

LONGEST_TEXT = 10_000_000  # that a function will build
_WIDEST_PADDING = 1_000
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")

builtin("lower", "text")(str.lower)
builtin("upper", "text")(str.upper)
builtin("trim", "text")(collapse)


@builtin("title", "text")
def title(text: str) -> str:
    return _WORD.sub(lambda word: _capitalized(word.group()), unicodedata.normalize("NFC", text))


def _capitalized(word: str) -> str:
    """A word in mixed case, such as McKay or iPhone, is as its owner spells it."""
    if not (word.islower() or word.isupper()):
        return word
    has_prefix = len(word) > 4 and word[0] in "oOdDlL" and word[1] in "'’"
    return word[:2].upper() + word[2:].capitalize() if has_prefix else word.capitalize()


@builtin("unaccent", "text")
def unaccent(text: str) -> str:
    """Only accents of the Latin, Greek and Cyrillic kind go: other scripts' marks are vowels."""
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


@builtin("length", "text")
def length(text: str) -> int:
    return len(fold(text))


@builtin("concat", "text", variadic=True)
def concat(*texts: str) -> str | None:
    return "".join(texts) if sum(map(len, texts)) <= LONGEST_TEXT else None


@builtin("join", "text", "text", variadic=True, takes_absent=True)
def join(separator: str | None, *texts: str | None) -> str | None:
    present = [text for text in texts if text is not None]
    if separator is None or not present:
        return None
    return concat(*[part for text in present for part in (separator, text)][1:])


@builtin("replace", "text", "text", "text")
def replace(text: str, old: str, new: str) -> str | None:
    text, old = fold(text), fold(old)
    if not old:
        return text
    return text.replace(old, new) if len(text) + text.count(old) * (len(new) - len(old)) <= LONGEST_TEXT else None


@builtin("digits", "text")
def digits(text: str) -> str | None:
    """As text, so that leading zeros stay."""
    return "".join([str(int(each)) for each in text if each.isdecimal()]) or None


@builtin("compact", "text")
def compact(text: str) -> str | None:
    return "".join([each for each in fold(text) if unicodedata.category(each)[0] in "LNM"]) or None


@builtin("substring", "text", "number", "number", optional=1)
def substring(text: str, start: float, count: float | None = None) -> str | None:
    text = fold(text)
    position, size = whole(start), len(text) if count is None else whole(count)
    if not position or size is None or size < 0 or abs(position) > len(text):
        return None
    offset = position - 1 if position > 0 else len(text) + position
    return text[offset : offset + size] or None


@builtin("before", "text", "text")
def before(text: str, marker: str) -> str | None:
    return _around(text, marker)[0].strip() or None


@builtin("after", "text", "text")
def after(text: str, marker: str) -> str | None:
    return _around(text, marker)[1].strip() or None


def _around(text: str, marker: str) -> tuple[str, str]:
    text, marker = fold(text), fold(marker)
    offset = text.find(marker)
    return (text[:offset], text[offset + len(marker) :]) if marker and offset >= 0 else ("", "")


@builtin("word", "text", "number")
def word(text: str, position: float) -> str | None:
    words, index = text.split(), whole(position)
    return words[index - (index > 0)] if index and abs(index) <= len(words) else None


@builtin("word_count", "text")
def word_count(text: str) -> int:
    return len(text.split())


@builtin("initials", "text")
def initials(text: str) -> str | None:
    """Of the capitalized words if there are any, so that "of" and "and" are left out."""
    letters = [found.group()[0] for found in _WORD.finditer(fold(text))]
    return "".join([each for each in letters if each.isupper()] or letters).upper() or None


@builtin("pad", "text", "number", "text", optional=1)
def pad(text: str, width: float, filler: str = "0") -> str | None:
    size = whole(width)
    return text.rjust(size, filler) if size is not None and 0 <= size <= _WIDEST_PADDING and len(filler) == 1 else None


@builtin("starts_with", "text", "text")
def starts_with(text: str, part: str) -> bool:
    return fold(text).startswith(fold(part))


@builtin("ends_with", "text", "text")
def ends_with(text: str, part: str) -> bool:
    return fold(text).endswith(fold(part))


@builtin("includes", "text", "text")
def includes(text: str, part: str) -> bool:
    return fold(part) in fold(text)


@builtin("matches", "text", "regex")
def matches(text: str, regex: Regex) -> bool:
    return regex.fits(fold(text))


@builtin("find", "text", "regex")
def find(text: str, regex: Regex) -> str | None:
    text = fold(text)
    start, end = regex.search(text, 0)
    return text[start:end] or None


@builtin("first", "any", variadic=True, takes_absent=True)
def first(*values: object) -> object:
    """What it means. The engine does this itself, so as to stop working out arguments at the first that is there."""
    return next((value for value in values if value is not None), None)


@builtin("base_verb", "text")
def base_verb(text: str) -> str:
    """For a word that the tagger took for an adjective or a noun, whose `lemma` is therefore not the verb's."""
    from ruledsl.text.english import english

    model, key = english(), fold(text).lower()
    tags = ["VBG"] if key.endswith("ing") else ["VBZ"] if key.endswith("s") else ["VBN", "VBD"]
    lemmas = [model.lemma_of(key, key, model.tags.index(tag)) for tag in tags]
    return next((lemma for lemma in lemmas if lemma != key), key)
