"""Text to bytes. In UTF-8, half a surrogate pair has no encoding, and becomes U+FFFD, which moves no offset."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from typing import Any

import msgspec

from ruledsl.formats.decoding import encoding_of

_BIG_ENDIAN = {codecs.BOM_UTF16_BE: "utf-16-be", codecs.BOM_UTF32_BE: "utf-32-be"}  # Python writes its own order
_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON = msgspec.json.Encoder(enc_hook=str)  # metadata may be of any type


def encodable(value: Any) -> Any:
    """The same data without surrogates."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list | tuple):
        return [encodable(each) for each in value]
    if isinstance(value, dict):
        return {encodable(key): encodable(each) for key, each in value.items()}
    return encodable(msgspec.to_builtins(value, enc_hook=str)) if isinstance(value, msgspec.Struct) else value


def encoded(encode: Callable[[Any], bytes], value: object) -> bytes:
    try:
        return encode(value)
    except UnicodeEncodeError:
        return encode(encodable(value))


def utf8(text: str) -> bytes:
    return encoded(str.encode, text)


def encoded_like(earlier: bytes, text: str) -> bytes:
    """For rewriting a file: in its encoding and byte order. Raises `UnicodeEncodeError` if that lacks a character."""
    if encoding := _BIG_ENDIAN.get(earlier[:2]) or _BIG_ENDIAN.get(earlier[:4]):
        return ("\ufeff" + text).encode(encoding)
    return text.encode("utf-8" if earlier.isascii() and b"\0" not in earlier else encoding_of(earlier))


def json_bytes(value: object) -> bytes:
    return encoded(_JSON.encode, value)


def as_json(value: object) -> str:
    return "{}" if value == {} else json_bytes(value).decode()
