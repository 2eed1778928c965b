"""A date as rules know it: a day, a month or a year, written as ISO text."""

from __future__ import annotations

import datetime
from typing import NamedTuple

# Each unit as a number of days and of months.
UNITS = {"day": (1, 0), "week": (7, 0), "fortnight": (14, 0), "month": (0, 1), "quarter": (0, 3), "year": (0, 12)}
DAY, MONTH, YEAR = 10, 7, 4  # each precision is the length of its ISO text

_FIRST_YEAR = 1000  # so that a year of two digits is never taken at its word


class Period(NamedTuple):
    first_day: datetime.date
    precision: int

    def __str__(self) -> str:
        return self.first_day.isoformat()[: self.precision]

    def widened(self, precision: int) -> Period:
        """The month or year that holds it."""
        if precision >= self.precision:
            return self
        return Period(self.first_day.replace(month=1 if precision == YEAR else self.first_day.month, day=1), precision)

    def shifted(self, count: int, unit: str) -> Period | None:
        """None for a step finer than the period, such as a day after a month."""
        from dateutil.relativedelta import relativedelta

        days, months = (count * size for size in UNITS[unit])
        if (days and self.precision != DAY) or (months % 12 and self.precision == YEAR):
            return None
        try:
            day = self.first_day + relativedelta(days=days, months=months)
        except (ValueError, OverflowError):
            return None
        return Period(day, self.precision) if day.year >= _FIRST_YEAR else None


def period(year: int, month: int | None = None, day: int | None = None) -> Period | None:
    """None unless the calendar has it."""
    try:
        first_day = datetime.date(year, 1 if month is None else month, 1 if day is None else day)
    except (ValueError, OverflowError):
        return None
    return Period(first_day, YEAR if month is None else MONTH if day is None else DAY) if year >= _FIRST_YEAR else None
