"""The formats of gold that hold templates."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.errors import DocumentError
from ruledsl.evaluate.gold import read_gold


def read(content, name="key", **options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(content, encoding="utf-8")
        return list(read_gold(Path(folder, name), **options))


def shown(template):
    """Alternatives are joined by `|`, `?` marks what is optional, and `>` a cross-reference."""

    def value(each):
        return str(shown(each.nested)) if each.nested else ">".join([str(each.value), *each.refers_to])

    slots = {
        name: ["?" * fill.is_optional + "|".join(map(value, fill.alternatives)) for fill in fills]
        for name, fills in template.slots.items()
    }
    return "?" * template.is_optional + template.type, slots


JOB = ("Job", {"who": ["Ana"], "posts": ["a", "b"]})
JSON_TEMPLATES = [
    ({"type": "Job", "slots": {"who": "Ana", "posts": ["a", "b"], "at": None, "to": []}}, JOB),
    ({"type": "Job", "id": "Job-1", "who": "Ana", "posts": ["a", "b"]}, JOB),
    ({"type": "Job", "slots": {"who": {"start": 0, "end": 3}, "posts": [{"value": "a"}, {"value": "b"}]}}, JOB),
    ({"type": "Bug", "id": "X7", "size": 0, "open": False}, ("Bug", {"id": ["X7"], "size": ["0"], "open": ["False"]})),
    (
        {"type": "J", "optional": True, "p": [["a", "b"], {"any_of": ["c", "d"], "optional": True, "refers_to": "x"}]},
        ("?J", {"p": ["a|b", "?c>x|d>x"]}),
    ),
    ({"type": "J", "at": {"type": "Org", "name": "X"}}, ("J", {"at": ["('Org', {'name': ['X']})"]})),
]


@pytest.mark.parametrize(("written", "expected"), JSON_TEMPLATES)
def test_jsonl_templates(written, expected):
    [document] = read(json.dumps({"text": "Ana left.", "templates": [written]}))
    assert list(map(shown, document.templates)) == [expected]


def test_five_role_files_have_the_slots_of_the_answer_keys():
    template = {"incident_type": "attack / arson", "Victim": [[["ana", 0], ["she", 9]], [["bo", 4]]], "Weapon": []}
    [document] = read(json.dumps({"docid": "M1", "doctext": "ana, bo; she", "templates": [template]}))
    assert (document.id, document.text) == ("M1", "ana, bo; she")
    assert shown(document.templates[0]) == (
        "Incident",
        {"incident_type": ["ATTACK|ARSON"], "hum_tgt_name": ["ana|she", "bo"]},
    )


HEAD = "0.  MESSAGE: ID    DEV-MUC3-9001 (A / B)\n1.  MESSAGE: TEMPLATE    1\n"
MUC4_FILLS = [
    ("2.  INCIDENT: DATE  - 3 MAY 90", {"incident_date": ["- 3 MAY 90"]}),
    ("2. INCIDENT: DATE\t(3 MAY 90) / (1 MAY 90 - 3 MAY 90)", {"incident_date": ["3 MAY 90|1 MAY 90 - 3 MAY 90"]}),
    ("3.  INCIDENT: LOCATION  (PERU: ICA (CITY)) / (CHILE)", {"incident_location": ["PERU: ICA (CITY)|CHILE"]}),
    ("3.  INCIDENT: LOCATION  PERU :ICA (CITY / TOWN)", {"incident_location": ["PERU: ICA (CITY)|PERU: ICA (TOWN)"]}),
    ("4.  INCIDENT: TYPE  *\n5.  INCIDENT: STAGE OF EXECUTION  -", {}),
    ('7.  INCIDENT: INSTRUMENT TYPE  BOMB: "-"', {"incident_instrument_type": ["BOMB"]}),
    (
        '9.  PERP: INDIVIDUAL ID "A: \\"B\\" / C; D"/"E"\n; "no\n\t?"F"',
        {"perp_individual_id": ['A: "B" / C; D|E', "?F"]},
    ),
    ('12. PHYS TGT: ID  ""MILL"\n  BARNS"\n  "OLD\n  WELL"', {"phys_tgt_id": ["MILL", "BARNS", "OLD WELL"]}),
    ('18. HUM TGT: NAME  "BO LI / "BO"', {"hum_tgt_name": ["BO LI|BO"]}),
    ('19. HUM TGT: DESCRIPTION  ? ("COOK" / "CHEF"): "BO"', {"hum_tgt_description": ["?COOK>BO|CHEF>BO"]}),
    ('21. HUM TGT: NUMBER  ~8 / 5-: "MEN" / "MINERS"', {"hum_tgt_number": ["~8>MEN>MINERS|5->MEN>MINERS"]}),
]


@pytest.mark.parametrize(("lines", "slots"), MUC4_FILLS)
def test_muc4_fills(lines, slots):
    [document] = read(HEAD + lines)
    assert (document.id, list(map(shown, document.templates))) == ("DEV-MUC3-9001", [("Incident", slots)])


def test_muc4_keys_are_grouped_by_message_and_take_the_texts_beside_them(tmp_path):
    optional = HEAD.replace("  1\n", "  2 (OPTIONAL)\n") + '20. HUM TGT: TYPE  CIVILIAN\n  "COOK"\n'
    (tmp_path / "key").write_text(HEAD + optional + HEAD.replace("9001", "9002").replace("  1\n", "  *\n"))
    (tmp_path / "texts").write_text("DEV-MUC3-9001 (A)\n\n   A MILL BURNED.\n\nDEV-MUC3-9002 (A)\n\n   ALL IS CALM.\n")
    first, second = read_gold(tmp_path)
    assert [each.is_optional for each in first.templates] == [False, True]
    assert [fill.alternatives[0].is_quoted for fill in first.templates[1].slots["hum_tgt_type"]] == [False, True]
    assert (first.text, second.text, second.templates) == ("A MILL BURNED.", "ALL IS CALM.", [])


@settings(max_examples=40)
@given(st.lists(st.text('AB "\\/:;()?', min_size=1, max_size=6), min_size=1, max_size=3))
def test_any_string_comes_back_from_both_muc_formats(strings):
    written = " / ".join(map(json.dumps, strings))
    for key in (f"{HEAD}18. HUM TGT: NAME  {written}", f"<T-d-1> :=\n  WHO: {written}"):
        [[fill]] = read(key)[0].templates[0].slots.values()
        assert [each.value for each in fill.alternatives] == strings


MUC6 = """\
; a key
<TEMPLATE-wsj-9-1> :=
    DOC_NR: "wsj-9"
    CONTENT: <HIRE-wsj-9-1>
<HIRE-wsj-9-1> :=
    WHO: <PERSON-wsj-9-1>
    POST: "chief
           cook" ; a remark
          / "cook"
    AT:
        <ORG-wsj-9-1>
    PAY: 5.5
    ON: 03/04/95
    WHY: -
    COMMENT: "unclear" but so
<PERSON-wsj-9-1> :=
    NAME: “Ana” / "Ruiz"
<ORG-wsj-9-1> :=
    OBJ_STATUS: OPTIONAL
    ORG TYPE: /COMPANY
    ALIAS: "A"
           "B"
         / "C"
    HIRED: <HIRE-wsj-9-1>
<TEMPLATE-empty-1> :=
    DOC_NR: "empty"
"""


def test_keys_in_the_style_of_muc6():
    first, second = read(MUC6)
    org = ("?ORG", {"org_type": ["?COMPANY"], "alias": ["A|C", "?B"], "hired": ["HIRE"]})
    hire = {"who": ["Ana|Ruiz"], "post": ["chief cook|cook"], "at": [f"?{org}"], "pay": ["5.5"], "on": ["03/04/95"]}
    assert (first.id, list(map(shown, first.templates))) == ("wsj-9", [("HIRE", hire), org])
    assert (second.id, second.templates) == ("empty", [])


def test_a_declared_template_with_only_a_name_is_no_entity():
    key = '<A-d-1> :=\n  TO: <ORG-d-1>\n<ORG-d-1> :=\n  NAME: "X"\n'
    assert [each.type for each in read(key)[0].templates] == ["A"]
    assert [each.type for each in read(key, templates=["Org"])[0].templates] == ["A", "ORG"]


FAULTS = [
    ('{"templates": [{"who": "Ana"}]}', "key:1: template 1: .*`type`"),
    ('{"templates": [{"type": "J", "who": {"valeu": 1}}]}', "key:1: template 1: slot `who`: .*`valeu`"),
    (HEAD + '9.  PERP: INDIVIDUAL ID  "MEN\n10. PERP: ORGANIZATION ID  "X"', "key:3: a string has no closing quote"),
    (HEAD + '9.  PERP: INDIVIDUAL ID  "MEN" "BOYS"', 'key:3: cannot read the fill at `"BOYS"`'),
    (HEAD + "4.  INCIDENT: TYPE  -\nARSON", "key:4: expected a slot"),
    (HEAD + "4.  INCIDENT: TYPE  -\n4.  INCIDENT: TYPE  -", "key:4: slot 4 is out of order"),
    (HEAD.replace("  1\n", "  one\n"), "key:2: expected a template number"),
    (HEAD.replace("  1\n", "  *\n") + "4.  INCIDENT: TYPE  ARSON", "key:3: this slot is filled"),
    (HEAD + "4.  INCIDENT: TYPE  " + "(" * 2000, "key:3: "),
    ("<A-d-1> :=\n  TO: <B-d-1>", "key:2: <B-d-1> is not an object"),
    ("<A-d-1> :=\n<A-d-1> :=", "key:2: <A-d-1> is defined again"),
    ("<A1> :=", "key:1: expected an object's id"),
    ('<A-d-1> :=\n  "x"', "key:2: expected an object"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_names_its_place_and_cause(content, message):
    with pytest.raises(DocumentError, match=message):
        read(content)


def test_a_folder_of_muc_files_takes_its_texts_and_lists_those_with_no_objects(tmp_path):
    for name, content in {"a.txt": "Ana cooks.", "a.muc": '<JOB-a-1> :=\n  WHO: "Ana"', "b.txt": "Calm."}.items():
        (tmp_path / name).write_text(content)
    found = [(each.id, each.text, len(each.templates)) for each in read_gold(tmp_path)]
    assert found == [("a", "Ana cooks.", 1), ("b", "Calm.", 0)]
