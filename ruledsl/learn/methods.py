"""What a method of learning is, and the registry of them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Protocol

import msgspec

from ruledsl.diagnostics import listing
from ruledsl.documents import Document
from ruledsl.errors import UsageError
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import Base
from ruledsl.ruleset import Ruleset

# By name, the module whose `Learner` class is the method. Each is imported only when it is asked for.
METHODS = {
    "best": "ruledsl.learn.best.learner",
    "bwi": "ruledsl.learn.bwi",
    "whisk": "ruledsl.learn.whisk.learner",
    "autoslog": "ruledsl.learn.clauses.autoslog",
    "autoslog-ts": "ruledsl.learn.clauses.autoslog_ts",
    "crystal": "ruledsl.learn.clauses.crystal",
    "palka": "ruledsl.learn.clauses.palka",
    "liep": "ruledsl.learn.clauses.liep",
    "lp2": "ruledsl.learn.lp2.learner",
    "rapier": "ruledsl.learn.rapier.learner",
    "coref": "ruledsl.learn.coref.learner",
    "wrap-up": "ruledsl.learn.discourse.wrap_up",
    "kehler": "ruledsl.learn.discourse.kehler",
    "layout": "ruledsl.learn.layout.learner",
    "layout-basic": "ruledsl.learn.layout.basic",
}


class Task(msgspec.Struct, frozen=True):
    base: Base
    resolver: str | None
    seed: int
    progress: Callable[[str], object]
    warn: Callable[[str], object] = lambda _: None  # of what the user should know about the labels
    tolerance: float | None = None  # the share of a rule's hits that may be wrong


class Example(msgspec.Struct, frozen=True):
    gold: Labelled
    document: Document  # what the rules are run on


class Product(Protocol):
    """What was learned."""

    summary: str

    def files(self, name: str, use: str) -> dict[str, str]:
        """The texts for an output of this name, by file name. Rules begin with the statement `use`."""


class Method(Protocol):
    """One whose gold is not that of `score` also has a static `read_gold`, with the parameters of `labels_from`."""

    rules: Ruleset  # those that it runs over the examples

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        """Raises `UsageError` if the gold has no labels that it can use."""

    def fit(self, examples: Sequence[Example]) -> Product: ...


def method_named(name: str) -> type[Method]:
    method: type[Method] = import_module(METHODS[usual_spelling(name)]).Learner
    return method


def usual_spelling(name: str) -> str:
    """`(LP)²` is `lp2`, and `WrapUp` is `wrap-up`."""
    for known in METHODS:
        if _plain(known) == _plain(name):
            return known
    raise UsageError(f"`{name}` is not a method of learning: write {listing(METHODS, 'or')}")


def usual_method(gold: Sequence[Labelled]) -> str:
    if all(each.list_fields is not None for each in gold):
        return "layout"
    has_links = any(each.chains or each.pairs for each in gold)
    return "coref" if has_links and not any(each.spans or each.templates for each in gold) else "best"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
