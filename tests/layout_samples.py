"""PDFs of three layouts, each with its record. `python tests/layout_samples.py` learns the fixture again."""

import json
import tempfile
from pathlib import Path

from document_samples import pdf_of

FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "I": "Times-Italic"}
PROSE = ["The tide tables were read each morning by the", "keeper, who wrote the depth of the channel in", "a book."]


def pdf(*pages):
    """A page is a list of (x, y, font, size, text)."""
    drawn = [
        "\n".join(f"BT/{font} {size} Tf {x} {y} Td({text})Tj ET" for x, y, font, size, text in page) for page in pages
    ]
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>" for key, name in FONTS.items()
    )
    return pdf_of(drawn).replace(b"/F 3 0 R", fonts.encode())


def paper(title, authors, in_a_row=False):
    """The title is a list of lines. It is repeated in a running head."""
    items, y = [(72, 750, "I", 8, "Harbour Notes, volume 4")], 700
    for line in title:
        items.append((72, y, "B", 18, line))
        y -= 22
    y -= 14
    if in_a_row:
        names = ", ".join(authors[:-1]) + " and " * (len(authors) > 1) + authors[-1]
        items += [(72, y, "F", 12, names), (72, y - 16, "I", 9, "Institute of Tides, Tromso")]
        y -= 32
    for number, name in enumerate(() if in_a_row else authors):
        place = ["Bergen College", "Institute of Tides", "Lima Polytechnic"][(number + len(name)) % 3]
        items += [(72, y, "B", 11, name), (400, y, "F", 9, f"a{number}@example.org"), (72, y - 13, "I", 10, place)]
        y -= 32
    items += [(72, y - 10, "B", 11, "Abstract")]
    items += [(72, y - 28 - 12 * at, "F", 10, line) for at, line in enumerate(PROSE)]
    second = [(72, 750, "I", 8, " ".join(title)), *((72, 700 - 12 * at, "F", 10, it) for at, it in enumerate(PROSE))]
    return pdf(items, second), {"title": " ".join(title), "authors": authors}


def invoice(number, day, customer, goods, pages=1):
    head = [
        (50, 740, "B", 22, "Wren Chandlers"),
        (380, 700, "F", 10, f"Invoice no. {number} of {day:02}/03/2024"),
        (50, 660, "F", 10, "Sold to:"),
        (50, 647, "F", 10, customer),
        (50, 634, "F", 10, f"{day} Quay Street"),
        (50, 590, "B", 10, "Item"),
        (480, 590, "B", 10, "Price"),
    ]
    y, net = 572, sum(goods.values())
    for name, price in goods.items():
        head += [(50, y, "F", 10, name), (480, y, "F", 10, f"{price:,.2f}")]
        y -= 15
    foot = []
    for label, amount in (("Subtotal:", net), ("Carriage:", 5), ("Total:", net + 5), ("Paid:", 0)):
        y -= 15
        foot += [(380, y, "F", 10, label), (480, y, "F", 10, f"{amount:,.2f}")]
    fields = {"invoice_number": number, "date": f"2024-03-{day:02}", "customer": customer, "total": net + 5}
    filler = [[(50, 700, "F", 10, "Terms of sale apply.")]]
    file = pdf(head + foot) if pages == 1 else pdf(head, foot, *filler * (pages - 2))
    return file, {**fields, "goods": list(goods)}


PAPERS = [
    paper(["Tides of the North Sound"], ["Ana Ruiz"]),
    paper(["Ropes that Last"], ["Olu Bello", "Ines Vik"]),
    paper(["A Census of Gulls"], ["Kai Lund", "Eva Paz"]),
]
INVOICES = [
    invoice("A-101", 4, "Ana Ruiz", {"Rope": 14.5, "Brass shackle": 3.25}),
    invoice("A-245", 17, "Bello Boats", {"Anchor": 1200.0}),
    invoice("B-7", 9, "Kai Lund", {"Tar": 8.0, "Oars": 61.0, "Sail cloth": 240.0}),
]


def write_gold(folder, examples):
    lines = []
    for number, (file, fields) in enumerate(examples):
        (folder / f"{number}.pdf").write_bytes(file)
        lines.append(json.dumps({"file": f"{number}.pdf", "fields": fields}) + "\n")
    (folder / "train.jsonl").write_text("".join(lines))
    return folder / "train.jsonl"


if __name__ == "__main__":
    from ruledsl.learn import learn

    with tempfile.TemporaryDirectory() as scratch:
        learn(write_gold(Path(scratch), PAPERS)).save(Path(__file__).parent / "fixtures" / "papers-1.layout.json")
