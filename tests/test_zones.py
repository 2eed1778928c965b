import gzip
import json

import pytest
from document_samples import EXTENSIONS, SAMPLES, read
from hypothesis import given
from hypothesis import strategies as st

from ruledsl.formats.readers.zones import ZonedText

PARAGRAPHS = ["Zoë paid £5 to R&D <Ltd>.", "Nobody objected."]
STORY = "<DOC><DOCNO>s1</DOCNO><HL>Mill shuts</HL><SO>Gazette</SO><TEXT>The mill shut.</TEXT></DOC>"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_known_by_its_name_or_content_and_may_be_gzipped(name, tmp_path, cli):
    data = SAMPLES[name](PARAGRAPHS)
    for file, content in [(f"a{EXTENSIONS[name]}", data), ("nameless", data), ("b.gz", gzip.compress(data))]:
        documents, errors, warnings = read(tmp_path, file, content)
        assert ("\n\n".join(each.text for each in documents), errors, warnings) == ("\n\n".join(PARAGRAPHS), [], [])
    piped = cli("text", "-", "--format", "jsonl", stdin=data).stdout.splitlines()
    assert [json.loads(line)["text"] for line in piped] == [each.text for each in documents]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_short_or_spoiled_never_gives_a_traceback(name, tmp_path):
    data = SAMPLES[name](PARAGRAPHS)
    for place in range(0, len(data), len(data) // 12):
        for spoiled in (data[:place], data[:place] + b"\xff\0<" + data[place + 3 :]):
            assert any(read(tmp_path, f"a{EXTENSIONS[name]}", spoiled))


@given(st.lists(st.tuples(st.booleans(), st.lists(st.text("ab \n\t\xa0", max_size=5), max_size=3)), max_size=6))
def test_a_zone_holds_just_its_words_between_blank_lines(parts):
    text = ZonedText()
    for is_zone, pieces in parts:
        zone = text.open_zone("any") if is_zone else None
        for piece in pieces:
            text.write(piece)
        if zone:
            text.close_zone(zone)
    document = text.document("d", "", {})
    expected = [words for is_zone, pieces in parts if is_zone and (words := "".join(pieces).split())]
    assert [document.text[start:end].split() for _, start, end, _ in document.annotations] == expected
    for _, start, end, _ in document.annotations:
        assert document.text[:start][-2:] in ("", "\n\n")
        assert document.text[end:][:2] in ("", "\n\n")


def test_two_files_may_declare_a_zone_that_a_rule_also_makes(cli, tmp_path):
    (tmp_path / "library.rules").write_text(
        "input Headline, Body\nhidden Headline, Body\n"
        'phase layout { rule flash: "Flash" Word+ -> Headline }\n'
        'phase story within Body { rule r: "mill" -> InBody }'
    )
    (tmp_path / "main.rules").write_text(
        'use "library.rules"\ninput Headline, Zone\nhidden Zone\n'
        'phase p { rule top: (inside Headline) "shuts" -> OnTop\n rule so: (inside Zone{name = "so"}) Word -> Paper }'
    )
    (tmp_path / "a.sgml").write_text(STORY)
    (tmp_path / "b.txt").write_text("Flash mill shuts. It shuts.")
    lines = cli("run", "main.rules", "a.sgml", "b.txt", "--format", "jsonl").stdout.splitlines()
    found = [[(each["type"], each["start"]) for each in json.loads(line)["annotations"]] for line in lines]
    assert found == [[("OnTop", 5), ("Paper", 12), ("InBody", 25)], [("OnTop", 11)]]


def test_the_text_command_writes_input_that_reads_back_the_same(cli, tmp_path):
    (tmp_path / "a.sgml").write_text(STORY)
    (tmp_path / "a.jsonl").write_text(cli("text", "a.sgml", "--format", "jsonl").stdout)
    shown = cli("text", "a.sgml").stdout
    assert 'Zone{name = "so"}' in shown
    assert "  | The mill shut." in shown
    assert cli("text", "a.jsonl").stdout == shown
