"""Finds which of a table's columns, or of a record's keys, hold the text and the id."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from ruledsl.formats.decoding import NotTextError

# Each column's values in the first records.
Sample: TypeAlias = Mapping[str, Sequence[object]]

_BODY_NAMES = ("body", "content", "contents", "fulltext", "rawtext", "bodytext", "plaintext", "txt")
_PROSE_NAMES = (
    *("abstract", "article", "comment", "description", "document", "message", "narrative", "note", "notes"),
    *("paragraph", "passage", "post", "report", "review", "sentence", "story", "summary", "transcript", "tweet"),
)
_TITLE_NAMES = ("title", "headline", "subject")
TEXT_NAMES = ("text", *_BODY_NAMES, *_PROSE_NAMES)
ID_NAMES = ("id", "docid", "documentid", "docno", "uid", "uuid", "identifier")
_ENDS_IN_ID = re.compile(r".+(?:[ _-](?i:id)|[a-z]I[dD])")
_HEADING = r'"?(?:\w[\w .:/()#-]{0,60})?"?'
_HEADER = re.compile(rf"{_HEADING}([,;\t|]){_HEADING}(?:\1{_HEADING})*[\r\n]")
_WORDS_OF_PROSE = 4
_MOST_LISTED = 30


class NoColumnError(NotTextError):
    pass


def plain(name: str) -> str:
    """`Doc ID`, `doc_id` and `docId` are one name."""
    return re.sub(r"[\W_]+", "", name).casefold()


def begins_with_header(head: str) -> bool:
    """Whether the first line is a row of headings that names the text or the id, which prose would not be."""
    found = _HEADER.match(head)
    names = set(map(plain, found.group().split(found.group(1)))) if found else set()
    return not names.isdisjoint(TEXT_NAMES + ID_NAMES)


def text_columns(sample: Sample, named: Sequence[str], id_name: str | None) -> list[str]:
    if named:
        return [_column_named(name, sample) for name in named]
    if "text" in sample:
        return ["text"]
    words = {name: _mean_words(values) for name, values in sample.items() if name != id_name}
    prose = [name for name in words if words[name] >= _WORDS_OF_PROSE]
    longest = max(prose, key=words.__getitem__, default=None)
    rivals = [name for name in words if words[name] and longest in (None, name)]
    choices = (
        [name for name in words if plain(name) == "text"],
        [name for name in words if plain(name) in _BODY_NAMES and (name in prose or not prose)],
        [name for name in rivals if plain(name) in _PROSE_NAMES or plain(name).endswith("text")],
        [name for name in prose if name == longest or plain(name) not in _TITLE_NAMES],
        [name for name in words if words[name] >= 2 or (words[name] and len(words) == 1) or len(sample) == 1],
        [name for name in words if plain(name) in _PROSE_NAMES],
    )
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found
    doubt = f"the text could be in {_listed(found, 'or')}" if found else "no column looks like the text"
    raise NoColumnError(f"{doubt}; name it with `--text-column NAME`. The columns are {_listed(list(sample))}")


def id_column(sample: Sample, named: str | None, may_guess: bool = True) -> str | None:
    if named:
        return _column_named(named, sample)
    if "id" in sample:
        return "id"
    for usual in ID_NAMES:
        if found := [name for name in sample if plain(name) == usual]:
            return found[0]
    # `customer_id` may repeat further down, so only a first column is taken for the record's own.
    first = next(iter(sample), "")
    if may_guess and _ENDS_IN_ID.fullmatch(first):
        values = list(map(str, sample[first]))
        return first if len(set(values)) == len(values) else None
    return None


def _column_named(name: str, sample: Sample) -> str:
    found = [name] if name in sample else [each for each in sample if plain(each) == plain(name)]
    if len(found) != 1:
        raise NoColumnError(f"there is no column `{name}`. The columns are {_listed(list(sample))}")
    return found[0]


def _mean_words(values: Sequence[object]) -> float:
    texts = [value[:2000] for value in values if isinstance(value, str) and value.strip()]
    return sum(len(text.split()) for text in texts if any(map(str.isalpha, text))) / max(len(texts), 1)


def _listed(names: list[str], conjunction: str = "and") -> str:
    shown = [f"`{name[:60]}`" for name in names[:_MOST_LISTED]]
    shown += [f"{len(names) - _MOST_LISTED:,} more"] * (len(names) > _MOST_LISTED)
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if len(shown) > 1 else "".join(shown) or "none"
