"""What the test blocks of std.values and std.contact cannot say: absent values, settings and properties."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ruledsl
from ruledsl.functions.date_values import date_value, month_day

DAYS = st.dates(datetime.date(1900, 1, 1), datetime.date(2049, 12, 31))


@pytest.fixture(scope="module")
def rules():
    return ruledsl.compile("use std.values\nuse std.contact")


def found(rules, text, **metadata):
    annotations = rules.extract(text, metadata=metadata).annotations
    return [(each.type, each.text, each.features.get("value")) for each in annotations]


@pytest.mark.parametrize("date", ["Tuesday", "30 December", "01/02/2024"])
def test_no_value_is_invented(rules, date):
    assert found(rules, f"It ended {date}.") == [("Date", date, None)]


@pytest.mark.parametrize("date", ["yesterday", "last week", "three days ago"])
def test_a_relative_date_is_a_date_once_it_is_resolved(rules, date):
    assert found(rules, f"It ended {date}.") == [("RelativeDate", date, None)]
    [(kind, text, value)] = found(rules, f"It ended {date}.", date="2024-03-06")
    assert (kind, text, value[:4]) == ("Date", date, "2024")


@pytest.mark.parametrize(("order", "value"), [("DMY", "2024-02-01"), ("MDY", "2024-01-02")])
def test_the_order_of_figures_is_a_setting(order, value):
    rules = ruledsl.compile(f'use std.values\nextend @DefaultDateOrder {{ "{order}" }}')
    [date] = rules.extract("Due 01/02/2024.").annotations
    assert date.features == {"value": value, "order": order, "order_from": "setting"}


@given(DAYS, st.sampled_from(["%B %d, %Y", "%d %b %Y", "%A, %d %B %Y", "%Y-%m-%d", "%d-%b-%Y"]), st.booleans())
def test_a_formatted_date_is_read_back(rules, day, form, in_capitals):
    written = day.strftime(form).upper() if in_capitals else day.strftime(form)
    assert found(rules, f"Due {written}.") == [("Date", written, day.isoformat())]


@given(st.times(), st.sampled_from(["%I:%M %p", "%H:%M"]))
def test_a_formatted_time_is_read_back(rules, time, form):
    written = time.strftime(form)
    assert found(rules, f"Come at {written} sharp.") == [("Time", written, time.strftime("%H:%M"))]


@given(DAYS, st.integers(1, 7), st.sampled_from([("ended", -1), ("will end", 1)]))
def test_a_weekday_follows_the_tense(rules, today, days, tense):
    verb, direction = tense
    day = today + datetime.timedelta(days % 7 * direction)
    assert found(rules, f"It {verb} on {day:%A}.", date=today.isoformat()) == [("Date", f"{day:%A}", day.isoformat())]


@pytest.mark.parametrize("unit", ["a.", "a@", "http://a/(", "www.", "+1 ", "tel 1 ", "1-", "one ", "May "])
def test_a_long_repeat_hides_nothing(rules, unit):
    assert ("Email", "ana@example.org", "ana@example.org") in found(rules, unit * 2000 + " or ana@example.org")


AMOUNTS = "In 1987 the twenty-second lot of 2000 tonnes made about $2.5 million, or 5-10 pct more, in 14 sales."


def test_a_part_finds_its_own_types_as_the_whole_does(rules):
    part = ruledsl.compile("use std.values.money use std.values.percentages")
    assert found(part, AMOUNTS) == [each for each in found(rules, AMOUNTS) if each[0] in ("Money", "Percent")] != []


@pytest.mark.parametrize("part", ["money", "percentages", "amount_context"])
def test_using_a_part_first_does_not_change_the_whole(rules, part):
    assert found(ruledsl.compile(f"use std.values.{part} use std.values"), AMOUNTS) == found(rules, AMOUNTS)


@given(DAYS, st.none() | DAYS, st.sampled_from(["%B %d", "%d %b", "%b. %d"]), st.sampled_from([None, "past", "future"]))
def test_a_plain_month_and_day_is_read_as_any_other_date_is(day, today, form, leaning):
    written, reference = day.strftime(form), today and today.isoformat()
    for function in (date_value, month_day):
        assert function(written, reference, leaning) == function(f"the {written}", reference, leaning)
