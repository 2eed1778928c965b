"""Brings together the two sides of each document, and makes sure that they speak of the same text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

import msgspec

from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.gold.conll2012 import has_no_words
from ruledsl.evaluate.gold.file import LabelError
from ruledsl.evaluate.gold.offsets import check_on_words
from ruledsl.evaluate.labels import Extent, JudgedPair, Labelled, LabelledSpan
from ruledsl.wording import counted

Note = Callable[[str], object]

_NOT_IN_POINTERS = re.compile(r"[\s<>\x00-\x1f\x7f-\x9f]")
_VISIBLE = re.compile(r"\S")
_MOST_NAMED = 3


class _Identified(Protocol):
    @property
    def id(self) -> str | int: ...
    @property
    def place(self) -> str: ...


Item = TypeVar("Item", bound=_Identified)


class Pair(NamedTuple):
    gold: Labelled
    found: Labelled | DocumentError


def id_key(document: _Identified) -> str:
    """7 is "7", and `a b` is the `a_b` that MUC output makes of it."""
    return _NOT_IN_POINTERS.sub("_", str(document.id))


def some_of(documents: Sequence[_Identified]) -> str:
    """How many there are, and the first few ids."""
    ids = ", ".join(str(each.id) for each in documents[:_MOST_NAMED]) + ", ..." * (len(documents) > _MOST_NAMED)
    return f"{counted(len(documents), 'document')} ({ids})"


def label_of(document: Labelled) -> str:
    return document.as_document().label()


def by_id(documents: Iterable[Item], side: str) -> dict[str, Item]:
    indexed: dict[str, Item] = {}
    for document in documents:
        if (first := indexed.get(key := id_key(document))) is not None:
            places = f" ({first.place} and {document.place})" if first.place else ""
            raise UsageError(f"the id `{document.id}` occurs twice in {side}{places}, so documents cannot be paired")
        indexed[key] = document
    return indexed


def repeated(documents: list[Labelled]) -> list[Labelled]:
    counts = Counter(map(id_key, documents))
    return [document for document in documents if counts.pop(id_key(document), 0) > 1]


def unlisted(gold: list[Labelled], others: Sequence[_Identified], side: str, note: Note) -> list[Labelled]:
    """The gold for documents that it does not list: empty if its format omits such, and otherwise unknown."""
    if not others:
        return []
    if not all(each.omits_empty for each in gold):
        note(f"left out, since only {side} has them and the gold does not: {some_of(others)}")
        return []
    note(f"the gold lists no template for {some_of(others)}, so any found there is a false hit")
    return [Labelled(each.id, templates=[], place=each.place) for each in others]


def pair_results(gold: list[Labelled], results: list[Labelled], note: Note) -> list[Pair]:
    if list(map(id_key, gold)) == list(map(id_key, results)):
        return [_checked(*each) for each in zip(gold, results, strict=True)]
    golds, founds = by_id(gold, "the gold"), by_id(results, "the results")
    if founds and golds.keys().isdisjoint(founds):
        if len(gold) == len(results) and all(map(_has_same_text, gold, results)):
            note("the two sides have different ids but the same texts, so documents are paired in order")
            return [_checked(*each) for each in zip(gold, results, strict=True)]
        if not all(each.omits_empty for each in (*gold, *results)):
            raise UsageError(f"no id is on both sides: the gold has {some_of(gold)}, the results {some_of(results)}")
    absent = [each for key, each in golds.items() if key not in founds]
    if results and all(each.omits_empty for each in results):
        absent = [each for each in absent if each.templates]
    if absent:
        note(f"the results have nothing for {some_of(absent)}, so all the gold there is missed")
    extra = unlisted(gold, [each for key, each in founds.items() if key not in golds], "the results' side", note)
    return [_checked(each, founds.get(id_key(each)) or Labelled(each.id)) for each in (*gold, *extra)]


def check_quotes(spans: Iterable[LabelledSpan], text: str, whose: str) -> None:
    for span in spans:
        if span.end > len(text):
            raise DocumentError(f"{whose} has a span that ends at {span.end}, in a text of {len(text):,} characters")
        if span.text is not None and span.text != (covered := text[span.start : span.end]):
            raise DocumentError(
                f"{whose} has {span.text[:60]!r} from {span.start} to {span.end}, where the text has {covered[:60]!r}"
            )


def _checked(gold: Labelled, found: Labelled) -> Pair:
    has_chains = (gold.chains is not None or gold.pairs is not None) and bool(found.chains)
    try:
        if gold.text == found.text or not (has_chains or (gold.spans is not None and found.spans)):
            return Pair(gold, found)
        if found.text is None:
            _check_offsets(found, gold.text or "", "the result")
        elif gold.text is None:
            _check_offsets(gold, found.text, "the gold")
        elif _has_same_tokens(gold, found):
            found = on_tokens(found, gold.text, gold.tokens or [])
        else:
            found = moved(found, gold.text)
        return Pair(gold, found)
    except (DocumentError, LabelError) as error:
        return Pair(gold, DocumentError(f"{label_of(gold)}: the two sides are not of the same text: {error}"))


def _check_offsets(document: Labelled, text: str, whose: str) -> None:
    mentions = [LabelledSpan("", *mention) for chain in document.chains or () for mention in chain]
    check_quotes([*(document.spans or ()), *mentions], text, whose)
    check_on_words(text, document.chains or [])


def _has_same_tokens(gold: Labelled, found: Labelled) -> bool:
    """Tools respell brackets and quotation marks, or write no words at all."""
    if not gold.tokens or not found.tokens or len(gold.tokens) != len(found.tokens):
        return False
    ours, theirs = ([(it.text or "")[start:end] for start, end in it.tokens or ()] for it in (gold, found))
    return has_no_words(gold) or has_no_words(found) or 2 * sum(map(str.__eq__, ours, theirs)) >= len(ours)


def _has_same_text(gold: Labelled, found: Labelled) -> bool:
    return gold.text is not None and found.text is not None and _squeezed(gold.text) == _squeezed(found.text)


def moved(found: Labelled, text: str, sides: tuple[str, str] = ("the result", "the gold")) -> Labelled:
    """With its offsets in a text that differs only in white space, as a tokenized one does."""
    ours, theirs = _squeezed(found.text or ""), _squeezed(text)
    if ours != theirs:
        at = next(
            (n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), min(len(ours), len(theirs))
        )
        raise DocumentError(f"{sides[0]} has {ours[at : at + 20]!r} where {sides[1]} has {theirs[at : at + 20]!r}")
    old, new = ([each.start() for each in _VISIBLE.finditer(it)] for it in (found.text or "", text))

    def placed(start: int, end: int) -> tuple[int, int]:
        first, last = bisect_left(old, start), bisect_left(old, end)
        return (new[first], new[last - 1] + 1) if first < last else (0, 0)

    spans = []
    for span in found.spans or ():
        (start, end), *others = [placed(*each) for each in ((span.start, span.end), *span.alternatives)]
        spans.append(msgspec.structs.replace(span, start=start, end=end, alternatives=tuple(others)))
    return msgspec.structs.replace(
        found,
        spans=found.spans and spans,
        chains=found.chains and [[placed(*mention) for mention in chain] for chain in found.chains],
        pairs=found.pairs and [JudgedPair(placed(*it.pronoun), placed(*it.name), it.corefers) for it in found.pairs],
        tokens=found.tokens and [placed(*token) for token in found.tokens],
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())


def on_tokens(document: Labelled, text: str | None, tokens: list[Extent]) -> Labelled:
    """With its chains on the same tokens of another text, which may space or spell them differently."""
    pairs = list(zip(document.tokens or (), tokens, strict=True))
    starts, ends = {old[0]: new[0] for old, new in reversed(pairs)}, {old[1]: new[1] for old, new in pairs}
    chains = [[(starts[start], ends[end]) for start, end in chain] for chain in document.chains or ()]
    return msgspec.structs.replace(document, text=text, tokens=tokens, chains=chains)
