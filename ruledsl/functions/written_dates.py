"""Reads a date from English text. Whatever could be read in two ways gives None.

The whole text must be the date: rules find dates, and this gives their values. General-purpose parsers will not do,
because they fill gaps from the clock and settle 01/02/2024 by a default.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ruledsl.functions.number_words import cardinal, ordinal
from ruledsl.functions.periods import DAY, MONTH, UNITS, YEAR, Period, period
from ruledsl.functions.registry import whole
from ruledsl.text.folding import join_key

ORDERS = ("DMY", "MDY", "YMD")
LEANINGS = ("past", "future")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

LONGEST_DATE = 120
MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {form: n for n, name in enumerate(MONTH_NAMES.split(), 1) for form in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = {form: n for n, name in enumerate(WEEKDAYS) for form in (name, name[:3])}
_WEEKDAYS |= {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
_NAMED_DAYS = {
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    **{"yesterday": -1, "last night": -1, "day before yesterday": -2, "tomorrow": 1, "day after tomorrow": 2},
}
STEPS = {"last": -1, "previous": -1, "this past": -1, "this": 0, "next": 1, "coming": 1, "this coming": 1}
_STEP = "|".join(sorted(STEPS, key=len, reverse=True))
_MONTH = "|".join(_MONTHS)
_UNIT = "|".join(UNITS)
_TIME = (
    r"(?:(?<=\d)t|,? at |,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t))?(?: ?[+-]\d\d(?::?\d\d)?)?$"
)


class Setting(NamedTuple):
    """What the author says about the text's surroundings."""

    reference: Period | None = None  # a day
    order: str | None = None
    leaning: str | None = None


def month_number(text: str) -> int | None:
    return _MONTHS.get(join_key(text).removesuffix("."))


def read_date(text: str, setting: Setting | None = None) -> Period | None:
    return _read(text, setting or Setting()) if len(text) <= LONGEST_DATE else None


@lru_cache(maxsize=4096)
def _read(text: str, setting: Setting) -> Period | None:
    text = re.sub(_TIME, "", join_key(text))
    text = re.sub(r"^(?:on )?(?:the )?", "", text).rstrip(".,")
    if setting.reference and (relative := _relative(text, setting.reference, setting.leaning)):
        return relative
    weekday = re.match(rf"({'|'.join(_WEEKDAYS)})\b\.?,? (?:the )?", text)
    text = text[weekday.end() :] if weekday else text
    readings = set(_in_figures(text, setting) if re.fullmatch(r"[\d ./-]+", text) else _with_month_name(text, setting))
    dates = [each for each in readings if each]
    if weekday:
        dates = [each for each in dates if each.precision == DAY and each.first_day.weekday() == _WEEKDAYS[weekday[1]]]
    return dates[0] if len(dates) == 1 else None


def _in_figures(text: str, setting: Setting) -> Iterable[Period | None]:
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return [period(*map(int, compact.groups()))] if setting.order in (None, "YMD") else []
    parts = re.split(r" ?[./-] ?| ", text)
    sizes = "".join(["y" if len(part) == 4 else "n" if len(part) in (1, 2) else "?" for part in parts])
    if sizes in ("y", "yn", "ynn"):
        return [period(*map(int, parts))]
    if sizes == "ny":
        return [period(int(parts[1]), int(parts[0]))]
    orders = [setting.order] if setting.order else ORDERS
    if sizes == "nn":  # as likely a fraction, a score or a month and year, unless the author says otherwise
        orders = [setting.order.replace("Y", "")] if setting.order else []
    elif sizes not in ("nny", "nnn"):
        return []
    fields = [dict(zip(order, parts, strict=True)) for order in orders]
    return [completed(each.get("Y"), int(each["M"]), int(each["D"]), setting) for each in fields]


def _with_month_name(text: str, setting: Setting) -> Iterable[Period | None]:
    found = re.fullmatch(rf"(.*?)(?<![a-z])({_MONTH})(?![a-z])(.*)", text)
    if found is None:
        return []
    month = _MONTHS[found[2]]
    before = re.sub(r"(?: day)? of$", "", found[1].strip(" ./-,")).removeprefix("this ")
    after = re.sub(r"^(?:the|of) ", "", found[3].strip(" ./-,"))
    if re.fullmatch(r"\d{4}", before):
        day_text, year = after, before
    elif before:
        day_text, year = before, after
    elif dated := re.fullmatch(r"(?:(.+?)[ ,/-]+)?(\d{4}|'\d\d)|(\d\d? ?[a-z]{0,2})[ ,/-]+(\d\d)", after):
        day_text, year = dated[1] or dated[3] or "", dated[2] or dated[4]
    else:
        day_text, year = after, ""
    day = _day_number(day_text) if day_text else None
    if (day_text and day is None) or not re.fullmatch(r"\d{4}|'?\d\d|", year):
        return []
    if setting.order == "YMD" and re.fullmatch(r"\d\d", before) and re.fullmatch(r"\d\d", after):
        day, year = int(after), before
    return [completed(year.lstrip("'") or None, month, day, setting)]


def _day_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\d\d?", text) else ordinal(text)


def completed(year: str | None, month: int, day: int | None, setting: Setting) -> Period | None:
    """The reference supplies a missing year or century."""
    if year is not None and len(year) == 4:
        return period(int(year), month, day)
    if setting.reference is None or (year is not None and len(year) != 2):
        return None
    now = setting.reference.first_day.year
    step, middle = (1, now) if year is None else (100, now // 100 * 100 + int(year))
    candidates = [period(middle + step * offset, month, day) for offset in (-1, 0, 1)]
    return _nearest(candidates, setting.reference, setting.leaning)


def _nearest(candidates: Iterable[Period | None], reference: Period, leaning: str | None) -> Period | None:
    """On a tie, the earlier."""
    distances = [((c.first_day - reference.widened(c.precision).first_day).days, c) for c in candidates if c]
    sign = {"past": -1, "future": 1}.get(leaning or "", 0)
    allowed = [(abs(days), candidate) for days, candidate in distances if days * sign >= 0]
    return min(allowed)[1] if allowed else None


def _relative(text: str, today: Period, leaning: str | None) -> Period | None:
    text = re.sub(r"(?<=day|row) (?:morning|afternoon|evening|night)$", "", text)
    if text in _NAMED_DAYS:
        return today.shifted(_NAMED_DAYS[text], "day")
    if counted := re.fullmatch(rf"in (.+) ({_UNIT})s?(?:'s? time)?|(.+) ({_UNIT})s? (ago|from now|from today)", text):
        size = cardinal(re.sub(r"^a$", "one", counted[1] or counted[3]))
        count = None if size is None else whole(size)
        if count is None or count < 0:
            return None
        return _moved(today, -count if counted[5] == "ago" else count, counted[2] or counted[4])
    found = re.fullmatch(rf"(?:({_STEP}) )?([a-z]+)", text)
    if found is None:
        return None
    step, name = STEPS.get(found[1]), found[2]
    if name in ("month", "year"):
        return None if step is None else _moved(today, step, name)
    if name in _WEEKDAYS:
        ahead = _WEEKDAYS[name] - today.first_day.weekday()
        candidates = [today.shifted(ahead + 7 * weeks, "day") for weeks in (-1, 0, 1)]
    elif name in _MONTHS:
        candidates = [period(today.first_day.year + years, _MONTHS[name]) for years in (-1, 0, 1)]
    else:
        return None
    if step == 0:
        return candidates[1]
    if step is None:
        # Any weekday is within three days, so nearness says nothing about which one is meant.
        return _nearest(candidates, today, leaning) if leaning or name in _MONTHS else None
    others = [each for each in candidates if each and each != today.widened(each.precision)]
    return _nearest(others, today, "past" if step < 0 else "future")


def _moved(today: Period, count: int, unit: str) -> Period | None:
    """Two months ago is a month, not a day."""
    return today.widened({"month": MONTH, "quarter": MONTH, "year": YEAR}.get(unit, DAY)).shifted(count, unit)
