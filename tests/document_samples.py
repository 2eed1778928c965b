"""Small files of each marked-up format, and the means to read them."""

import io
from html import escape

from ruledsl.errors import DocumentError
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.limits import Limits


def read(folder, name, data, **limits):
    """The documents, the errors' messages and the warnings."""
    path = folder / name
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    warnings = []
    items = list(read_documents(find_inputs([str(path)]), Limits(**limits), warnings.append))
    errors = [str(each) for each in items if isinstance(each, DocumentError)]
    return [each for each in items if not isinstance(each, DocumentError)], errors, warnings


def read_one(folder, name, data):
    documents, errors, warnings = read(folder, name, data)
    assert (len(documents), errors, warnings) == (1, [], [])
    return documents[0]


def refusal(folder, name, data, **limits):
    documents, errors, _ = read(folder, name, data, **limits)
    assert (documents, len(errors)) == ([], 1)
    assert name in errors[0]
    return errors[0]


def zones(document, name):
    found = [each for each in document.annotations if each[0] == "Zone" and each[3]["name"] == name]
    return [document.text[start:end] for _, start, end, _ in found]


def pdf_of(pages, trailer=""):
    """A page is a list of (x, y, size, text), or drawing operators. Byte 1 is the ligature "fi"."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>>>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", font]
    for page in pages:
        if not isinstance(page, str):
            escapes = str.maketrans({"(": r"\(", ")": r"\)", "\\": r"\\"})
            page = "\n".join(f"BT/F {size} Tf {x} {y} Td({text.translate(escapes)})Tj ET" for x, y, size, text in page)
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    file, table = io.StringIO(), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    file.write("%PDF-1.4\n")
    for number, each in enumerate(objects, 1):
        table += f"{file.tell():010} 00000 n \n"
        file.write(f"{number} 0 obj\n{each}\nendobj\n")
    file.write(f"{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{file.tell()}\n%%EOF\n")
    return file.getvalue().encode("cp1252", "replace")


def saved(word_document):
    file = io.BytesIO()
    word_document.save(file)
    return file.getvalue()


def _html(paragraphs):
    return ("<!doctype html><meta charset=utf-8>" + "\n".join(f"<p>{escape(each)}</p>" for each in paragraphs)).encode()


def _email(paragraphs):
    headers = "From: ana@example.com\nDate: Fri, 5 Jan 2024 09:00:00 +0000\nContent-Type: text/plain; charset=utf-8\n\n"
    return (headers + "\n\n".join(paragraphs) + "\n\n").encode()


def _mbox(paragraphs):
    return b"".join(b"From ana@example.com Fri Jan  5 09:00:00 2024\n" + _email([each]) for each in paragraphs)


def _word(paragraphs):
    import docx

    document = docx.Document()
    end = document.add_paragraph()  # adding at the end searches the whole body each time
    for each in paragraphs:
        end.insert_paragraph_before(each)
    return saved(document)


def _pdf(paragraphs):
    import textwrap

    pages, y = [[]], 750
    for each in paragraphs:
        for line in textwrap.wrap(each, 90):
            if y < 50:
                pages, y = [*pages, []], 750
            pages[-1].append((50, y, 10, line))
            y -= 12
        y -= 16
    return pdf_of(pages)


def _sgml(paragraphs):
    record = "<DOC>\n<DOCNO> N{} </DOCNO>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n"
    return "".join(record.format(index, escape(each)) for index, each in enumerate(paragraphs)).encode()


def _muc(paragraphs):
    return "".join(f"DEV-MUC3-{index:04}\n\n   {each}\n\n" for index, each in enumerate(paragraphs)).encode()


SAMPLES = {"html": _html, "email": _email, "mbox": _mbox, "word": _word, "pdf": _pdf, "sgml": _sgml, "muc": _muc}
EXTENSIONS = {
    "html": ".html", "email": ".eml", "mbox": ".mbox", "word": ".docx", "pdf": ".pdf", "sgml": ".sgml", "muc": ""
}  # fmt: skip
