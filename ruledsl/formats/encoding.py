"""Turns text into UTF-8. Half a surrogate pair has no encoding, and becomes U+FFFD, which moves no offset."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import msgspec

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


def json_bytes(value: object) -> bytes:
    return encoded(_JSON.encode, value)


def as_json(value: object) -> str:
    return "{}" if value == {} else json_bytes(value).decode()
