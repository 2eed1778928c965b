"""Functions of dates. A date is ISO text, which sorts and compares as dates do: 2024-03-05, 2024-03 or 2024."""

import re
from functools import lru_cache

from ruledsl.functions.periods import DAY, MONTH, UNITS, YEAR, Period, period
from ruledsl.functions.registry import builtin, whole
from ruledsl.functions.written_dates import LEANINGS, MONTH_NAMES, ORDERS, WEEKDAYS, Setting, month_number, read_date
from ruledsl.text.folding import number_value

OPTIONS = (*ORDERS, *LEANINGS)
_UNIT_NAMES = {form: unit for unit in UNITS for form in (unit + "s", unit)}


@builtin("date", "number", "text", "number", optional=2)
def date(year: float, month: str | None = None, day: float | None = None) -> str | None:
    given = [year]
    if month is not None:
        given.append(month_number(month) or number_value(month.strip()) or 0)
    parts = [whole(part) or 0 for part in (given if day is None else [*given, day])]
    return _iso(period(*parts))


@builtin("parse_date", "text", "text", optional=1, takes_absent=True, options={1: ORDERS})
def parse_date(text: str | None, order: str | None = None) -> str | None:
    return resolve_date(text, None, order)


@builtin("resolve_date", "text", "text", "text", optional=1, variadic=True, takes_absent=True, options={2: OPTIONS})
def resolve_date(text: str | None, reference: str | None, *options: str | None) -> str | None:
    """A complete date needs no reference, so one that is absent spoils only the others."""
    setting = setting_of(reference, options)
    return None if text is None or setting is None else _iso(read_date(text, setting))


@lru_cache(maxsize=1024)
def setting_of(reference: str | None, options: tuple[str | None, ...]) -> Setting | None:
    """None if the options are unknown or contradict each other."""
    orders = {each for each in options if each in ORDERS}
    leanings = {each for each in options if each in LEANINGS}
    if len(orders) > 1 or len(leanings) > 1 or set(options) - orders - leanings - {None}:
        return None
    order, leaning = next(iter(orders), None), next(iter(leanings), None)
    today = None if reference is None else _as_precise_as(DAY, read_date(reference, Setting(order=order)))
    return Setting(today, order, leaning)


@builtin("date_add", "text", "number", "text", options={2: _UNIT_NAMES})
def date_add(text: str, amount: float, unit: str) -> str | None:
    start, count, name = read_date(text), whole(amount), _UNIT_NAMES.get(unit.lower())
    return _iso(start.shifted(count, name)) if start and name and count is not None else None


@builtin("date_diff", "text", "text", "text", options={2: _UNIT_NAMES})
def date_diff(start_text: str, end_text: str, unit: str) -> int | None:
    """The whole units from the first date to the second."""
    from dateutil.relativedelta import relativedelta

    start, end, name = read_date(start_text), read_date(end_text), _UNIT_NAMES.get(unit.lower())
    if start is None or end is None or name is None:
        return None
    days, months = UNITS[name]
    precision = min(start.precision, end.precision)
    if precision < (DAY if days else MONTH if months < 12 else YEAR):
        return None
    first, last = start.widened(precision).first_day, end.widened(precision).first_day
    if days:
        return int((last - first).days / days)
    between = relativedelta(last, first)
    return int((12 * between.years + between.months) / months)


@builtin("year", "text")
def year(text: str) -> int | None:
    found = read_date(text)
    return found.first_day.year if found else None


@builtin("month", "text")
def month(text: str) -> int | None:
    found = _as_precise_as(MONTH, read_date(text))
    return found.first_day.month if found else month_number(text)


@builtin("day", "text")
def day(text: str) -> int | None:
    found = _as_precise_as(DAY, read_date(text))
    return found.first_day.day if found else None


@builtin("weekday", "text")
def weekday(text: str) -> str | None:
    found = _as_precise_as(DAY, read_date(text))
    return WEEKDAYS[found.first_day.weekday()].capitalize() if found else None


@builtin("format_date", "text", "text")
def format_date(text: str, layout: str) -> str | None:
    """Not strftime, whose names follow the locale and whose codes differ between systems."""
    found = read_date(text)
    if found is None:
        return None
    parts = _written_parts(found)
    try:
        return re.sub("%-?.?", lambda code: parts[code[0]], layout)
    except KeyError:
        return None


def _written_parts(found: Period) -> dict[str, str]:
    first = found.first_day
    parts = {"%%": "%", "%Y": f"{first.year:04}", "%y": f"{first.year % 100:02}"}
    if found.precision >= MONTH:
        name = MONTH_NAMES.split()[first.month - 1].capitalize()
        parts |= {"%m": f"{first.month:02}", "%-m": str(first.month), "%B": name, "%b": name[:3]}
    if found.precision >= DAY:
        name = WEEKDAYS[first.weekday()].capitalize()
        parts |= {"%d": f"{first.day:02}", "%-d": str(first.day), "%A": name, "%a": name[:3]}
    return parts


def _as_precise_as(precision: int, found: Period | None) -> Period | None:
    return found if found and found.precision >= precision else None


def _iso(found: Period | None) -> str | None:
    return str(found) if found else None
