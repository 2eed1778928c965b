"""The value of any English expression of a date, also of a week, quarter, season, decade or century.

`resolve_date` gives only days, months and years, which compare and add as dates. These go further, for rules that
must give every date in a text a value.
"""

import re
from functools import lru_cache

from ruledsl.functions.dates import OPTIONS, resolve_date, setting_of
from ruledsl.functions.number_words import cardinal, ordinal
from ruledsl.functions.periods import Period, period
from ruledsl.functions.registry import builtin
from ruledsl.functions.written_dates import LONGEST_DATE, STEPS, WEEKDAYS, Setting, completed, month_number, read_date
from ruledsl.text.folding import join_key

_STEP = "|".join(STEPS)
_YEAR = r"(?P<year>\d{4}|'?\d\d|(?:last|this|next) year)"
_OF_YEAR = rf"(?:[ ,-]*(?:of |in )?(?:the year )?{_YEAR})"
_SEASONS = {"spring": ("SP", 3), "summer": ("SU", 6), "autumn": ("FA", 9), "fall": ("FA", 9), "winter": ("WI", 12)}
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_SEASON = re.compile(rf"(?:(?P<step>{_STEP}) )?(?P<name>{'|'.join(_SEASONS)}){_OF_YEAR}?")
_PART_OF_YEAR = (
    re.compile(rf"(?P<number>\w+)[ -](?P<unit>q|h)(?:uarter|tr|alf){_OF_YEAR}"),
    re.compile(rf"{_YEAR} (?P<number>\w+)[ -](?P<unit>q|h)(?:uarter|tr|alf)"),
    re.compile(rf"(?P<unit>[qh])(?P<number>\d){_OF_YEAR}"),
    re.compile(rf"(?P<number>\d)(?P<unit>[qh]){_OF_YEAR}"),
    re.compile(rf"{_YEAR}[ -]?(?P<unit>[qh])(?P<number>\d)"),
)
_MONTH_AND_DAY = re.compile(r"([A-Za-z]+\.?)\s+([0-9][0-9]?)|([0-9][0-9]?)\s+([A-Za-z]+)")
# With no reference, a year of two digits lies within fifty years of this day.
_CENTURY_PIVOT = period(2000, 1, 1)
# "He called a vote on 19 March", written on the 16th, is not about the year before.
_NEAR_DAYS = 21
# Years that begin on different weekdays, with and without a leap day.
_TRIAL_YEARS = (2001, 2004, 2006)


@builtin("date_value", "text", "text", "text", optional=1, variadic=True, takes_absent=True, options={2: OPTIONS})
def date_value(text: str | None, reference: str | None, *options: str | None) -> str | None:
    if text is None or len(text) > LONGEST_DATE or len(reference or "") > LONGEST_DATE:
        return None
    return _value(text, reference, options)


@builtin("month_day", "text", "text", "text", optional=1, variadic=True, takes_absent=True, options={2: OPTIONS})
def month_day(text: str | None, reference: str | None, *options: str | None) -> str | None:
    """The month and day, as 04-03, if they are the same whatever year the text or the reference lacks."""
    if text is None or len(text) > LONGEST_DATE or len(reference or "") > LONGEST_DATE:
        return None
    return _month_day(text, reference, options)


@lru_cache(maxsize=8192)
def _month_day(text: str, reference: str | None, options: tuple[str | None, ...]) -> str | None:
    plain = _month_and_day(text) if reference is None and setting_of(None, options) else None
    if plain and (day := period(_TRIAL_YEARS[0], *plain)):
        return str(day)[5:]
    values = {_value(text, reference, options)}
    if None in values:
        days = [reference] * 3 if reference else ["1 March", "9 July", "20 November"]
        trials = [resolve_date(day, f"{year}-07-01") for day, year in zip(days, _TRIAL_YEARS, strict=True)]
        values = {_value(text, trial, options) for trial in trials}
    endings = {value[5:] if value and re.fullmatch(r"\d+-\d+-\d+", value) else None for value in values}
    return endings.pop() if len(endings) == 1 else None


@lru_cache(maxsize=8192)
def _value(text: str, reference: str | None, options: tuple[str | None, ...]) -> str | None:
    setting = setting_of(reference, options)
    if setting is None:
        return None
    if plain := _month_and_day(text):
        return str(found) if (found := _day_near(plain, setting)) else None
    text = re.sub(r" (?=[.,])|(?<=') (?=\d)|(?<=\d) (?='?s$)", "", join_key(text)).removeprefix("the ")
    for reader in (_week_or_quarter, _part_of_year, _season, _decade, _century):
        if value := reader(text, setting):
            return value
    if named := re.fullmatch(r"(.+?),? (?:of )?((?:last|this|next) year)", text):
        year = _year(named[2], setting)
        text = f"{named[1]} {year}" if year else ""
    text = re.sub(r"^last evening$|^overnight$", "last night", text)
    text = re.sub(r"^(\w+) (last|next)$", r"\2 \1", text)
    if setting.reference and text == WEEKDAYS[setting.reference.first_day.weekday()]:
        return str(setting.reference)  # whatever the tense
    found = _calendar_date(text, setting)
    return str(found) if found else None


def _month_and_day(text: str) -> tuple[int, int] | None:
    """Of "March 5" or "5 March", which are so common that they are spared the search among all the forms."""
    found = _MONTH_AND_DAY.fullmatch(text)
    month = month_number(found[1] or found[4]) if found else None
    return (month, int(found[2] or found[3])) if found and month else None


def _day_near(month_and_day: tuple[int, int], setting: Setting) -> Period | None:
    nearest = completed(None, *month_and_day, setting._replace(leaning=None))
    return nearest if _is_near(nearest, setting) else completed(None, *month_and_day, setting)


def _is_near(day: Period | None, setting: Setting) -> bool:
    return bool(day and setting.reference and abs((day.first_day - setting.reference.first_day).days) <= _NEAR_DAYS)


def _calendar_date(text: str, setting: Setting) -> Period | None:
    if re.fullmatch(r"'?\d\d", text):
        return period(_year(text, setting) or 0)
    if re.search(r"'\d\d$|\w\W+\w+\W+\d\d$", text):  # it has a year, to which the tense of a sentence is no guide
        setting = Setting(setting.reference or _CENTURY_PIVOT, setting.order)
    if setting.order is None and re.fullmatch(r"\d\d?\W+\d\d?\W+\d\d", text):  # hardly ever year first
        readings = {read_date(text, setting._replace(order=order)) for order in ("DMY", "MDY")} - {None}
        return readings.pop() if len(readings) == 1 else None
    if setting.leaning and setting.reference and re.search(r"\d", text):
        nearest = read_date(text, setting._replace(leaning=None))
        if _is_near(nearest, setting):
            return nearest
    return read_date(text, setting)


def _year(text: str, setting: Setting) -> int | None:
    if re.fullmatch(r"'?\d\d", text):
        found = read_date(f"1 jan {text}", Setting(setting.reference or _CENTURY_PIVOT))
    else:
        found = read_date(text, setting)
    return found.first_day.year if found else None


def _week_or_quarter(text: str, setting: Setting) -> str | None:
    found = re.fullmatch(rf"({_STEP}) (week|weekend|quarter)", text)
    if found is None or setting.reference is None:
        return None
    unit = found[2]
    moved = setting.reference.shifted(STEPS[found[1]], unit.removesuffix("end"))
    if moved is None:
        return None
    if unit == "quarter":
        return f"{moved.first_day.year}-Q{(moved.first_day.month + 2) // 3}"
    year, week, _ = moved.first_day.isocalendar()
    return f"{year}-W{week:02}" + ("-WE" if unit == "weekend" else "")


def _part_of_year(text: str, setting: Setting) -> str | None:
    found = next(filter(None, (form.fullmatch(text) for form in _PART_OF_YEAR)), None)
    if found is None:
        return None
    most, written, year = 4 if found["unit"] == "q" else 2, found["number"], _year(found["year"], setting)
    number = most if written in ("last", "final") else ordinal(written) or cardinal(written)
    return f"{year}-{found['unit'].upper()}{number}" if year and number in range(1, most + 1) else None


def _season(text: str, setting: Setting) -> str | None:
    """Northern seasons. A winter has the year in which it begins."""
    found = _SEASON.fullmatch(text)
    if found is None:
        return None
    code, first_month = _SEASONS[found["name"]]
    if found["year"]:
        year = _year(found["year"], setting)
    elif found["step"] and setting.reference:
        today, step = setting.reference.first_day, STEPS[found["step"]]
        year, months_in = divmod(today.year * 12 + today.month - first_month, 12)  # the last one to have begun
        if step > 0 or (step == 0 and months_in >= 3 and (year < today.year or months_in >= 9)):
            year += code != "WI" or step > 0 or months_in >= 6
        elif step < 0 and months_in < 3:
            year -= 1
    else:
        return None
    return f"{year}-{code}" if year else None


def _decade(text: str, setting: Setting) -> str | None:
    if text in _DECADES:
        return f"19{_DECADES.index(text) + 2}X"
    found = re.fullmatch(r"'?(\d\d)?(\d)0'?s", text)
    if found is None:
        return None
    if found[1]:
        return f"{found[1]}XX" if found[2] == "0" and found[1] < "20" else f"{found[1]}{found[2]}X"
    return f"{19 if found[2] >= '2' else 20}{found[2]}X"


def _century(text: str, setting: Setting) -> str | None:
    found = re.fullmatch(r"(.+?)[ -]+century", text)
    number = ordinal(found[1]) if found else None
    return f"{number - 1:02}XX" if number and number <= 100 else None
