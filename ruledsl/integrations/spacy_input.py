"""A spaCy document's entities, noun chunks and tags as `input` annotations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ruledsl.errors import UsageError
from ruledsl.extras import import_extra
from ruledsl.integrations.input_types import InputTypes, Labels, Supplied
from ruledsl.ruleset import Ruleset

_TAGS = ("pos", "tag", "lemma", "dep", "morph")
_NO_MORPH = ("morph", "_")


def import_spacy(module: str = "spacy") -> Any:
    return import_extra(module, "spacy", "working with spaCy")


def from_spacy(rules: Ruleset, doc: Any, *, labels: Labels | None = None, spans: Sequence[str] = ()) -> list[Supplied]:
    """Those of the types that the rules declare, for `annotations=`. `spans` names groups in `doc.spans` to add."""
    types = InputTypes(rules, labels)
    if not isinstance(doc, import_spacy("spacy.tokens").Doc):
        raise UsageError(f"`doc` must be a spaCy Doc, such as `nlp(text)` gives, not {type(doc).__name__}")
    return annotations_of(types, doc, [spans] if isinstance(spans, str) else spans)


def annotations_of(types: InputTypes, doc: Any, groups: Sequence[str]) -> list[Supplied]:
    if not types.declared or not len(doc):
        return []
    spans = list(doc.ents)
    for group in groups:
        if group not in doc.spans:
            raise UsageError(f"`doc.spans` has no group `{group}`; it has {', '.join(doc.spans) or 'none'}")
        spans += doc.spans[group]
    supplied: list[Supplied] = [
        (name, span.start_char, span.end_char, _features(span))
        for span in spans
        if len(span) and (name := types.of(span.label_))
    ]
    if name := types.of("NP"):
        supplied += _noun_chunks(doc, name)
    if "Token" in types.declared:
        supplied += _tokens(doc)
    return supplied


def _features(span: Any) -> dict[str, Any]:
    features = {"label": span.label_, "id": span.id_, "kb_id": span.kb_id_}
    return {name: value for name, value in features.items() if value}


def _noun_chunks(doc: Any, name: str) -> list[Supplied]:
    if doc.noun_chunks_iterator is None:
        raise UsageError(f"the rules declare `input {name}`, but spaCy has no noun chunks for `{doc.lang_}`")
    if not doc.has_annotation("DEP"):
        raise UsageError(f"the rules declare `input {name}`, which needs spaCy's parser to have run before them")
    return [
        (name, chunk.start_char, chunk.end_char, {"root": chunk.root.text, "dep": chunk.root.dep_})
        for chunk in doc.noun_chunks
    ]


def _tokens(doc: Any) -> Iterator[Supplied]:
    """From one array, which is several times quicker than asking each token."""
    rows = doc.to_array(["IDX", "LENGTH", *map(str.upper, _TAGS)]).tolist()
    texts = {key: doc.vocab.strings[key] for key in {key for row in rows for key in row[2:]}}
    for start, length, *keys in rows:
        features = {
            name: texts[key] for name, key in zip(_TAGS, keys, strict=True) if key and (name, texts[key]) != _NO_MORPH
        }
        if features:
            yield "Token", start, start + length, features
