"""The spaCy pipeline component. spaCy imports this module through an entry point.

A document's result is kept in its `user_data` as JSON, since spaCy sends documents between processes, and saves them,
as MessagePack. The extension attributes decode it.
"""

import os
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec

from ruledsl.engine.values import INPUT_ORIGIN
from ruledsl.errors import UsageError
from ruledsl.formats.encoding import json_bytes
from ruledsl.integrations.input_types import InputTypes, checked_ruleset
from ruledsl.integrations.model_output import plain
from ruledsl.integrations.spacy_input import annotations_of, import_spacy
from ruledsl.limits import Limits, as_limits
from ruledsl.loading import load
from ruledsl.results import Annotation, Entity, Result
from ruledsl.ruleset import Functions, Ruleset

spacy = import_spacy()

_FILE = "rules.rulec"
_RESULT = msgspec.json.Decoder(Result)


class Settings(msgspec.Struct):
    rules: str | None = None
    ents: bool | list[str] = True
    overwrite: bool = False
    key: str = "ruledsl"
    labels: dict[str, str | None] | None = None
    spans: list[str] = []


class Component:
    def __init__(self, name: str, settings: Settings, functions: Functions | None, limits: Limits) -> None:
        self.name = name
        self.settings = settings
        self._functions = functions
        self._limits = limits
        self._ruleset: Ruleset | None = None
        self._source = settings.rules
        if settings.rules and os.path.isfile(settings.rules):
            self._source = os.path.abspath(settings.rules)
        spacy.tokens.Doc.set_extension(settings.key, getter=partial(_result_of, settings.key), force=True)
        spacy.tokens.Span.set_extension(settings.key, getter=partial(_annotation_of, settings.key), force=True)

    @property
    def ruleset(self) -> Ruleset:
        """Loaded at first use: `spacy.load` makes a component from its old settings before it hands over the rules."""
        if self._ruleset is None:
            if not self._source:
                raise UsageError(f'the component `{self.name}` has no rules: add it with config={{"rules": PATH}}')
            self._ruleset = load(self._source, functions=self._functions, limits=self._limits)
        return self._ruleset

    @ruleset.setter
    def ruleset(self, rules: Ruleset) -> None:
        self._ruleset = checked_ruleset(rules)
        for name in ("_input_types", "_entity_types"):
            self.__dict__.pop(name, None)

    @cached_property
    def _input_types(self) -> InputTypes:
        return InputTypes(self.ruleset, self.settings.labels)

    @cached_property
    def _entity_types(self) -> frozenset[str]:
        shown = [each.name for each in self.ruleset.program.types if not each.is_hidden]
        if isinstance(self.settings.ents, bool):
            return frozenset(shown if self.settings.ents else ())
        for name in self.settings.ents:
            if name not in shown:
                raise UsageError(f"`ents` names `{name}`, but the rules' annotations are {', '.join(shown)}")
        return frozenset(self.settings.ents)

    def __call__(self, doc: Any) -> Any:
        metadata = _metadata_of(doc)
        given_id = metadata.get("id", "doc")
        result = self.ruleset.extract(
            doc.text,
            id=given_id if isinstance(given_id, int) else str(given_id),
            metadata=metadata,
            annotations=annotations_of(self._input_types, doc, self.settings.spans),
        )
        doc.user_data["ruledsl", self.settings.key] = json_bytes(result)
        spans = [_span_of(doc, annotation) for annotation in result.annotations]
        doc.spans[self.settings.key] = spans
        _add_chains(doc, result.entities, f"{self.settings.key}_clusters_")
        if types := self._entity_types:
            made = [span for span in spans if span.label_ in types and span.id_ != INPUT_ORIGIN.name]
            _add_entities(doc, made, self.settings.overwrite)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.ruleset.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        return self._take(data)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.ruleset.save(Path(path, _FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        return self._take(Path(path, _FILE))

    def _take(self, source: bytes | Path) -> "Component":
        self.ruleset = load(source, functions=self._functions, limits=self._limits)
        return self


def make_component(
    nlp: Any,
    name: str,
    rules: Any,
    ents: Any,
    overwrite: Any,
    key: Any,
    labels: Any,
    spans: Any,
    functions: Any,
    limits: Any,
) -> Component:
    given = {"rules": rules, "ents": ents, "overwrite": overwrite, "key": key, "labels": labels, "spans": spans}
    try:
        settings = msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad setting of the component `{name}`: {error}") from None
    if not isinstance(functions, Mapping | None):
        raise UsageError('`functions` must be {"@misc": NAME}, a registered function that returns them by their names')
    return Component(name, settings, functions, as_limits(limits))


spacy.Language.factory(
    "ruledsl",
    default_config={**msgspec.structs.asdict(Settings()), "functions": None, "limits": None},
    assigns=["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob"],
    func=make_component,
)


def _metadata_of(doc: Any) -> dict[str, Any]:
    """`doc.user_data["date"]` or `doc._.date`, which spaCy keeps there too."""
    metadata = {}
    for key, value in doc.user_data.items():
        if isinstance(key, str):
            metadata[key] = plain(value)
        elif isinstance(key, tuple) and key[:1] == ("._.",) and key[2:] == (None, None):
            metadata[key[1]] = plain(value)
    return metadata


def _span_of(doc: Any, annotation: Annotation) -> Any:
    """One that cuts a token of spaCy's covers all of that token."""
    return doc.char_span(
        annotation.start, annotation.end, annotation.type, alignment_mode="expand", span_id=annotation.rule
    )


def _add_chains(doc: Any, entities: list[Entity], prefix: str) -> None:
    """A numbered group for each, which is how spaCy's own coreference gives them."""
    for key in [key for key in doc.spans if key.startswith(prefix)]:
        del doc.spans[key]
    for number, chain in enumerate((each for each in entities if len(each.mentions) > 1), 1):
        spans = [doc.char_span(start, end, chain.type, alignment_mode="expand") for start, end in chain.mentions]
        doc.spans[f"{prefix}{number}"] = spans


def _add_entities(doc: Any, spans: list[Any], overwrite: bool) -> None:
    """Entities cannot overlap, so the longest wins. Other tokens are left as they are, for later components."""
    if not overwrite:
        taken = {index for entity in doc.ents for index in range(entity.start, entity.end)}
        spans = [span for span in spans if taken.isdisjoint(range(span.start, span.end))]
    spans = spacy.util.filter_spans(spans)
    if overwrite:
        taken = {index for span in spans for index in range(span.start, span.end)}
        beaten = [entity for entity in doc.ents if not taken.isdisjoint(range(entity.start, entity.end))]
        for token in (token for entity in beaten for token in entity):
            token.ent_id = token.ent_kb_id = 0
        doc.set_ents([], outside=beaten, default="unmodified")
    doc.set_ents(spans, default="unmodified")


def _result_of(key: str, doc: Any) -> Result | None:
    if (data := doc.user_data.get(("ruledsl", key))) is None:
        return None
    result = _RESULT.decode(data)
    result.text = doc.text
    return result


def _annotation_of(key: str, span: Any) -> Annotation | None:
    """The one from which a span was made, with its exact offsets and its features."""
    if (data := span.doc.user_data.get(("ruledsl", key))) is None:
        return None
    annotations = _in_order(data)
    for index in range(bisect_left(annotations, span.start_char, key=lambda each: each.start), len(annotations)):
        each = annotations[index]
        if each.start >= span.end_char:
            break
        if (each.type, each.rule) == (span.label_, span.id_):
            made = _span_of(span.doc, each)
            if (made.start, made.end) == (span.start, span.end):
                return each
    return None


@lru_cache(maxsize=4)
def _in_order(data: bytes) -> list[Annotation]:
    return sorted(_RESULT.decode(data).annotations, key=lambda each: each.start)
