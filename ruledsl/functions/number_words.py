"""Numbers written in words.

text2num reads the plain numbers. English goes further here: its text is cut at the words for thousands and above,
so that digits and halves can stand before them, and so that those words must come in a sensible order.
"""

import re
from functools import lru_cache

from ruledsl.functions.numbers import number
from ruledsl.functions.registry import builtin
from ruledsl.text.folding import join_key, number_value, tidy_number

LANGUAGES = ("en", "da", "de", "es", "fr", "it", "nl", "pt")

_LONGEST_PHRASE = 300
_SCALES = (
    {"dozen": 12, "thousand": 10**3}
    | dict.fromkeys(("lakh", "lakhs"), 10**5)
    | dict.fromkeys(("crore", "crores"), 10**7)
    | dict.fromkeys(("million", "mln", "mn"), 10**6)
    | dict.fromkeys(("billion", "bln", "bn"), 10**9)
    | dict.fromkeys(("trillion", "trn", "tn"), 10**12)
)
_SCALE = re.compile(rf"(?<![a-z])({'|'.join(_SCALES)})(?![a-z])")
_PART_NAMES = ("third", "quarter", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_PARTS = {"half": 2, "halves": 2} | {name + end: n for n, name in enumerate(_PART_NAMES, 3) for end in ("", "s")}
_NUMERATOR = "a|an|one|two|three|four|five|six|seven|eight|nine"
_FRACTION = re.compile(rf"(?:(.+) and )?(?:({_NUMERATOR}) )?({'|'.join(_PARTS)})(?: of)?(?: an?)?")


@builtin("cardinal", "text", "text", optional=1, options={1: LANGUAGES})
def cardinal(text: str, language: str = "en") -> float | None:
    if len(text) > _LONGEST_PHRASE or language not in LANGUAGES:
        return None
    return _cardinal(text, language)


@builtin("range_start", "text", "text")
def range_start(start: str, end: str) -> float | None:
    """The 5 of "5 to 10 million" is five million. Absent unless the two make a rising range."""
    low, high = cardinal(start), cardinal(end)
    if low is None or high is None:
        return None
    scales = _SCALE.findall(join_key(end))
    if scales and not _SCALE.search(join_key(start)):
        scaled = low * _SCALES[scales[-1]]
        if scaled < high:
            return scaled
        if low < 1000:  # "from 900 to 1.2 million" may mean 900,000
            return None
    return low if low < high else None


@lru_cache(maxsize=16384)
def _cardinal(text: str, language: str) -> float | None:
    if language == "en" and text[:1].isdecimal():  # most numbers are digits, with at most one scale
        digits, _, scale = text.partition(" ")
        if (size := number_value(digits)) is not None and (not scale or scale in _SCALES) and size < 1e15:
            return tidy_number(float(size * _SCALES[scale])) if scale else size
    text = join_key(text)
    if language != "en":
        return number(_in_digits(text, language), ",")
    sign = re.match(r"minus |negative |- ?", text)
    size = _scaled(re.sub(r"(?<=[a-z])-|-(?=[a-z])|(?<=[a-z]),", " ", text[sign.end() if sign else 0 :]))
    if size is None or size > 1e300:
        return None
    return (tidy_number(size) if isinstance(size, float) else size) * (-1 if sign else 1)


@builtin("ordinal", "text", "text", optional=1, options={1: LANGUAGES})
def ordinal(text: str, language: str = "en") -> int | None:
    if len(text) > _LONGEST_PHRASE or language not in LANGUAGES:
        return None
    text = join_key(text)
    ending = "st|nd|rd|th" if language == "en" else r"\.?[ºª°]|\.|è?re|er|è?me|ste|de|e"
    written = text if text[:1].isdecimal() else _in_digits(text, language)
    found = re.fullmatch(rf"(\d{{1,18}}) ?(?:{ending})", written)
    return int(found[1]) if found else None


def _scaled(text: str) -> float | None:
    *pairs, rest = [part.strip() for part in _SCALE.split(text)]
    terms: list[tuple[float, int]] = []  # each value, and the scale that it counts in
    for written, name in zip(pairs[::2], pairs[1::2], strict=True):
        scale = _SCALES[name]
        count = _small(written.removeprefix("and ") if terms else written) if written else 0 if terms else 1
        if count is None or (not written and terms and terms[-1][1] >= scale):
            return None
        if terms and terms[-1][1] < scale:  # "two thousand five hundred million"
            if terms[0][1] >= scale:
                return None
            count += sum(value for value, _ in terms)
            terms.clear()
        if terms and count * scale >= terms[-1][1]:
            return None
        terms.append((count * scale, scale))
    if not terms:
        return None if rest in ("a", "an") else _small(rest)
    if rest == "and a half":
        last: float | None = terms[-1][1] / 2
    else:
        last = _small(rest.removeprefix("and ")) if rest else 0
    return None if last is None or last >= terms[-1][1] else sum(value for value, _ in terms) + last


def _small(text: str) -> float | None:
    """A number with no word of `_SCALES` in it."""
    if fraction := _FRACTION.fullmatch(text):
        if not fraction[2] and _PARTS[fraction[3]] > 4:  # "fifth" is an ordinal
            return None
        units, above = _plain(fraction[1] or "0"), _plain(fraction[2] or "1")
        return None if units is None or above is None else units + above / _PARTS[fraction[3]]
    return _plain(text)


def _plain(text: str) -> float | None:
    if text in ("a", "an"):
        return 1
    if text.startswith(("-", "+", "(")):
        return None
    if re.search(r"[a-z]", text) is None:
        return number(text)
    if hundreds := re.fullmatch(r"(\d{1,2}) hundred", text):
        return int(hundreds[1]) * 100
    if re.search(r"\d|illion|thousand|hundreds", text):  # "hundreds" is no exact number
        return None
    written = _in_digits(re.sub(r"^point ", "zero point ", re.sub(r"^a (?=hundred)", "one ", text)), "en")
    return number(written)


@lru_cache(maxsize=4096)
def _in_digits(text: str, language: str) -> str:
    """Empty unless the text is one number, and nothing else."""
    from text_to_num import alpha2digit  # type: ignore[import-untyped, import-not-found, unused-ignore]

    written: str = alpha2digit(text, language, 0) if text.isprintable() else ""
    return "" if " " in written else written
