"""Picks the output format, and imports only its writer."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

from ruledsl.errors import UsageError
from ruledsl.formats.writers.base import Writer, WriterOptions
from ruledsl.program.program import Program

FORMATS = {
    "muc": "muc:MucWriter",
    "muc4": "muc4:Muc4Writer",
    "jsonl": "jsonl:JsonlWriter",
    "csv": "delimited:CsvWriter",
    "tsv": "delimited:TsvWriter",
    "sqlite": "sqlite:SqliteWriter",
    "parquet": "parquet:ParquetWriter",
    "inline": "inline:InlineWriter",
    "xml": "inline:XmlWriter",
    "brat": "brat:BratWriter",
    "conll": "conll:ConllWriter",
    "html": "html.writer:HtmlWriter",
}

_OTHER_EXTENSIONS = {
    "jsonl": ("json", "ndjson", "jsonlines"),
    "tsv": ("tab",),
    "sqlite": ("sqlite3", "db", "db3"),
    "parquet": ("pq", "parq"),
    "inline": ("sgml", "sgm"),
    "brat": ("ann",),
    "conll": ("iob", "iob2", "bio"),
    "html": ("htm",),
}
# A file with such a name would be opened by a program that cannot read it. Each has what comes nearest.
_NOT_WRITTEN = {
    "csv": ("xlsx", "xlsm", "xls", "ods", "numbers"),
    "html": ("docx", "doc", "odt", "rtf", "pdf", "pptx", "png", "svg"),
    "parquet": ("arrow", "feather", "orc", "avro", "h5", "hdf5"),
    "sqlite": ("duckdb", "mdb", "accdb", "sql"),
    "conll": ("conllu", "spacy"),
    "jsonl": ("yaml", "yml", "toml", "pkl", "pickle", "xmi"),
    "jsonl.gz": ("zip", "bz2", "xz", "zst", "7z", "tar", "tgz"),
}


def is_gzipped(output: Path) -> bool:
    return output.suffix.lower() == ".gz"


def format_for(output: Path | None) -> str:
    if output is None:
        return "muc"
    extension = Path(output.stem if is_gzipped(output) else output.name).suffix.lower().removeprefix(".")
    for nearest, extensions in _NOT_WRITTEN.items():
        if extension in extensions:
            raise UsageError(f"cannot write {output}: ruledsl writes no .{extension} files; the nearest is .{nearest}")
    usual = extension if extension in FORMATS else "muc"
    return next((name for name, extensions in _OTHER_EXTENSIONS.items() if extension in extensions), usual)


def split_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """Each item may be several, with commas between."""
    names = (given if isinstance(given, str) else ",".join(given)).split(",")
    return tuple(dict.fromkeys(name.strip() for name in names if name.strip()))


def writer_for(output_format: str, program: Program, options: WriterOptions | None = None) -> Writer:
    if output_format not in FORMATS:
        raise UsageError(f"there is no format `{output_format}`; the formats are {', '.join(FORMATS)}")
    options = options or WriterOptions()
    kind = _class_of(output_format)
    for name, value in options._asdict().items():
        if value and name not in kind.takes:
            others = ", ".join(each for each in FORMATS if name in _class_of(each).takes)
            raise UsageError(f"`{name}` does not apply to the format `{output_format}`, only to {others}")
    arguments = [options] if kind.takes else []
    return kind(program, *arguments)


def _class_of(output_format: str) -> type[Writer]:
    kind: type[Writer] = resolve_name(f"{__package__}.{FORMATS[output_format]}")
    return kind
