"""The one way by which users' text enters the page."""

import html
import re

from ruledsl.results import Scalar

# HTML cannot hold these, or a browser would show nothing for them.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def escaped(value: Scalar) -> str:
    """Safe between tags and in a quoted attribute."""
    return html.escape(_UNWRITABLE.sub(_stand_in, spelled(value)))


def spelled(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def excerpt(text: str, start: int, end: int, most: int = 80) -> str:
    """On one line, and cut short so that the page does not grow with the length of each span."""
    return " ".join(text[start : min(end, start + most)].split()) + "…" * (end - start > most)


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < ord(" ") else "\N{REPLACEMENT CHARACTER}"
