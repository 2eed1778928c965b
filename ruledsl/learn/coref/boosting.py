"""Boosted trees that rank an anaphor's candidates against each other, and against having no antecedent.

The scores go through a softmax, in which "no antecedent" has the score 0. The loss is the negative logarithm of the
probability of all right answers together, so the trees may settle on whichever antecedent is easiest to tell.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruledsl.extras import import_extra
from ruledsl.learn.coref.choices import Choice
from ruledsl.program.model_features import FEATURES, vocabulary_name
from ruledsl.program.models import Split, Tree

# Where labels are few, these keep a chance pattern from counting against a link.
_NEVER_AGAINST = ["gender_match", "number_match", "animacy_match", "class_match", "kinship", "is_described_type"]
_NEVER_AGAINST += ["same_head", "same_words", "is_alias", "tail_match", "possessor_match", "entity.salience"]
_NEVER_FOR = ["sentences", "paragraphs", "new_words", "is_contrast"]

_TOTAL_RATE = 12.0  # the number of trees times the learning rate
_SETTINGS = {
    "num_leaves": 20,
    "max_depth": 7,
    "lambda_l2": 5.0,
    "feature_fraction": 0.5,
    "cat_smooth": 20.0,
    "cat_l2": 20.0,
    "max_cat_threshold": 12,
    "min_data_in_bin": 1,
    "min_sum_hessian_in_leaf": 1e-3,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def fit_trees(choices: Sequence[Choice], matrix: Any, words: dict[str, list[str]], count: int, seed: int) -> list[Tree]:
    numpy = import_extra("numpy", "learn", "learning")
    lightgbm = import_extra("lightgbm", "learn", "learning a ranker")
    rows = [first + rank for _, first, answer in choices for rank in range(len(answer.right))]
    softmax = _Softmax(choices, numpy)
    settings = _SETTINGS | {
        "objective": lambda scores, _: softmax.derivatives(scores),
        "learning_rate": _TOTAL_RATE / count,
        "min_data_in_leaf": max(1, min(30, len(choices) // 20)),
        "min_data_per_group": max(2, min(100, len(choices) // 10)),
        "monotone_constraints": [(name in _NEVER_AGAINST) - (name in _NEVER_FOR) for name in FEATURES],
        "seed": seed,
    }
    worded = [column for column, name in enumerate(FEATURES) if vocabulary_name(name)]
    data = lightgbm.Dataset(matrix[rows].astype(numpy.float32), categorical_feature=worded, params={"verbosity": -1})
    dumped = lightgbm.train(settings, data, count).dump_model()
    return [_converted(each["tree_structure"], words) for each in dumped["tree_info"]]


class _Softmax:
    def __init__(self, choices: Sequence[Choice], numpy: Any) -> None:
        self._numpy = numpy
        self._sizes = numpy.array([len(each.answer.right) for each in choices])
        self._starts = numpy.cumsum(self._sizes) - self._sizes
        self._right = numpy.array([is_right for each in choices for is_right in each.answer.right])
        self._alone = numpy.array([each.answer.may_stay_alone for each in choices])

    def derivatives(self, scores: Any) -> tuple[Any, Any]:
        """The first and the second, of the loss."""
        odds = self._numpy.exp(scores.clip(-30, 30))
        believed, wanted = self._shares(odds, 1.0), self._shares(odds * self._right, self._alone)
        return believed - wanted, (believed * (1 - believed)).clip(1e-6)

    def _shares(self, odds: Any, alone: Any) -> Any:
        return odds / (self._numpy.add.reduceat(odds, self._starts) + alone).repeat(self._sizes)


def _converted(root: dict[str, Any], words: dict[str, list[str]]) -> Tree:
    tree: Tree = []
    names = list(FEATURES)

    def add(node: dict[str, Any]) -> int:
        index = len(tree)
        tree.append(round(float(node.get("leaf_value", 0)), 3))
        if "split_feature" not in node:
            return index
        feature, left, right = names[node["split_feature"]], add(node["left_child"]), add(node["right_child"])
        if not vocabulary_name(feature):
            tree[index] = Split(feature=feature, at_most=int(node["threshold"] // 1), yes=left, no=right)
            return index
        # Words outside the vocabulary have the number 0 and no name, so the test lists the side that lacks them.
        numbers = {int(each) for each in str(node["threshold"]).split("||")}
        known = enumerate(words[vocabulary_name(feature)], 1)
        among = sorted(word for number, word in known if (number in numbers) != (0 in numbers))
        yes, no = (right, left) if 0 in numbers else (left, right)
        tree[index] = Split(feature=feature, among=among, yes=yes, no=no)
        return index

    add(root)
    return tree
