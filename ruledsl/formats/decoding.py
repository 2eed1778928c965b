"""Bytes to text."""

import codecs
import io
import re

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_AS_WINDOWS = "ruledsl.windows"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class NotTextError(ValueError):
    """The message completes "cannot read FILE: "."""


def encoding_of(data: bytes) -> str:
    import chardet

    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise NotTextError(f"it is not text in UTF-8, UTF-16 or Windows-1252 (see byte {error.start:,})") from None
    # Old wire formats do hold a control character here and there.
    if "\0" in text or len(_CONTROL.findall(text, 0, 10_000)) > 3 + min(len(text), 10_000) // 50:
        raise NotTextError("it is a binary file, not text")
    return text


def decoding_stream(stream: io.BufferedReader, head: bytes, newline: str | None) -> io.TextIOWrapper:
    """For a file of any size. Bytes that do not fit the encoding of its `head` become lone surrogates."""
    if b"\0" not in head:
        head = head[: head.rfind(b"\n") + 1] or head  # it may end within a character
        if head.isascii():  # which says nothing about the rest
            return io.TextIOWrapper(stream, "utf-8", _AS_WINDOWS, newline)
    return io.TextIOWrapper(stream, encoding_of(head), "surrogateescape", newline)


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "surrogateescape"), error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
