import pytest
from document_samples import pdf_of, read, read_one, refusal

IMAGE = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"


def column(*lines, x=50, y=700, step=12):
    return [(x, y - step * index, 10, line) for index, line in enumerate(lines) if line]


CASES = [
    (column("The mill at", "Oslo shut.", "", "Nobody came."), "The mill at\nOslo shut.\n\nNobody came."),
    (
        column("The old mill of Ana", "Berg shut on the", "Monday.", step=24),
        "The old mill of Ana\nBerg shut on the\nMonday.",
    ),
    ([(50, 716, 16, "Report"), *column("It shut.")], "Report\n\nIt shut."),
    (column("It was", "shut.") + column("Nobody came.", x=65, y=676), "It was\nshut.\n\nNobody came."),
    (column("Last.", y=100) + column("First."), "First.\n\nLast."),
    (column("One is", "here and") + column("goes on", "there.", x=320), "One is\nhere and\ngoes on\nthere."),
    (column("The \x01rm made an acqui-", "sition of Rolls-", "Royce."), "The firm made an acquisition of Rolls-Royce."),
    (column("It was problem-", "solving, and frame-", "work."), "It was problem-solving, and framework."),
    (column("A long-term and long-", "term loan for 1990-", "1995."), "A long-term and long-term loan for 1990-1995."),
]


@pytest.mark.parametrize(("page", "text"), CASES, ids=range(len(CASES)))
def test_text(page, text, tmp_path):
    assert read_one(tmp_path, "a.pdf", pdf_of([page])).text == text


@pytest.mark.parametrize(("turn", "rotation"), [("0 1 -1 0 400 50", 90), ("0 -1 1 0 50 700", 270), ("1 0 0 1 0 0", 90)])
def test_turned_pages(turn, rotation, tmp_path):
    page = f"{turn} cm BT/F 10 Tf 12 TL 50 300 Td(The mill at)Tj(Oslo shut.)' T*(Nobody came.)' ET"
    file = pdf_of([page]).replace(b"/Type/Page/Parent 2 0 R", f"/Type/Page/Rotate {rotation:4} ".encode())
    assert read_one(tmp_path, "a.pdf", file).text == "The mill at\nOslo shut.\n\nNobody came."


def test_pages_keep_their_numbers_and_a_scanned_one_is_named(tmp_path):
    [document], errors, [warning] = read(tmp_path, "a.pdf", pdf_of([column("One."), [], IMAGE, column("Four.")]))
    pages = [
        (document.text[start:end], features["number"])
        for kind, start, end, features in document.annotations
        if kind == "Page"
    ]
    assert (pages, errors) == ([("One.", 1), ("Four.", 4)], [])
    assert "no text on page 3;" in warning


def test_refusals(tmp_path):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    assert "needs a password" in refusal(tmp_path, "a.pdf", pdf_of([column("Secret.")], lock))
    assert "damaged" in refusal(tmp_path, "a.pdf", pdf_of([column("Cut.")])[:60])
    assert "OCR" in refusal(tmp_path, "a.pdf", pdf_of([IMAGE]))
    assert "document_characters" in refusal(tmp_path, "a.pdf", pdf_of([column("Too long.")]), document_characters=5)
