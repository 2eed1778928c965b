"""Compiles a `coref` statement into stages, from its options and the English of `prelude/coref.rules`."""

from __future__ import annotations

import re

from msgspec.structs import replace

from ruledsl.compiler.context import Context, place_of
from ruledsl.compiler.coref_options import CorefOptions
from ruledsl.compiler.list_files import Listing
from ruledsl.compiler.phases import compile_phase
from ruledsl.compiler.relations import PART_OF
from ruledsl.compiler.symbols import BUILT_IN_SIEVES
from ruledsl.program.program import Coref, NameWords, Stage
from ruledsl.syntax import tree
from ruledsl.text.folding import join_key

# With `mentions`, the engine looks words up in these by name, though no rule may use them.
_PRELUDE_LISTS = ("@TypeNoun", "@ReportingVerb", "@Contrasting")
_OPTIONAL_LISTS = ("@CorefNoun", "@CorefVerb", "@CorefNickname", "@CorefNameKind")


def compile_coref(statement: tree.Coref, context: Context) -> list[tuple[tree.Statement, Stage]]:
    """A rule sieve is a phase, and a run of built-in sieves one `Coref`. The first and last stages are `Coref`s."""
    late_help = f"the `coref` at {statement.at} and its sieves see only what is made before: move that phase up"
    with context.types.advising(late_help):
        options = CorefOptions(statement, context)
        blank = _without_sieves(statement, options, context)
        anaphors = None
        if options.mentions is None:
            anaphors = compile_phase(context.symbols.from_prelude("anaphors", tree.Phase), context)
        else:
            _keep_word_lists(statement, context)
        stages: list[tuple[tree.Statement, Stage]] = [(statement, replace(blank, anaphors=anaphors, is_first=True))]
        for name in options.order.names:
            is_disabled = name.text in context.symbols.disabled_sieves
            if name.text not in BUILT_IN_SIEVES:
                sieve = context.symbols.sieves()[name.text]
                context.listed_sieves.add(sieve.at)
                stages += [] if is_disabled else [(sieve, compile_phase(sieve, context))]
                context.types.finish_stage(sieve)
            elif not is_disabled:
                stages.append((statement, _with_sieve(_taken_last(stages, blank), name, options, context)))
    stages.append((statement, replace(_taken_last(stages, blank), is_last=True)))
    return stages


def _taken_last(stages: list[tuple[tree.Statement, Stage]], blank: Coref) -> Coref:
    """The last stage, which is removed, if it can take more built-in sieves."""
    last = stages[-1][1]
    if not isinstance(last, Coref):
        return blank
    stages.pop()
    return last


def _with_sieve(stage: Coref, name: tree.Name, options: CorefOptions, context: Context) -> Coref:
    sieve = BUILT_IN_SIEVES[name.text]
    if sieve == "parts":
        stage = replace(stage, part_of=context.relations.id_of(tree.Name(name.at, PART_OF), 2))
    elif sieve == "learned" or (sieve == "pronouns" and stage.algorithm == "learned"):
        stage = replace(stage, model=options.model)
    return replace(stage, sieves=[*stage.sieves, sieve])


def _without_sieves(statement: tree.Coref, options: CorefOptions, context: Context) -> Coref:
    for name in options.type_names:
        context.features.note_set(name.text, ["anaphor", "gender"])
        # "the supplier" describes a Supplier, and "the joint venture" a JointVenture.
        noun = " ".join(re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]+", name.text)).lower()
        _add_nouns(name, Listing(name.at.source, [noun], [{}], [name.at.line]), context)
    for nouns in options.nouns:
        _add_nouns(nouns.type, context.gazetteers.read(nouns.entries, nouns.at), context)
    return Coref(
        place=place_of(statement.at),
        types=list(options.types.values()),
        people=[type_id for name, type_id in options.types.items() if name in options.people],
        sieves=[],
        within=options.within,
        anaphors=None,
        words=_name_words(context),
        mentions=options.mentions,
        algorithm=options.algorithm,
        is_first=False,
        is_last=False,
    )


def _keep_word_lists(statement: tree.Coref, context: Context) -> None:
    names = [context.symbols.from_prelude(name, tree.Gazetteer).name for name in _PRELUDE_LISTS]
    names += filter(context.symbols.is_declared, (tree.Name(statement.at, name) for name in _OPTIONAL_LISTS))
    for name in names:
        context.gazetteers.require(name)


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
