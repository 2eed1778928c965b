"""Shows a model's trees as text."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import listing
from ruledsl.learn.base import quoted
from ruledsl.program.model_features import value_names
from ruledsl.program.models import CorefModel, Split, Tree
from ruledsl.wording import counted

_SEARCHES = {"closest": "the closest candidate", "best": "the best candidate", "ranked": "the best entity that agrees"}


def model_lines(model: CorefModel, most_trees: int | None = None) -> Iterator[str]:
    for forest in model.forests:
        kinds, is_sum = listing([f"{kind}s" for kind in forest.anaphors]).replace("`", ""), len(forest.trees) > 1
        total = f" in the sum of {len(forest.trees)} trees" if is_sum else ""
        yield f"For {kinds}: {_SEARCHES[model.search]}, if it scores above {forest.threshold:g}{total}"
        for number, tree in enumerate(forest.trees[:most_trees], 1):
            if is_sum:
                yield f"tree {number}"
            yield from _tree_lines(tree, None if is_sum else forest.threshold)
        if most_trees is not None and len(forest.trees) > most_trees:
            yield f"and {counted(len(forest.trees) - most_trees, 'more tree')}"


def _tree_lines(tree: Tree, threshold: float | None) -> Iterator[str]:
    waiting = [(0, -1, "always")]  # a node, its depth, and the test that leads to it
    while waiting:
        index, depth, test = waiting.pop()
        node, indent = tree[index], "|  " * depth
        if isinstance(node, Split):
            if index:
                yield f"{indent}{test}"
            yes, no = _tests(node)
            waiting += [(node.no, depth + 1, no), (node.yes, depth + 1, yes)]
        elif threshold is None:
            yield f"{indent}{test}: {node:+g}"
        else:
            yield f"{indent}{test}: {'link' if node > threshold else 'no link'} ({node:g})"


def _tests(split: Split) -> tuple[str, str]:
    feature, most = split.feature, split.at_most
    if most is None:
        words = ", ".join(map(quoted, split.among or []))
        return f"{feature} in ({words})", f"{feature} not in ({words})"
    if names := value_names(feature):
        cut = max(0, most + 1)
        return f"{feature} = {' or '.join(names[:cut])}", f"{feature} = {' or '.join(names[cut:])}"
    return f"{feature} <= {most}", f"{feature} > {most}"
