"""Reads the options of a `coref`, and then those of each `extend coref` that changes it."""

from __future__ import annotations

from collections.abc import Collection
from typing import get_args

from ruledsl.compiler.context import Context
from ruledsl.compiler.modules import read_named
from ruledsl.compiler.sieves import SieveOrder
from ruledsl.diagnostics import listing
from ruledsl.program.models import CorefModel, read_model
from ruledsl.program.program import Algorithm
from ruledsl.shipped import SHIPPED, shipped_file
from ruledsl.syntax import tree

_ALGORITHMS: dict[str, Algorithm] = {algorithm: algorithm for algorithm in get_args(Algorithm)}
_NEED_MENTIONS = ("speakers", "hypernyms", "parts", "learned")
_SENTENCES_BACK = 3
_MODELS = "std/coref/models"


class CorefOptions:
    """Of two options of one kind the later holds, except that `add`, `nouns` and an extension's `people` add."""

    def __init__(self, coref: tree.Coref, context: Context) -> None:
        self._context = context
        parts: list[tree.Coref | tree.ExtendCoref] = [coref, *context.symbols.coref_changes.get(coref.at, [])]
        self.type_names = [name for part in parts for name in part.types]
        self.types = {
            name.text: type_id for name in self.type_names if (type_id := context.types.require(name)) is not None
        }
        self.people = [text for text, _ in context.gazetteers.from_prelude("@PersonType").entries()]
        self.nouns: list[tree.Nouns] = []
        self.within = _SENTENCES_BACK
        self.order = SieveOrder(coref, context)
        self._mentions: tree.Name | None = None
        self._algorithm: tree.Name | None = None
        self._model: tree.Model | None = None
        for part in parts:
            for option in part.options:
                self._apply(option, part is not coref)
        self.mentions = context.types.require(self._mentions) if self._mentions else None
        self.algorithm = _ALGORITHMS[self._algorithm.text if self._algorithm else "nearest"]
        self.model = self._checked_model()
        self._check_needs_of_mentions()
        self._give_pronouns_to_algorithm()

    def _give_pronouns_to_algorithm(self) -> None:
        """Where a model resolves everything, as in `std.coref`, naming an algorithm takes the pronouns from it."""
        listed = [name.text for name in self.order.names]
        if self._algorithm and self.algorithm != "learned" and "learned" in listed and "pronouns" not in listed:
            self.order.names.insert(listed.index("learned"), tree.Name(self._algorithm.at, "pronouns"))
            self.model = self.model and (self.model.without_pronouns() or self.model)

    def _apply(self, option: tree.CorefOption, is_extension: bool) -> None:
        match option:
            case tree.Number():
                self.within = int(option.value)
            case tree.Sieves():
                self.order.replace(option)
            case tree.AddSieves():
                self.order.add(option)
            case tree.Mentions():
                self._mentions = option.type
            case tree.Algorithm() if self._is_among(option.name, _ALGORITHMS, "algorithms"):
                self._algorithm = option.name
            case tree.Model():
                self._model = option
            case tree.People():
                named = [name.text for name in option.names if self._is_linked(name)]
                self.people = self.people * is_extension + named
            case tree.Nouns() if self._is_linked(option.type):
                self.nouns.append(option)

    def _is_linked(self, name: tree.Name) -> bool:
        return self._is_among(name, dict.fromkeys(each.text for each in self.type_names), "types that this links")

    def _is_among(self, name: tree.Name, known: Collection[str], what: str) -> bool:
        if name.text not in known:
            message = f"`{name.text}` is not one of the {what}"
            self._context.report.unknown("unknown-option", message, name.at, known, f"write {listing(known, 'or')}")
        return name.text in known

    def _running(self, *sieves: str) -> list[tree.Name]:
        disabled = self._context.symbols.disabled_sieves
        return [name for name in self.order.names if name.text in sieves and name.text not in disabled]

    def _checked_model(self) -> CorefModel | None:
        """Only if something uses it."""
        report, users = self._context.report, self._running("learned")
        if self._algorithm and self._algorithm.text == "learned" and self._running("pronouns"):
            users.append(self._algorithm)
        if self._model is None:
            for user in users:
                help = f'add `model "FILE"`, made by `ruledsl learn --method coref`, or {_shipped_choices()}'
                report.error("missing-option", "`learned` needs a model", user.at, help)
            return None
        model = self._read_model(self._model.target)
        if model and not users and not self._model.at.source.name.startswith(SHIPPED):
            help = "add `algorithm learned` for pronouns alone, or `add learned` for every kind of mention"
            report.warning("unused-model", "nothing uses this model", self._model.at, help)
        return model if users else None

    def _read_model(self, target: tree.String | tree.Name) -> CorefModel | None:
        store, report = self._context.store, self._context.report
        if isinstance(target, tree.String):
            name = store.name_beside(target.at.source, target.value)
        elif "." in target.text:
            fix = f'"{target.text}"'
            report.error("unquoted-text", "a file's name needs quotes", target.at, f"write `{fix}`", fix=fix)
            return None
        elif not store.has_shipped(name := f"{SHIPPED}{_MODELS}/{target.text}.json"):
            help = f'write {_shipped_choices()}; your own file goes in quotes: `model "{target.text}.json"`'
            message = f"no shipped model is named `{target.text}`"
            report.unknown("unknown-option", message, target.at, _shipped_models(), help)
            return None
        source = read_named(store, name, target.at, report)
        try:
            return read_model(source.text) if source else None
        except ValueError as error:
            help = "`ruledsl learn --method coref` makes one"
            report.error("bad-model", f"cannot use {store.path_of(name)} as a model: {error}", target.at, help)
            return None

    def _check_needs_of_mentions(self) -> None:
        for name in [] if self._mentions else self._running(*_NEED_MENTIONS):
            message = f"the sieve `{name.text}` needs the option `mentions`"
            help = f"write `use std.coref`, which finds mentions, and then `extend coref {{ add {name.text} }}`"
            self._context.report.error("missing-option", message, name.at, help)


def _shipped_models() -> list[str]:
    return sorted(file.stem for file in shipped_file(_MODELS).glob("*.json"))


def _shipped_choices() -> str:
    return listing([f"model {name}" for name in _shipped_models() or ["NAME"]], "or")
