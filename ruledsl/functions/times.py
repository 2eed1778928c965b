"""Times of day, as 24-hour ISO text: 19:15 or 19:15:30."""

import re

from ruledsl.functions.number_words import cardinal
from ruledsl.functions.registry import builtin, whole
from ruledsl.text.folding import join_key

_LONGEST_TIME = 80
_DAY = 24 * 60
_NAMED = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}
_HALF = re.compile(r"(?<![a-z])(?:([ap]) ?\.? ?m ?\.?|(?:in the |at )?(morning|afternoon|evening|night|tonight))$")
_FIGURES = re.compile(r"(\d\d?)(?: ?[:.h]? ?(\d\d)(?: ?: ?(\d\d))?)?")
_OFFSET = re.compile(r"(?:a )?(.+?)(?: minutes?)? (past|after|to|before) (.+)")


@builtin("clock_time", "text", "text", optional=1, takes_absent=True)
def clock_time(text: str | None, half: str | None = None) -> str | None:
    """`half` is "pm", "evening" or the like, for a text that names no half of the day itself."""
    if text is None or len(text) > _LONGEST_TIME:
        return None
    text = re.sub(r"(?:12(?::00)? ?)?(noon|midday|midnight)$", lambda name: _NAMED[name[1]], join_key(text))
    said = _HALF.search(text)
    text = re.sub(r" ?(?:o' ?clock|hours|hrs)$", "", text[: said.start() if said else None].strip())
    said = said or _HALF.search(join_key(half or ""))
    offset: int | None = 0
    if relative := _OFFSET.fullmatch(text):
        size = {"half": 30, "quarter": 15}.get(relative[1]) or _count(relative[1])
        offset = None if size is None or size > 59 else size if relative[2] in ("past", "after") else -size
        text = relative[3]
    hour, minute, second = _parts(text)
    if offset is None or hour is None or minute is None or minute > 59 or hour * 60 + minute > _DAY or second > "59":
        return None
    if said and 1 <= hour <= 12:
        hour = hour % 12 + (12 if _is_after_noon(said[1] or said[2], hour % 12) else 0)
    elif said and said[1] and (said[1] == "p") != (hour > 12):
        return None
    minutes = (hour * 60 + minute + offset) % _DAY
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{second}" if second else "")


@builtin("clock_start", "text", "text")
def clock_start(start: str, end: str) -> str | None:
    """The 11 of "11 to 1 pm" is in the morning: of its two readings, the later one before the end."""
    last = clock_time(end)
    readings = {time for half in ("am", "pm") if (time := clock_time(start, half))}
    if last is None or not readings:
        return None
    return max([time for time in readings if time < last] or readings)


def _is_after_noon(half: str, hour: int) -> bool:
    return hour >= 6 if half in ("night", "tonight") else half not in ("a", "morning")


def _parts(text: str) -> tuple[int | None, int | None, str]:
    if figures := _FIGURES.fullmatch(text):
        return int(figures[1]), int(figures[2] or 0), figures[3] or ""
    hour, _, minute = text.replace("-", " ").partition(" ")
    return _count(hour), _count(minute) if minute else 0, ""


def _count(text: str) -> int | None:
    size = cardinal(text)
    return None if size is None or size < 0 else whole(size)
