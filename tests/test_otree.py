"""Reading order and the objects of a page, from PDFs and from OCR boxes."""

import json
import random
from collections import Counter
from itertools import pairwise

import pytest
from document_samples import pdf_of, read, read_one
from hypothesis import given
from hypothesis import strategies as st

from ruledsl.formats.readers.ocr import document_of_boxes
from ruledsl.program.layout import OBJECT_TYPES

LEFT = [
    "The harbour board met on Monday to",
    "hear how the new breakwater had",
    "fared in the winter gales, and it",
    "was told by the engineer that the",
]
RIGHT = [
    "outer wall had moved by less than",
    "an inch since the autumn survey,",
    "which is far less than was feared",
    "when the work was first planned.",
]
TITLE = [(50, 740, 18, "Notes from the harbour board of Skarvik")]


def column(lines, x):
    return [(x, 700 - 12 * index, 10, line) for index, line in enumerate(lines)]


def objects(document, kind):
    return [(document.text[start:end], features) for name, start, end, features in document.annotations if name == kind]


@pytest.mark.parametrize("order", ["by column", "by row", "shuffled"])
def test_two_columns_are_read_down_however_they_were_drawn(order, tmp_path):
    page = TITLE + column(LEFT, 50) + column(RIGHT, 250)
    if order == "by row":
        page.sort(key=lambda each: -each[1])
    elif order == "shuffled":
        random.Random(1).shuffle(page)
    document = read_one(tmp_path, "a.pdf", pdf_of([page]))
    assert document.text == TITLE[0][3] + "\n\n" + "\n".join(LEFT + RIGHT)
    assert [text for text, _ in objects(document, "Column")][1:] == ["\n".join(LEFT), "\n".join(RIGHT)]


def test_a_table_is_read_across_and_each_cell_is_a_line(tmp_path):
    page = column(["Rope", "Shackles", "Total"], 50) + column(["14.50", "3.25", "17.75"], 250)
    document = read_one(tmp_path, "a.pdf", pdf_of([page]))
    assert document.text == "Rope 14.50\nShackles 3.25\nTotal 17.75"
    assert len(objects(document, "Line")) == 6


def test_objects_have_their_place_and_look(tmp_path):
    document = read_one(tmp_path, "a.pdf", pdf_of([column(["Cover"], 50), TITLE + column(LEFT, 50)]))
    _, (_, title), (_, body) = objects(document, "Block")
    height = objects(document, "Page")[1][1]["height"]
    assert (title["page"], title["size"], title["rank"], body["size"], body["rank"]) == (2, 18, 1, 10, 2)
    assert (title["font"], title["bold"], title["left"]) == ("Helvetica", False, pytest.approx(50, abs=1))
    assert title["top"] < height - 740 < title["bottom"] < body["top"]


def test_a_raised_mark_is_a_run_of_its_own(tmp_path):
    page = "BT/F 12 Tf 50 700 Td(Ana Ruiz)Tj/F 7 Tf 5 Ts(1)Tj ET"
    runs = objects(read_one(tmp_path, "a.pdf", pdf_of([page])), "Run")
    assert [(text, features["raised"]) for text, features in runs] == [("Ana Ruiz", False), ("1", True)]


def test_a_run_goes_on_past_files_that_cannot_be_read(cli, tmp_path):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    image = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
    files = {"a": pdf_of([TITLE], lock), "b": pdf_of([TITLE])[:60], "c": pdf_of([image]), "d": pdf_of([TITLE])}
    for name, data in files.items():
        (tmp_path / f"{name}.pdf").write_bytes(data)
    (tmp_path / "r.rules").write_text("use std.layout\nphase p { rule r: Block{rank = 1} -> Title }")
    result = cli("run", "r.rules", "*.pdf", "--format", "jsonl")
    assert (result.exit_code, json.loads(result.stdout)["annotations"][0]["text"]) == (1, TITLE[0][3])
    for name, cause in zip("abc", ["encrypted", "damaged", "only images"], strict=True):
        assert any(f"{name}.pdf" in line and cause in line for line in result.stderr.splitlines())


BOXES = [("9.00", 200, 40, 240, 52), ("Heron Cafe, Quay St", 10, 10, 200, 22), ("Total due", 10, 40, 100, 52)]
FORMS = {
    "corners in a string": lambda text, a, b, c, d: f"{a},{b},{c},{b},{c},{d},{a},{d},{text}",
    "box": lambda text, *box: {"text": text, "box": box},
    "points": lambda text, a, b, c, d: {"text": text, "points": [[a, b], [c, b], [c, d], [a, d]]},
    "sizes": lambda text, a, b, c, d: {"text": text, "left": a, "top": b, "width": c - a, "height": d - b},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_box_gives_the_same_page(form, tmp_path):
    record = {"id": "r1", "shop": 7, "boxes": [FORMS[form](*each) for each in BOXES]}
    document = read_one(tmp_path, "a.jsonl", json.dumps(record).encode())
    assert (document.id, dict(document.metadata)) == ("r1", {"shop": 7})
    assert document.text.split("\n")[-1] == "Total due 9.00"
    assert [(text, it["left"], it["bottom"]) for text, it in objects(document, "Line")][-1] == ("9.00", 200, 52)


def test_rows_are_found_on_paper_that_lay_askew():
    def box(text, left, row):
        top = 20 * row + 0.05 * left
        return {"text": text, "points": [[left, top], [left + 80, top + 4], [left + 80, top + 18], [left, top + 14]]}

    boxes = [each for row in range(5) for each in (box(f"Item {'abcde'[row]}", 0, row), box(f"{row}.50", 300, row))]
    assert document_of_boxes({"boxes": boxes}).text.split("\n") == [f"Item {'abcde'[n]} {n}.50" for n in range(5)]


def test_a_faulty_box_is_named_and_the_next_record_is_read(tmp_path):
    lines = [{"boxes": ["1,2,3,4,5,6,7,8,fine", "1,2,x,4,5,6,7,8,bad"]}, {"boxes": [FORMS["box"](*BOXES[0])]}]
    [document], [error], _ = read(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines)).encode())
    assert document.text == "9.00"
    assert "a.jsonl:1" in str(error)
    assert "box 2 has 'x' where a coordinate should be" in str(error)


SIZE = st.integers(0, 60)


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "To be", "9.50", "Sum:", "x y z", "-", "é"]), SIZE, SIZE, SIZE, SIZE),
        min_size=1,
        max_size=25,
    )
)
def test_any_boxes_keep_their_letters_and_nest(boxes):
    boxes = [(f"{number}{text}", *place) for number, (text, *place) in enumerate(boxes)]  # a repeat is overprinting
    record = {"boxes": [{"text": text, "box": [5 * x, 3 * y, 5 * x + w, 3 * y + h]} for text, x, y, w, h in boxes]}
    document = document_of_boxes(record)
    assert Counter(filter(str.isalnum, document.text)) == Counter(filter(str.isalnum, "".join(it[0] for it in boxes)))
    levels = [[each[1:3] for each in document.annotations if each[0] == kind] for kind in OBJECT_TYPES]
    for outer, inner in pairwise(levels):
        assert all(any(start <= first < last <= end for start, end in outer) for first, last in inner)
    assert all(one[1] <= other[0] for one, other in pairwise(levels[-1]))
