"""Checks a label's offsets against its text, and names the likely cause when they disagree."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from ruledsl.evaluate.gold.file import LabelError
from ruledsl.evaluate.labels import Chain


def check_extent(text: str | None, start: int, end: int, quoted: str | None, name: str) -> None:
    """`quoted` is what the label says that it covers, if it says."""
    extent = f"{name}, from {start} to {end},"
    if not 0 <= start < end:
        raise LabelError(f"{extent} covers nothing: offsets start at 0, and the end is exclusive")
    if text is None or (end <= len(text) and quoted in (None, text[start:end])):
        return
    if end > len(text):
        fault = f"{extent} lies outside the text's {len(text):,} characters"
    else:
        fault = f"{extent} covers {text[start:end][:80]!r}, not {quoted!r}"
    for cause, covered in _other_readings(text, start, end):
        if covered is not None and (quoted is None or _composed(quoted) == _composed(covered)):
            raise LabelError(f"{fault}; its offsets seem to {cause}")
    raise LabelError(f"{fault}; offsets count code points from 0, and the end is exclusive")


def check_on_words(text: str, chains: list[Chain]) -> None:
    """Mentions quote nothing, so only this shows that they were counted in another text."""
    mentions = [mention for chain in chains for mention in chain]
    cut = [(start, end) for start, end in mentions if _is_in_word(text, start) or _is_in_word(text, end)]
    if 3 * len(cut) > len(mentions):
        start, end = cut[0]
        raise LabelError(
            f"{len(cut):,} of {len(mentions):,} mentions start or end inside a word, as {text[start:end][:60]!r} "
            f"from {start} to {end} does; offsets count code points from 0, and the end is exclusive"
        )


def _is_in_word(text: str, place: int) -> bool:
    """Only in scripts that have cases, since others may have no spaces."""
    return 0 < place < len(text) and text[place].islower() and (text[place - 1].islower() or text[place - 1].isupper())


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _other_readings(text: str, start: int, end: int) -> Iterator[tuple[str, str | None]]:
    for units, encoding, width in (("UTF-16 units", "utf-16-le", 2), ("UTF-8 bytes", "utf-8", 1)):
        data = text.encode(encoding, "replace")
        covered = data[start * width : end * width].decode(encoding, "replace") if end * width <= len(data) else None
        yield f"count {units}, but must count code points", covered
    for cause, other in (
        ("count two characters for a line end, where the text has one", text.replace("\n", "\r\n")),
        ("count one character for a line end, where the text has two", text.replace("\r\n", "\n")),
        ("count accents as composed, where the text has them apart", _composed(text)),
        ("count from 1, but must count from 0", " " + text),
    ):
        yield cause, other[start:end] if end <= len(other) else None
    yield "include the end, which must be exclusive", text[start : end + 1] if end < len(text) else None
