"""Tells the tags that are labels from the angle brackets that are text, in files that are not XML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from ruledsl.formats.readers.sgml_fields import ATTRIBUTES

# These name their type in an attribute, and are tags wherever they stand.
MUC_TAGS = frozenset({"enamex", "timex", "numex", "timex2", "timex3"})
STRUCTURE = frozenset({"sentence", "paragraph", "s", "p", "coref"})
FORMATTING = frozenset({"a", "b", "i", "u", "em", "strong", "font", "sub", "sup", "html", "head", "div", "pre"})
COREF = re.compile(r"<COREF\s[^<>]*\bID\s*=", re.IGNORECASE)
DOC = re.compile(rf"(?:^|>)[ \t]*<DOC{ATTRIBUTES}>", re.IGNORECASE | re.MULTILINE)

_TAG = re.compile(rf"<(/|[bBeE]_(?=\w+[xX]\b))?([^\W\d][\w.-]*+){ATTRIBUTES}>")


class Tag(NamedTuple):
    name: str  # as written
    is_end: bool
    attributes: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.name.lower()


def all_tags(text: str) -> list[Tag]:
    return [Tag(each[2], each[1] in ("/", "e_", "E_"), each[3], *each.span()) for each in _TAG.finditer(text)]


def label_names(tags: list[Tag], known: Set[str]) -> set[str]:
    """A plain tag is a label if the rules or earlier files name it, or if this file both opens and closes it."""
    opened, closed = ({tag.key for tag in tags if tag.is_end == is_end} for is_end in (False, True))
    return (((opened & closed) - FORMATTING) | ((opened | closed) & (known | MUC_TAGS))) - STRUCTURE


def label_tags(text: str, known: Set[str]) -> Iterator[Tag]:
    """In a `<DOC>`, a plain tag that has a line to itself is taken for a field."""
    tags = all_tags(text)
    names, has_fields = label_names(tags, known), DOC.search(text) is not None
    for tag in tags:
        is_amid_words = tag.is_end and text[tag.end : tag.end + 2].strip(" ")[:1] not in ("", "\r", "\n", "<")
        if tag.key in names and (tag.key in MUC_TAGS or is_amid_words or not has_fields):
            yield tag
