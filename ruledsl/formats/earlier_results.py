"""Knows ruledsl's own output, and answer keys, which a run over a folder must not take for documents."""

import gzip
import os
import re
import zlib

_WRITTEN = re.compile(
    rb'\{"id":(?:"(?:[^"\\]|\\.)*"|-?\d+),"annotations":\[(?:\],"entities":\[|\{[^\n]*?"rule":)'
    rb"|<[A-Z][A-Z0-9_]*-[^\n]+-\d+> :=\r?\n"
    rb"|\xef\xbb\xbfdocument_id([,\t])(?:template\1template_id|type\1start\1end|relation\1arg1|entity\1type)"
    rb'|<!DOCTYPE html>(?s:.{0,1000})<meta name="generator" content="ruledsl'
    rb"|SQLite format 3\0(?s:.{52})RULE"
)
# A corpus may begin like these too, so they count only in the file that the run is told to write.
_ALSO_WRITTEN = re.compile(
    rb"\Z|-DOCSTART- \S+ O\n|\xef\xbb\xbfdocument_id\r\n"
    rb"|(?:<\?xml[^>]*>\s*<DOCS>\s*)?<DOC>\n<DOCNO>\S[^\n]*</DOCNO>\n<TEXT>\n(?s:.*?)<(?:ENAMEX|TIMEX|NUMEX) "
)
_ANSWER_KEY = re.compile(rb"(?:\s*+;[^\n]*+)*+\s*+0\.\s+MESSAGE: ID\s")  # MUC-4's, which lie beside its texts
_AUDIT = re.compile(rb'"ruledsl_audit": ?\{')
_PARQUET_KEY = b"\x18\x07ruledsl\x18"
_BRAT_RECORD = ".ruledsl-written"
_HEAD_BYTES = 1 << 18


def are_results(head: bytes, path: str) -> bool:
    return _WRITTEN.match(head) is not None or (head.startswith(b"PAR1") and _PARQUET_KEY in _parquet_footer(path))


def is_answer_key(head: bytes) -> bool:
    return _ANSWER_KEY.match(head) is not None or is_audit(head)


def is_audit(head: bytes) -> bool:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{") and _AUDIT.search(head) is not None


def is_earlier_output(path: str) -> bool:
    try:
        with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
        return are_results(head, path) or _ALSO_WRITTEN.match(head) is not None
    except (OSError, EOFError, zlib.error):
        return False


def is_folder_of_results(path: str) -> bool:
    return os.path.exists(os.path.join(path, _BRAT_RECORD))


def _parquet_footer(path: str) -> bytes:
    with open(path, "rb") as file:
        end = file.seek(max(0, os.fstat(file.fileno()).st_size - 8))
        file.seek(max(0, end - min(int.from_bytes(file.read(4), "little"), _HEAD_BYTES)))
        return file.read()
