"""The scorer against one that tries every assignment."""

from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import scoring as oracle

import ruledsl
from ruledsl.evaluate import alignment, crowds

MATCHES = st.sampled_from(["exact", "contained", "overlap"])
SPANS = st.lists(
    st.builds(
        lambda kind, start, size, optional: {"type": kind, "start": start, "end": start + size, "optional": optional},
        st.sampled_from("AAB"),
        st.integers(0, 5),
        st.integers(1, 4),
        st.booleans(),
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda span: (span["type"], span["start"], span["end"]),
)
SOMETIMES = st.sampled_from([False, False, True])
FILLS = st.fixed_dictionaries(
    {"any_of": st.lists(st.sampled_from(["x", "y", "z", "x y", "y z"]), min_size=1, max_size=2), "optional": SOMETIMES}
)


def templates_of(kinds, **slots):
    many = {name: st.lists(fills, min_size=1, max_size=2) for name, fills in slots.items()}
    some = st.fixed_dictionaries({}, optional=many).filter(bool)
    return st.fixed_dictionaries({"type": st.sampled_from(kinds), "slots": some, "optional": SOMETIMES})


TEMPLATES = st.lists(
    templates_of("TTU", a=FILLS, b=FILLS, c=templates_of("N", d=FILLS, e=FILLS)), min_size=1, max_size=4
)
# It shows both sides every type and slot, so that the defaults for choosing them play no part.
PRIMER = {"id": 0, "templates": [{"type": kind, "a": "x", "c": {"type": "N", "d": "x"}} for kind in "TU"]}
PRIMER_FILLS = 4


def scores_of(found, gold, part, match):
    sides = [[{"id": 1, "text": "abcdefghij", part: each}] + [PRIMER] * (part == "templates") for each in (found, gold)]
    kinds = sorted({each["type"] for each in (*found, *gold)})
    scores = ruledsl.score(*sides, match=match, types=kinds if part == "annotations" else ())
    assert len(scores.mistakes) == scores.micro.missed + scores.micro.false_hits
    return scores.micro


@given(SPANS, SPANS, MATCHES)
def test_spans_are_matched_maximally(found, gold, match):
    counts = scores_of(found, gold, "annotations", match)
    assert (counts.correct, counts.missed) == oracle.spans(gold, found, match)
    assert counts.found == len(found)


@pytest.mark.slow
@pytest.mark.parametrize(("most_tried", "most_for_rare"), [(900, 100), (0, 0), (0, 2)])
@settings(max_examples=settings().max_examples // 2)
@given(TEMPLATES, TEMPLATES, MATCHES)
def test_templates_are_aligned_optimally(most_tried, most_for_rare, found, gold, match):
    with (
        mock.patch.object(alignment, "_MOST_TRIED", most_tried),
        mock.patch.object(crowds, "_RARITIES", [most_for_rare]),
    ):
        counts = scores_of(found, gold, "templates", match)
    assert (counts.correct - PRIMER_FILLS, counts.missed) == oracle.templates(gold, found, match)
    assert counts.found - PRIMER_FILLS == sum(map(oracle.fills_in, found))


@given(TEMPLATES, MATCHES)
def test_gold_against_itself_is_perfect(gold, match):
    assert scores_of(gold, gold, "templates", match).f1 == 100
