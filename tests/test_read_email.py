from email.message import EmailMessage

import pytest
from document_samples import read, read_one, refusal, zones

FROM = "From: ana@example.com\n"
SEPARATOR = "From ana@example.com Fri Jan  5 09:00:00 2024\n"


def test_headers(tmp_path):
    document = read_one(
        tmp_path,
        "a.eml",
        "From: =?iso-8859-1?q?Zo=EB?= <z@example.com>\nTo: Łucja <l@example.com>,\n b@example.com\n"
        "Subject: =?utf-8?b?Q2Fmw6k=?=\n =?utf-8?q?_opens?=\nDate: Fri, 5 Jan 24 23:30:00 -0800 (PST)\n\nAt noon.",
    )
    assert document.metadata == {
        "from": "Zoë <z@example.com>",
        "to": "Łucja <l@example.com>, b@example.com",
        "subject": "Café opens",
        "date": "2024-01-05",
    }
    assert (zones(document, "headline"), zones(document, "body")) == (["Café opens"], ["At noon."])


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2", "utf-16"])
def test_transfer_encodings(transfer, charset, tmp_path):
    message, text = EmailMessage(), "Łódź is far. " * 9 + "Go."
    message.set_content(
        text.encode(charset),
        "text",
        "plain",
        cte="base64" if charset == "utf-16" else transfer,
        params={"charset": charset},
    )
    assert read_one(tmp_path, "a.eml", bytes(message)).text == text


@pytest.mark.parametrize(("plain", "text"), [("Plain.", "Plain."), (" ", "Rich."), (None, "Rich.")])
def test_one_alternative_is_the_body_and_no_attachment_is(plain, text, tmp_path):
    message = EmailMessage()
    if plain:
        message.set_content(plain)
    message.add_alternative("<style>p{}</style><p>Ri<b>ch</b>.", subtype="html")
    message.add_attachment("Attached.", filename="notes.txt")
    message.add_attachment("Shown below.", filename="more.txt", disposition="inline")
    assert read_one(tmp_path, "a.eml", bytes(message)).text == text


def test_text_on_both_sides_of_a_picture(tmp_path):
    parts = "--b\n\nBefore.\n--b\nContent-Type: image/png\n\nxx\n--b\n\nAfter.\n--b--\n"
    message = f"{FROM}Content-Type: multipart/mixed; boundary=b\n\n{parts}"
    assert read_one(tmp_path, "a.eml", message).text == "Before.\n\nAfter."


@pytest.mark.parametrize(("option", "text"), [("", "Acme Cor p won.\n> 5"), ("; delsp=yes", "Acme Corp won.\n> 5")])
def test_flowed_lines(option, text, tmp_path):
    message = f"{FROM}Content-Type: text/plain; format=flowed{option}\n\nAcme Cor \np won.\n > 5\n"
    assert read_one(tmp_path, "a.eml", message.replace("\n", "\r\n")).text == text


def test_quotations_and_signatures(tmp_path):
    body = "> Will Acme\n> Corp sell?\nNo.\n-- \nAna\n\n-----Original Message-----\nFrom: Bo\n"
    document = read_one(tmp_path, "a.eml", f"{FROM}\n{body}")
    assert zones(document, "quoted") == ["Will Acme\nCorp sell?", "-----Original Message-----\nFrom: Bo"]
    assert zones(document, "signature") == ["Ana"]
    assert zones(document, "body") == [document.text]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Just words.", "not an e-mail"),
        (f"{FROM}Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nx\n--b--", "encrypted"),
        (f"{FROM}Content-Type: multipart/mixed; boundary=b\n\nx", "boundary"),
        (f"{FROM}Content-Transfer-Encoding: base64\n\nQUJDR", "cut short"),
        ("Content-Type: message/rfc822\n\n" * 2000, "nested"),
    ],
    ids=range(5),
)
def test_refusals(message, cause, tmp_path):
    assert cause in refusal(tmp_path, "a.eml", message)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_mbox_goes_on_after_bad_messages(newline, tmp_path):
    bodies = ["One.\n\n>From here.\n\nFrom there.", "x" * 5000, "\0\0", "Four."]
    box = "".join(f"{SEPARATOR}{FROM}\n{body}\n\n" for body in bodies).replace("\n", newline)
    documents, errors, _ = read(tmp_path, "a.mbox", box, document_characters=1000)
    assert [(each.id, each.text) for each in documents] == [
        ("a-1", "One.\n\nFrom here.\n\nFrom there."),
        ("a-4", "Four."),
    ]
    assert "a.mbox:10 (document a-2): it has more than 1,000 characters" in errors[0]
    assert "(document a-3)" in errors[1]
