"""Compiles a `coref` stage from its options and the English of `prelude/coref.rules`."""

from __future__ import annotations

import re
from typing import get_args

from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.list_files import Listing
from ruledsl.compiler.phases import compile_phase
from ruledsl.diagnostics import listing
from ruledsl.program.program import Coref, NameWords, Sieve
from ruledsl.syntax import tree
from ruledsl.text.folding import join_key

_SIEVES: dict[str, Sieve] = {sieve: sieve for sieve in get_args(Sieve)}
_SENTENCES_BACK = 3


def compile_coref(stage: tree.Coref, context: Context) -> Coref:
    types = {name.text: type_id for name in stage.types if (type_id := context.types.require(name)) is not None}
    people = [text for text, _ in context.gazetteers.from_prelude("@PersonType").entries()]
    sieves, within = list(_SIEVES.values()), _SENTENCES_BACK
    for name in stage.types:
        context.features.note_set(name.text, ["anaphor", "gender"])
        # "the supplier" describes a Supplier, and "the joint venture" a JointVenture.
        noun = " ".join(re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]+", name.text)).lower()
        _add_nouns(name, Listing(name.at.source, [noun], [{}], [name.at.line]), context)
    for option in stage.options:
        match option:
            case tree.Number():
                within = int(option.value)
            case tree.Sieves():
                sieves = [_SIEVES[name.text] for name in option.names if _is_among(name, _SIEVES, "sieves", context)]
            case tree.People():
                people = [
                    name.text for name in option.names if _is_among(name, types, "types that this links", context)
                ]
            case tree.Nouns() if _is_among(option.type, types, "types that this links", context):
                _add_nouns(option.type, context.gazetteers.read(option.entries, option.at), context)
    anaphors = compile_phase(context.symbols.from_prelude("anaphors", tree.Phase), context)
    people_ids = [type_id for name, type_id in types.items() if name in people]
    return Coref(place_of(stage.at), list(types.values()), people_ids, sieves, within, anaphors, _name_words(context))


def _is_among(name: tree.Name, known: dict[str, int] | dict[str, Sieve], what: str, context: Context) -> bool:
    if name.text not in known:
        message = f"`{name.text}` is not one of the {what}"
        context.report.unknown("unknown-option", message, name.at, known, f"write {listing(known, 'or')}")
    return name.text in known


def _add_nouns(described: tree.Name, nouns: Listing, context: Context) -> None:
    """Each noun gets an entry that names this type as well as those that it already describes."""
    type_nouns = context.gazetteers.from_prelude("@TypeNoun")
    known = {join_key(text): features for text, features in reversed(type_nouns.entries())}
    earlier = [known.get(join_key(text), {}) for text in nouns.texts]
    features = [
        old | new | {"type": f"{described.text} {old.get('type', '')}".strip()}
        for old, new in zip(earlier, nouns.features, strict=True)
    ]
    type_nouns.listings.insert(0, nouns._replace(features=features))


def _name_words(context: Context) -> NameWords:
    def words(name: str, feature: str = "") -> dict[str, str]:
        entries = reversed(context.gazetteers.from_prelude(name).entries())
        return {re.sub(r"[. ]", "", join_key(text)): str(features.get(feature, "")) for text, features in entries}

    suffixes = {suffix: form or suffix for suffix, form in words("@NameSuffix", "form").items()}
    plain = [list(words(name)) for name in ("@Article", "@MinorWord", "@ClauseOpener")]
    return NameWords(words("@NameTitle", "gender"), suffixes, *plain)
