"""A learned resolver as plain data, and its JSON file. docs/learning/coreference.md describes it."""

from __future__ import annotations

import math
from typing import Final, Literal, TypeAlias

import msgspec
from msgspec.structs import replace

from ruledsl.program.model_features import FEATURES, LARGEST_VALUE, vocabulary_name

MODEL_FORMAT: Final = 1

AnaphorKind: TypeAlias = Literal["pronoun", "name", "noun"]
Search: TypeAlias = Literal["closest", "best", "ranked"]


class Split(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Tests a number with `at_most`, or a word with `among`. `yes` and `no` are later nodes of its tree."""

    feature: str
    at_most: int | None = None
    among: list[str] | None = None
    yes: int
    no: int


Tree: TypeAlias = list[Split | float]  # the root comes first, and a number is a leaf


class Forest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A candidate scores the sum of its leaves, and can be chosen if that is above `threshold`."""

    anaphors: list[AnaphorKind]
    threshold: float
    trees: list[Tree]


class CorefModel(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    search: Search
    forests: list[Forest]

    def vocabularies(self) -> dict[str, list[str]]:
        """The words that the trees ask about."""
        words: dict[str, set[str]] = {}
        for forest in self.forests:
            for node in (node for tree in forest.trees for node in tree):
                if isinstance(node, Split) and node.among is not None:
                    words.setdefault(vocabulary_name(node.feature), set()).update(node.among)
        return {name: sorted(each) for name, each in words.items()}

    def without_pronouns(self) -> CorefModel | None:
        """None if it resolves nothing else."""
        forests = [replace(it, anaphors=[kind for kind in it.anaphors if kind != "pronoun"]) for it in self.forests]
        forests = [forest for forest in forests if forest.anaphors]
        return replace(self, forests=forests) if forests else None


class _Header(msgspec.Struct):
    format: int


def read_model(text: str) -> CorefModel:
    """Raises ValueError, with the cause."""
    try:
        if (found := msgspec.json.decode(text, type=_Header).format) != MODEL_FORMAT:
            raise ValueError(f"it has format {found}, but this ruledsl reads format {MODEL_FORMAT}")
        model = msgspec.json.decode(text, type=CorefModel)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    check_model(model)
    return model


def write_model(model: CorefModel) -> str:
    """JSON with a line for each tree."""
    forests = [
        f'{{"anaphors": {_json(forest.anaphors)}, "threshold": {_json(forest.threshold)}, "trees": [\n'
        + ",\n".join(map(_json, forest.trees))
        + "\n]}"
        for forest in model.forests
    ]
    return f'{{"format": {model.format}, "search": "{model.search}", "forests": [\n' + ",\n".join(forests) + "\n]}\n"


def check_model(model: CorefModel) -> None:
    """Raises ValueError unless the engine can run it."""
    kinds = [kind for forest in model.forests for kind in forest.anaphors]
    if not kinds or len(set(kinds)) < len(kinds):
        raise ValueError("it must have a forest for some kind of anaphor, and no two for one kind")
    for forest_number, forest in enumerate(model.forests, 1):
        if not forest.trees or not math.isfinite(forest.threshold):
            raise ValueError(f"forest {forest_number} needs a tree and a finite threshold")
        for tree_number, tree in enumerate(forest.trees, 1):
            if fault := _fault_of(tree):
                raise ValueError(f"tree {tree_number} of forest {forest_number} {fault}")
    for name, words in model.vocabularies().items():
        if len(words) > LARGEST_VALUE:
            raise ValueError(f"its trees ask about more than {LARGEST_VALUE} values of `{name}`")


def _fault_of(tree: Tree) -> str | None:
    children = []
    for index, node in enumerate(tree):
        if not isinstance(node, Split):
            if not math.isfinite(node):
                return "has a leaf that is not a finite number"
        elif node.feature not in FEATURES:
            return f"tests the unknown feature `{node.feature}`"
        elif vocabulary_name(node.feature) and (node.among is None or node.at_most is not None):
            return f"must test `{node.feature}` with `among` alone"
        elif not vocabulary_name(node.feature) and (node.at_most is None or node.among is not None):
            return f"must test `{node.feature}` with `at_most` alone"
        elif not (index < node.yes < len(tree) and index < node.no < len(tree)):
            return f"has a branch from node {index} that leads to no later node"
        else:
            children += [node.yes, node.no]
    if not tree:
        return "is empty"
    return None if sorted(children) == list(range(1, len(tree))) else "has a node with no parent, or with two"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
