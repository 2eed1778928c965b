import datetime
import json
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.functions import BUILTINS, dates, number_words, numbers, strings

ROOT = Path(__file__).parent.parent
LINES = (ROOT / "tests/cases/functions.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" => ") for line in LINES if line and not line.startswith("#")]
DOCUMENTED = re.findall(r"`(\w+\([^`]*\))` is (?:`(.*?)`|absent)", (ROOT / "docs/functions.md").read_text("utf-8"))


def values_of(expressions):
    features = ", ".join(f"f{n} = {expression}" for n, expression in enumerate(expressions))
    rules = ruledsl.compile(f"phase p {{ rule r: Word -> A{{{features}}} }}")
    [found] = rules.extract("x", metadata={"date": "2024-01-05"}).annotations
    return [found.features.get(f"f{n}") for n in range(len(expressions))]


@pytest.mark.parametrize("cases", [CASES, DOCUMENTED], ids=["cases", "manual"])
def test_values(cases):
    assert len(cases) > 40
    actual = values_of([expression for expression, _ in cases])
    wrong = [
        (expression, value)
        for (expression, expected), value in zip(cases, actual, strict=True)
        if json.dumps(value, ensure_ascii=False) != (expected or "null")
    ]
    assert wrong == []


def test_every_function_has_a_case_and_is_in_the_manual():
    assert set(BUILTINS) == {expression.partition("(")[0] for expression, _ in CASES}
    manual = (ROOT / "docs/functions.md").read_text(encoding="utf-8")
    assert [name for name in BUILTINS if not re.search(rf"`{name}[(`]", manual)] == []


# Pieces of real arguments reach far more branches than random characters do.
PIECES = sorted({piece for line in LINES for piece in re.findall(r"\w+|[^\w\"]", "".join(line.split('"')[1::2]))})
SAMPLES = sorted({text for line in LINES for text in line.split('"')[1::2]})
ODD = ["\ud800", "\0", "²", "٣", "İ", "ſ", "\u200b", "9" * 299, "9" * 5000, "9999-12-31", "1000-01-01", "0000"]
TEXTS = st.one_of(
    st.text(max_size=8),
    st.sampled_from(SAMPLES + ODD),
    st.tuples(st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES + ODD), max_size=5)).map(
        lambda drawn: drawn[0].join(drawn[1])
    ),
    st.tuples(st.sampled_from(SAMPLES), st.integers(0, 12), st.integers(0, 3), st.sampled_from(PIECES + ODD)).map(
        lambda drawn: drawn[0][: drawn[1]] + drawn[3] + drawn[0][drawn[1] + drawn[2] :]
    ),
)
NUMBERS = st.one_of(
    st.integers(-40, 40), st.integers(-(10**299), 10**299), st.floats(allow_nan=False, allow_infinity=False)
)
KINDS = {"text": TEXTS, "any": TEXTS, "number": NUMBERS, "regex": st.just(TimedRegex(r"\d*", "a test", 5.0))}


@pytest.mark.parametrize("name", BUILTINS)
@settings(max_examples=max(15, settings().max_examples // 7))
@given(data=st.data())
def test_odd_arguments_give_a_small_value_or_none(name, data):
    builtin = BUILTINS[name]
    arguments = []
    for index in range(data.draw(st.integers(builtin.least, len(builtin.kinds) + builtin.is_variadic))):
        choices = [KINDS[builtin.kind_of(index)], *[st.none()] * builtin.takes_absent]
        options = list(builtin.options_of(index))
        arguments.append(data.draw(st.one_of(*[st.sampled_from(options)] * bool(options), *choices)))
    value = builtin.function(*arguments)
    assert value is None or (len(value) <= strings.LONGEST_TEXT if isinstance(value, str) else math.isfinite(value))


def test_text_cannot_be_multiplied_without_bound():
    long = "a" * 100_000
    assert strings.replace(long, "a", long) is None
    assert strings.concat(*[long] * 101) is None
    assert strings.join(long, *["a"] * 200) is None


UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"  # noqa: E501
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def spelled(number):
    for name, scale in (
        ("trillion", 10**12),
        ("billion", 10**9),
        ("million", 10**6),
        ("thousand", 1000),
        ("hundred", 100),
    ):
        if number >= scale:
            rest = number % scale
            return f"{spelled(number // scale)} {name}" + f"{' and' * (rest < 100)} {spelled(rest)}" * bool(rest)
    if number < 20:
        return UNITS.split()[number]
    return TENS.split()[number // 10 - 2] + f"-{spelled(number % 10)}" * bool(number % 10)


@given(st.integers(0, 2000) | st.integers(0, 10**15 - 1))
def test_a_spelled_number_reads_back(number):
    assert number_words.cardinal(spelled(number)) == number


@given(st.integers(-(10**13), 10**13))
def test_an_amount_reads_back_with_either_decimal_mark(cents):
    written = f"{cents / 100:,.2f}"
    assert numbers.number(written) == cents / 100
    assert numbers.number(written.translate(str.maketrans(",.", ".,")), ",") == cents / 100


DAYS = st.dates(datetime.date(1100, 1, 1), datetime.date(9900, 1, 1))


@given(DAYS, st.sampled_from(["%d %B %Y", "%b. %d, %Y", "%A, %d %b %Y", "%Y-%m-%d", "%d-%b-%Y", "%Y%m%d"]))
def test_a_written_date_reads_back(day, form):
    assert dates.parse_date(day.strftime(form)) == day.isoformat()


@given(DAYS, st.sampled_from([("%d/%m/%Y", "DMY"), ("%m/%d/%Y", "MDY")]))
def test_the_order_of_day_and_month_is_never_guessed(day, form):
    written = day.strftime(form[0])
    assert dates.parse_date(written, form[1]) == day.isoformat()
    assert dates.parse_date(written) == (day.isoformat() if day.day > 12 or day.day == day.month else None)


@given(DAYS, st.integers(-180, 180))
def test_a_date_near_the_reference_gets_its_year(reference, distance):
    day = reference + datetime.timedelta(distance)
    assert dates.resolve_date(day.strftime("%d %B"), reference.isoformat()) == day.isoformat()
    assert dates.date_diff(reference.isoformat(), day.isoformat(), "days") == distance


def test_first_passes_a_capture_on_with_its_evidence():
    source = 'template T { s: text }  phase p { rule r: [a:"x"] b:"y" -> T{s = first(a, b)} }'
    assert ruledsl.compile(source).extract("a y").templates[0].slots == {"s": ruledsl.Fill("y", 2, 3)}


def test_a_declaration_hides_a_built_in():
    source = "function valid_iban(text)  phase p { rule r: w:Word where valid_iban(w) -> Account }"
    rules = ruledsl.compile(source, functions={"valid_iban": "mine".__eq__})
    assert [each.text for each in rules.extract("not mine").annotations] == ["mine"]


def test_a_relation_hides_a_built_in():
    rules = ruledsl.compile("phase p { rule r: a:Word b:Number -> date(a, b) }  infer { dated(A) :- date(A, _). }")
    assert [fact.relation for fact in rules.extract("due 5").facts] == ["date", "dated"]


@pytest.mark.parametrize(
    ("call", "code", "help"),
    [
        ('parse_date(w, "dmy")', "unknown-option", 'did you mean `"DMY"`?'),
        ('resolve_date(w, w, "DMY", "soon")', "unknown-option", '`"past"` or `"future"`'),
        ('matches(w, "(")', "bad-regex", "doubled"),
        ('matches(w, "((a{999}){999}){999}")', "bad-regex", "doubled"),
        ("matches(w, w)", "bad-regex", "as a string"),
    ],
)
def test_options_and_regexes_are_checked_when_compiling(call, code, help):
    with pytest.raises(ruledsl.CompileError) as raised:
        ruledsl.compile(f"phase p {{ rule r: w:Word where {call} -> A }}")
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.code == code
    assert help in diagnostic.help


def test_a_slow_regex_fails_the_document():
    source = 'phase p { rule r: w:Word where matches(w, "(a|aa)+") -> A }'
    with pytest.raises(ruledsl.LimitError, match=r"p\.r.*regex_seconds"):
        ruledsl.compile(source, limits={"regex_seconds": 0.05}).extract("a" * 80 + "b")


def test_the_libraries_are_imported_only_when_called():
    script = "import sys, ruledsl; print({'stdnum', 'dateutil', 'text_to_num'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "set()\n"
