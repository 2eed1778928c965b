import json
import shutil
from pathlib import Path

import pytest
from layout_samples import INVOICES, PAPERS, PROSE, invoice, paper, pdf, write_gold

import ruledsl
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.layout.sheet import Sheet
from ruledsl.learn import learn
from ruledsl.learn.layout.finding import Finder
from ruledsl.limits import Limits

FIXTURE = Path(__file__).parent / "fixtures" / "papers-1.layout.json"
STAGE = 'use std.layout\nlayout Title, Authors from "m.json"'
NEW = paper(["Sounding the Channel by Night", "and by Day"], ["Teo Marsh", "Zoë van Dam", "Li Wen", "R. Okafor-Lee"])


def slots(rules, file, folder):
    (folder / "new.pdf").write_bytes(file)
    [document] = read_documents(find_inputs([str(folder / "new.pdf")]), Limits(), print)
    found = [it["slots"] for it in rules.process(document).to_dict()["templates"]]
    assert len(found) <= 1
    return {
        name: [each["value"] for each in it] if isinstance(it, list) else it["value"]
        for name, it in (found or [{}])[0].items()
    }


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    return learn(write_gold(tmp_path_factory.mktemp("gold"), PAPERS + INVOICES))


@pytest.fixture
def staged(cli, tmp_path):
    shutil.copy(FIXTURE, tmp_path / "m.json")
    (tmp_path / "p.rules").write_text(STAGE)
    (tmp_path / "new.pdf").write_bytes(NEW[0])
    return cli


UNSEEN = {
    "longer title, more authors": NEW,
    "one author": paper(["Fog"], ["Mia Roth"]),
    "more rows": invoice("C-9001", 2, "Vik and Daughters", {f"Chart {it}": 700.5 for it in "ABCDEF"}),
    "total on the last page": invoice("A-3", 28, "Eva Paz", {"Lamp oil": 2.0}, pages=2),
    "total on a middle page": invoice("A-4", 11, "Li Wen", {"Net": 2.0, "Cork": 1.0}, pages=4),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_unseen_documents(both, name, tmp_path):
    file, fields = UNSEEN[name]
    assert slots(both.ruleset, file, tmp_path) == fields


def test_layouts_are_told_apart_and_a_letter_gets_nothing(both, tmp_path):
    assert both.summary == "7 fields by layout, from 6 documents in 2 templates"
    assert (both.warnings, list(both.ruleset.warnings)) == ([], [])
    lines = ["4 May 2024", "", "Dear Ms Vik,", "", "The boat is ready, and lies at the north quay.", "", "Olu Bello"]
    letter = pdf([(90, 700 - 14 * at, "F", 11, line) for at, line in enumerate(lines) if line])
    assert slots(both.ruleset, letter, tmp_path) == {}


@pytest.mark.parametrize("method", ["layout", "layout-basic"])
def test_a_conjunction_is_learned(method, tmp_path):
    gold = [paper([fields["title"]], fields["authors"], in_a_row=True) for _, fields in PAPERS[1:]]
    file, fields = paper(["Fog"], ["Mia Roth", "Jan de Wit", "Li Wen"], in_a_row=True)
    assert slots(learn(write_gold(tmp_path, gold), method=method).ruleset, file, tmp_path) == fields


@pytest.mark.parametrize(
    ("text", "value", "printed"),
    [
        ("On ﬁne ROPES, again", "on fine ropes", "On ﬁne ROPES"),
        ("by José M. Núñez, Li Wen", "Jose Nunez", "José M. Núñez"),
        ("by Ana Ruiz.", "Ana B. Ruiz", "Ana Ruiz"),
        ("WREN CHANDLER5 LTD tel 4", "Wren Chandlers Ltd", "WREN CHANDLER5 LTD"),
        ("900 or 19.00 or 9,00", "9.00", "9,00"),
        ("due 1.939,50 EUR", 1939.5, "1.939,50"),
        ("on March 5, 2024 at", "2024-03-05", "March 5, 2024"),
        ("le 28 novembre 2022", "2022-11-28", "28 novembre 2022"),
        ("Is it Fog (or Mist)? Yes", "Is it fog (or mist)?", "Is it Fog (or Mist)?"),
        ("Anatomy", "Ana", None),
        ("on April 5, 2024", "2024-03-05", None),
    ],
)
def test_values_are_found_however_they_are_spelt(text, value, printed):
    places = Finder(Sheet(text, [])).places(value)
    assert [text[it.start : it.end] for it in places] == [printed] * bool(printed)


def test_what_cannot_be_learned_is_named(tmp_path):
    examples = [(file, {**fields, "grade": "excellent", "page": "volume 4"}) for file, fields in PAPERS]
    gold = write_gold(tmp_path, [*examples, (b"%PDF-1.4\nbroken", {"title": "Lost"}), (NEW[0], {"title": "Unwritten"})])
    gold.write_text(gold.read_text() + '{"file": "gone.pdf", "title": "Gone"}\n')
    learned = learn(gold)
    for part in ("3.pdf", "gone.pdf", '"Unwritten" is not printed in 4.pdf', "`grade` is left out"):
        assert any(part in warning for warning in learned.warnings), part
    assert "layout Title, Authors, Page_ from" in learned.source


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"file": "0.pdf", "fields": ["a"]}', '"fields" is not an object'),
        ('{"file": 3, "title": "a"}', '"file" is not a path'),
        ('{"file": "0.pdf"}', "gives no fields"),
        ('{"file": "0.pdf", "title": "Nowhere at all"}', "not on the pages"),
        ('{"file": "a.txt", "title": "Fog"}', "no document has a layout"),
    ],
)
def test_refusals(line, message, tmp_path):
    (tmp_path / "a.txt").write_text("Fog")
    write_gold(tmp_path, PAPERS[:1]).write_text(line)
    with pytest.raises(ruledsl.Error, match=message):
        learn(tmp_path / "train.jsonl", method="layout")


def test_ocr_boxes(tmp_path):
    def receipt(total, rows):
        lines = [("WREN CHANDLERS", "")] + [("ROPE", "1.00")] * rows + [("TOTAL", total), ("CASH", "50.00")]
        boxes = [
            {"text": text, "box": [x, 30 * at, x + 12 * len(text), 30 * at + 20]}
            for at, line in enumerate(lines)
            for x, text in zip((10, 300), line, strict=True)
        ]
        return {"boxes": boxes, "key": {"total": total}}

    with_unit = {**receipt("7.00 EUR", 7), "key": {"total": "7.00"}}
    learned = learn([receipt("2.00", 2), receipt("3.00", 3), receipt("1.00", 1)])
    assert ruledsl.score(learned.ruleset, [receipt("6.00", 6), with_unit]).templates["Fields"].f1 == 100


@pytest.mark.slow
def test_commands(cli, tmp_path):
    write_gold(tmp_path, [*PAPERS, NEW])
    result = cli("learn", "train.jsonl", "--method", "layout", "-o", "p.rules", "--folds", 2)
    assert "wrote p.rules and p.layout.json" in result.stderr
    assert "100.0" in result.stdout
    assert cli("fmt", "--check", "p.rules").exit_code == 0
    assert "100.0" in cli("score", "p.rules", "train.jsonl").stdout


def test_a_saved_model_opens_and_travels_in_the_rulec(staged, tmp_path):
    (tmp_path / "away").mkdir()
    assert staged("compile", "p.rules", "-o", "away/p.rulec").exit_code == 0
    (tmp_path / "m.json").unlink()
    found = json.loads(staged("run", "away/p.rulec", "new.pdf", "--format", "jsonl").stdout)["annotations"]
    assert [" ".join(it["text"].split()) for it in found] == [NEW[1]["title"], *NEW[1]["authors"]]


def test_explanations(staged, tmp_path):
    assert "like the field in" in staged("explain", "p.rules", "new.pdf", "--why", "Title").stdout
    (tmp_path / "bill.pdf").write_bytes(INVOICES[0][0])
    assert "below the threshold" in staged("explain", "p.rules", "bill.pdf", "--why-not", "layout.Title").stdout
    (tmp_path / "a.txt").write_text("Fog")
    assert "has no layout" in staged("explain", "p.rules", "a.txt", "--why-not", "layout.Title").stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("p.rules", "use std.layout", "", "add `use std.layout`"),
        ("p.rules", "Title", "Titel", "no field `Titel`"),
        ("p.rules", '.json"', '.json" threshold 2', "from 0 to 1"),
        ("p.rules", "m.json", "gone.json", "gone.json"),
        ("m.json", '"format":1', '"format":2', "has format 2"),
        ("m.json", '"threshold":', '"threshold":1', "in `threshold`"),
        ("m.json", '"type":"Title"', '"type":"Authors"', "the same type"),
        ("m.json", '{"Title":', '{"Other":', "none of its fields"),
        ("m.json", '"templates":[', '"templates":[[],', "in `templates`"),
        ("m.json", "]}", "", "cannot use"),
    ],
)
def test_diagnostics(staged, tmp_path, file, old, new, message):
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    result = staged("check", "p.rules")
    assert (result.exit_code, message in result.output) == (1, True), result.output


def test_on_a_strange_page_one_place_that_fits_is_not_enough(staged, tmp_path):
    """The heading has an author's font and place, but nothing is like a title."""
    (tmp_path / "p.rules").write_text(STAGE + " threshold 0.7")
    prose = [(x, 560 - 10 * at, "I", 8, line) for x in (72, 320) for at, line in enumerate(PROSE)]
    (tmp_path / "notice.pdf").write_bytes(pdf([(72, 664, "B", 11, "Opening Hours"), *prose]))
    rules = ruledsl.load(tmp_path / "p.rules")
    documents = read_documents(find_inputs([str(tmp_path / it) for it in ("notice.pdf", "new.pdf")]), Limits(), print)
    assert [sum(it.type == "Authors" for it in rules.process(each).annotations) for each in documents] == [0, 4]
