"""Times each reader beside the bare library call, and the command line beside the API.

python benchmarks/readers.py [--large N] [--only FORMAT...]
"""

import argparse
import csv
import email.policy
import io
import json
import mailbox
import re
import sys
import tempfile
from contextlib import redirect_stderr
from pathlib import Path

import msgspec
from measure import first_pass, print_header, print_row

import ruledsl
from ruledsl.cli.main import main as command_line

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import document_samples
import sample_tables

SMALL = 10
REPEATS = 3
RULES = 'phase p { rule r: CapitalizedWord "Corp." -> Company }'
SENTENCE = 'Lark{0} Corp. said on Monday, in a note to staff, that it had hired "Noor Haddad" to run plant {0}. '


def rows(texts):
    return [["id", "source", "text"], *[[f"d{number}", "wire", text] for number, text in enumerate(texts)]]


def records(texts):
    header, *body = rows(texts)
    return [dict(zip(header, row, strict=True)) for row in body]


def as_csv(texts):
    file = io.StringIO()
    csv.writer(file).writerows(rows(texts))
    return file.getvalue().encode()


SAMPLES = {
    "text": lambda texts: "\n\n".join(texts).encode(),
    "jsonl": lambda texts: msgspec.json.Encoder().encode_lines(records(texts)),
    "json": lambda texts: json.dumps(records(texts), indent=1).encode(),
    "csv": as_csv,
    "parquet": lambda texts: sample_tables.parquet({name: column for name, *column in zip(*rows(texts), strict=True)}),
    "excel": lambda texts: sample_tables.workbook(Sheet=rows(texts)),
} | document_samples.SAMPLES


def bare_csv(path):
    with path.open(newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def bare_parquet(path):
    import pyarrow.parquet

    return pyarrow.parquet.read_table(path, use_threads=False).to_pylist()


def bare_excel(path):
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def bare_html(path):
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(path.read_bytes()).body.text()


def bare_email(data):
    return email.message_from_bytes(data, policy=email.policy.default).get_body().get_content()


def bare_mbox(path):
    box = mailbox.mbox(path)
    return [bare_email(box.get_bytes(key)) for key in box.iterkeys()]


def bare_word(path):
    import docx

    return [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]


def bare_pdf(path):
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


PEERS = {
    "text": ("Path.read_text", Path.read_text),
    "jsonl": ("msgspec", lambda path: list(map(msgspec.json.decode, path.read_bytes().splitlines()))),
    "json": ("json.loads", lambda path: json.loads(path.read_bytes())),
    "csv": ("csv.DictReader", bare_csv),
    "parquet": ("pyarrow", bare_parquet),
    "excel": ("python-calamine", bare_excel),
    "html": ("selectolax", bare_html),
    "email": ("email", lambda path: bare_email(path.read_bytes())),
    "mbox": ("mailbox", bare_mbox),
    "word": ("python-docx", bare_word),
    "pdf": ("pypdfium2", bare_pdf),
    "sgml": ("re.findall", lambda path: re.findall(r"(?s)<TEXT>(.*?)</TEXT>", path.read_text())),
    "muc": ("re.split", lambda path: re.split(r"(?m)^DEV-MUC3-\d+", path.read_text())),
}


def seconds(run):
    run()  # so that no import is timed
    return first_pass(lambda: None, lambda _: run(), REPEATS)[0]


def time_reader(name, count, folder):
    path = folder / f"{name}-{count}"
    path.write_bytes(SAMPLES[name]([SENTENCE.format(number) * 4 for number in range(count)]))
    assert sum(document.text.count("Haddad") for document in ruledsl.read(path, format=name)) == 4 * count
    ours = seconds(lambda: sum(1 for _ in ruledsl.read(path, format=name)))
    peer, bare = PEERS[name]
    theirs = seconds(lambda: bare(path))
    size = f"{path.stat().st_size / 1000:,.0f}"
    print_row([name, f"{count:,}", size, f"{ours * 1000:,.1f}", peer, f"{theirs * 1000:,.1f}"])


def time_command_line(count, folder):
    """One rule and one sentence a document: the case in which reading and writing weigh most."""
    texts = [SENTENCE.format(number) for number in range(count)]
    source, compiled = folder / "in.jsonl", folder / "one.rulec"
    source.write_bytes(SAMPLES["jsonl"](texts))
    ruledsl.compile(RULES).save(compiled)
    api = seconds(lambda: sum(1 for _ in ruledsl.load(compiled).extract_many(texts)))
    arguments = ["run", str(compiled), str(source), "-o", str(folder / "out.jsonl")]
    with redirect_stderr(io.StringIO()):
        command = seconds(lambda: command_line(arguments, standalone_mode=False))
    assert (folder / "out.jsonl").read_bytes().count(b"\n") == count
    print(
        f"\nJSONL to JSONL, {count:,} documents: {count / command:,.0f} a second without start-up,"
        f" {api / command:.0%} of `extract_many` on texts in memory ({count / api:,.0f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=10_000, help="paragraphs or records in the large input")
    parser.add_argument("--only", nargs="*", choices=list(SAMPLES), default=list(SAMPLES))
    options = parser.parse_args()
    print_header("Format", "Paragraphs", "kB", "ruledsl, CPU ms", "Peer", "Peer, CPU ms")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            for count in (SMALL, options.large):
                time_reader(name, count, Path(folder))
        time_command_line(options.large * 2, Path(folder))


if __name__ == "__main__":
    main()
