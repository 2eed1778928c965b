import io
import zipfile

import docx
import pytest
from document_samples import read_one, refusal, saved, zones
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


BOX = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"
BOXED = f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"
CASES = [
    (f"<w:p>{run('Ac')}{run('me ', '<w:b/>')}<w:hyperlink>{run('Corp')}</w:hyperlink></w:p>", "Acme Corp"),
    (f"<w:p><w:del>{run('x')}</w:del><w:ins>{run('a')}</w:ins><w:moveFrom>{run('x')}</w:moveFrom></w:p>", "a"),
    (f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('a ')}</w:p><w:p>{run('b')}</w:p>", "a b"),
    (f"<w:p>{run('x', '<w:vanish/>')}<w:r><w:instrText>PAGE</w:instrText></w:r>{run('a')}</w:p>", "a"),
    (f"<w:p>{run('a')}<w:r><w:tab/></w:r>{run('b')}<w:r><w:br/></w:r>{run('c')}</w:p>", "a\tb\nc"),
    (f"<w:p>{run('One ')}<w:r>{BOXED}</w:r>{run('line')}</w:p>", "One line\n\nBox"),
    (f"<w:sdt><w:sdtContent><w:p>{run('a')}</w:p></w:sdtContent></w:sdt>", "a"),
    (
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('x')}</w:p></w:tc></w:tr></w:tbl><w:p>{run('a')}</w:p>",
        "a",
    ),
]


@pytest.mark.parametrize(("body", "text"), CASES, ids=range(len(CASES)))
def test_text(body, text, tmp_path):
    document = docx.Document()
    document.element.body.extend(parse_xml(f"<w:body {W} {MC}>{body}</w:body>"))
    assert read_one(tmp_path, "a.docx", saved(document)).text == text


def test_order_and_zones(tmp_path):
    made = docx.Document()
    made.add_heading("Lease", 0)
    made.add_heading("Parties", 2)
    cells = made.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "Tenant", "Ana"
    made.add_paragraph("Signed.")
    made.sections[0].header.paragraphs[0].text = "Draft"
    notes = f"<w:footnotes {W}><w:footnote><w:p>{run('In ink.')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), made.part.package)
    made.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document = read_one(tmp_path, "a.docx", saved(made))
    assert {name: zones(document, name) for name in ("headline", "heading", "row", "body", "footnote", "header")} == {
        "headline": ["Lease"],
        "heading": ["Parties"],
        "row": ["Tenant\n\nAna"],
        "body": ["Parties\n\nTenant\n\nAna\n\nSigned."],
        "footnote": ["In ink."],
        "header": ["Draft"],
    }


def test_refusals(tmp_path):
    container = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
    assert "old .doc" in refusal(tmp_path, "a.doc", container)
    assert "password" in refusal(tmp_path, "a.docx", container + "EncryptedPackage".encode("utf-16-le"))
    assert "damaged" in refusal(tmp_path, "a.docx", saved(docx.Document())[:5000])
    assert "not a Word document" in refusal(tmp_path, "a.docx", zipped({"a.txt": "a"}))
    bomb = zipped({"word/document.xml": bytes(25_000_000)})
    assert "times its size" in refusal(tmp_path, "a.docx", bomb)
    assert "document_characters" in refusal(tmp_path, "a.docx", bomb, document_characters=1_000_000)
