"""`box of`, `left of`, `right of`, `above` and `below`, on pages whose characters are each 10 by 10."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ruledsl

BILL = """\
Item      Count   Price
Rope      2       14.50
Shackle           3.25
     Total        17.75
\fCarried   17.75
"""


def runs_of(text):
    """Each stretch without two spaces in it is a run, which lies where it does in a fixed-width font."""
    runs = []
    for found in re.finditer(r"\S+( \S+)*", text):
        before = text[: found.start()]
        row, column = before.rpartition("\f")[2].count("\n"), len(re.split("[\n\f]", before)[-1])
        box = {"left": 10 * column, "top": 12 * row, "right": 10 * (column + len(found[0])), "bottom": 12 * row + 10}
        runs.append(("Run", *found.span(), {**box, "page": before.count("\f") + 1, "size": 10, "bold": row == 0}))
    return runs


def rules_for(pattern, expression):
    return ruledsl.compile(
        f"use std.layout\nphase p each within document {{ rule r: x:{pattern} -> got(x, {expression}) }}"
    )


@pytest.mark.parametrize(
    ("pattern", "expression", "expected"),
    [
        ('"Total"', "Number right of x", ["17.75"]),
        ('"Rope"', "Number right of x", ["2"]),
        ('"Shackle"', "Run right of x", ["3.25"]),
        ('"14.50"', "Run left of x", ["2"]),
        ('"14.50"', "Word left of x", ["Rope"]),
        ('"Price"', "Number below x", ["14.50"]),
        ('"Count"', "Number below x", ["2"]),
        ('"3.25"', "Word above x", ["Price"]),
        ('"Price"', "Run right of x", []),
        ('"Carried"', "Run above x", []),
        ('"Total"', "Run below x", []),
        ('"Price"', "Number below (Number below x)", ["3.25"]),
        ('"Total"', "(box of x).left", [50]),
        ('"Total"', "(box of x).top + (box of x).height", [46]),
        ('"Carried"', "(box of x).page", [2]),
        ('"Item"', "(box of x).bold", [True]),
        ('("2" "14.50")', "(box of x).width", [130]),
        ('("Total" Number "Carried")', "(box of x).bottom", [46]),
        ('("Rope" Token Token)', "Number within x", ["2"]),
    ],
)
def test_what_lies_where(pattern, expression, expected):
    facts = rules_for(pattern, expression).extract(BILL, annotations=runs_of(BILL)).facts
    assert [fact.args[1] for fact in facts] == expected


def test_a_word_takes_its_share_of_a_run():
    text = "Sum due now"
    assert rules_for('"due"', "(box of x).left").extract(text, annotations=runs_of(text)).facts[0].args[1] == 40


def test_a_document_without_layout_has_no_boxes():
    assert rules_for("Word", "first(Number right of x, (box of x).page)").extract(BILL).facts == []


STEPS = {"left of": (0, -1), "right of": (0, 1), "above": (-1, 0), "below": (1, 0)}
GRID_RULES = {direction: rules_for("Number", f"Number {direction} x") for direction in STEPS}


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))), st.sampled_from(list(STEPS)))
def test_on_a_grid_the_neighbour_is_the_next_filled_cell(cells, direction):
    text = "\n".join("".join(f"1{r}{c}  " if (r, c) in cells else " " * 5 for c in range(6)) for r in range(6))
    down, across = STEPS[direction]
    expected = {}
    for r, c in cells:
        if further := [cell for n in range(1, 6) if (cell := (r + n * down, c + n * across)) in cells]:
            expected[f"1{r}{c}"] = "1{}{}".format(*further[0])
    assert dict(fact.args for fact in GRID_RULES[direction].extract(text, annotations=runs_of(text)).facts) == expected


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("phase p { rule r: x:Word where Number below x -> A }", "missing-layout"),
        ("use std.layout\nphase p { rule r: x:Word where Amount below x -> A }", "unknown-type"),
        ("use std.layout\nphase p { rule r: x:Word where 3 below x -> A }", "wrong-kind"),
    ],
)
def test_faults(source, code):
    with pytest.raises(ruledsl.CompileError) as caught:
        ruledsl.compile(source)
    assert [each.code for each in caught.value.diagnostics] == [code]


def test_a_misspelt_side_is_a_warning():
    [warning] = rules_for("Word", "(box of x).botom").warnings
    assert (warning.code, warning.replacement) == ("unknown-feature", "bottom")


def test_the_new_words_are_still_names():
    source = """
    define layout = "a"
    define Start = layout
    phase p { rule r: above:Start left:Word box:Word below:Word where above != left -> box(box, below), Seen on left }
    """
    assert ruledsl.compile(source).extract("a b c d").facts[0].args == ["c", "d"]
