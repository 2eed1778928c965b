"""`form`, and the `muc4` format that is written from it."""

import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import ruledsl
from ruledsl.errors import Error
from ruledsl.evaluate.gold import read_gold
from ruledsl.limits import Limits
from ruledsl.program.validate import validated_trie
from ruledsl.results import Fill, Result, Template

PARTIES = """
template Guest { name: text, role: text, mood: one of VERY_GLAD, SAD }
template Party { kind: one of BALL, PICNIC, room: text, day: text, cost: number, guests: many Guest }
phase parties each {
  rule party: k:("ball" | "picnic") -> Party{kind = k, room = "Great\\n  Hall", day = "- 03 JAN 90", cost = 4.0}
  rule named: "ball for" n:Word -> Party{guests = Guest{name = n, role = "cook", mood = VERY_GLAD}}
  rule nameless: "with cooks" -> Party{guests = Guest{role = "cooks", mood = SAD}}
  rule unknown: "tears" -> Party{guests = Guest{mood = SAD}}
}
merge Party
"""
FORM = """
form Party {
  "KIND" = kind
  "DAY" = day unquoted
  "ROOM" = room unless kind = PICNIC
  "GUEST: ROLE" = guests.role for guests.name
  "GUEST: MOOD" = guests.mood for guests.name or guests.role or "-"
}
"""
MESSAGES = """
TST3-MUC4-0001

   LIMA, 3 JAN 90 -- [TEXT] A BAKER WAS KIDNAPPED.

DEV-MUC3-0002 (NOSC)

   LIMA, 4 JAN 90 (EFE) -- [TEXT] IT RAINED.
"""


def written(source, text):
    rules, output = ruledsl.compile(source), io.StringIO()
    rules.write(rules.extract(text, id="d1"), output, format="muc4")
    return output.getvalue()


def slots_of(output):
    return [" ".join(line.split()) for line in output.splitlines()[2:] if line]


def test_the_layout():
    assert written(PARTIES + FORM, "A ball for Ana with cooks, tears, more tears.") == (
        "0.  MESSAGE: ID                     d1\n"
        "1.  MESSAGE: TEMPLATE               1\n"
        "2.  KIND                            BALL\n"
        "3.  DAY                             - 03 JAN 90\n"
        '4.  ROOM                            "Great Hall"\n'
        '5.  GUEST: ROLE                     "cook": "Ana"\n'
        '                                    "cooks"\n'
        '6.  GUEST: MOOD                     VERY GLAD: "Ana"\n'
        '                                    SAD: "cooks"\n'
        '                                    SAD: "-"\n\n'
    )


def test_empty_slots_and_those_that_do_not_apply():
    assert slots_of(written(PARTIES + FORM, "A picnic."))[2:] == ["4. ROOM *", "5. GUEST: ROLE -", "6. GUEST: MOOD -"]
    assert [line.split()[-1] for line in written(PARTIES + FORM, "Rain.").splitlines() if line] == ["d1", *"******"]


def test_the_default_form_has_every_outermost_template():
    storms = "template Storm { wind_speed: number } phase storms { rule wind: n:Number -> Storm{wind_speed = n} }"
    lines = slots_of(written(PARTIES + storms, "A ball for Ana in 90 knots."))
    assert lines[3:8] == [
        "5. PARTY: COST 4",
        '6. PARTY: GUESTS NAME "Ana"',
        '7. PARTY: GUESTS ROLE "cook": "Ana"',
        '8. PARTY: GUESTS MOOD VERY GLAD: "Ana"',
        "9. STORM: WIND SPEED *",
    ]
    assert lines[-2:] == ["8. PARTY: GUESTS MOOD *", "9. STORM: WIND SPEED 90"]


def test_rules_without_templates_have_no_form():
    with pytest.raises(Error, match="declare none"):
        written('phase p { rule a: "a" -> A }', "a")


def test_a_ruleset_replaces_the_form_of_one_that_it_uses():
    assert slots_of(written('use terrorism form Incident { "WHAT" = type }', "")) == ["2. WHAT *"]


@pytest.fixture(scope="module")
def parties():
    return ruledsl.compile(PARTIES + FORM)


STRINGS = st.text('ab "\\/:;?-*()#\n“', min_size=1).filter(lambda text: text.strip() not in ("", "-", "*"))


@given(STRINGS, STRINGS)
def test_any_string_is_read_back(parties, tmp_path_factory, name, role):
    guest = Fill("Guest-1", type="Guest", slots={"name": Fill(name), "role": Fill(role)})
    file = tmp_path_factory.getbasetemp() / "strings.muc4"
    parties.write(
        Result("d1", [], [], [], [Template("Party", "Party-1", {"guests": [guest], "day": Fill(name)})]), file
    )
    [document] = read_gold(file)
    assert document.templates[0].slots["day"][0].alternatives[0].value == " ".join(name.split())
    [value] = document.templates[0].slots["guest_role"][0].alternatives
    assert (value.value, value.refers_to) == (" ".join(role.split()), [" ".join(name.split())])


@pytest.mark.parametrize(
    "damage",
    [{"path": []}, {"path": [9]}, {"path": [4]}, {"path": [0, 0]}, {"ties": [[4, 7]]}, {"unless": 9}, {"label": "\n"}],
)
def test_a_damaged_form_is_refused(parties, damage):
    program = replace(parties.program, form=[replace(parties.program.form[0], **damage)])
    with pytest.raises(Error, match="damaged"):
        validated_trie(program, "a.rulec", Limits())


@pytest.mark.slow
def test_message_files_and_jobs(cli, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/messages.gz").write_bytes(gzip.compress(MESSAGES.encode()))
    plain = cli("run", "terrorism", "texts", "--format", "muc4").stdout
    assert [line.split()[-1] for line in plain.splitlines() if line[:2] == "0."] == ["TST3-MUC4-0001", "DEV-MUC3-0002"]
    assert len(plain.splitlines()) >= 2 * 26
    for _ in range(2):
        assert cli("run", "terrorism", "texts", "-o", "out.muc4", "--jobs", 2, "--resume").exit_code == 0
        assert (tmp_path / "out.muc4").read_text() == plain
