"""One decision tree over pairs of mentions, after Soon, Ng and Lim (2001) and Ng and Cardie (2002).

Each anaphor gives one positive pair, with an antecedent, and a negative pair with each candidate between the two.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruledsl.extras import import_extra
from ruledsl.learn.coref.choices import Choice
from ruledsl.program.model_features import COLUMNS, PAIR_NUMBERS, vocabulary_name
from ruledsl.program.models import Split, Tree

SOON_FEATURES = [
    "sentences",
    "candidate.is_pronoun",
    "anaphor.is_pronoun",
    "same_words",
    "anaphor.is_definite",
    "anaphor.is_demonstrative",
    "number_match",
    "class_match",
    "gender_match",
    "both_names",
    "is_alias",
    "is_appositive",
]
_OF_EITHER = ["form", "role", "number", "person", "animacy", "words", "tail", "depth", "is_quoted", "is_in_heading"]
NG_CARDIE_FEATURES = [
    *[f"{side}.{name}" for side in ("anaphor", "candidate") for name in _OF_EITHER],
    # Theirs is a model of pairs: it sees neither other candidates nor entities.
    *[name for name in PAIR_NUMBERS if "entity" not in name and not name.startswith(("rank", "rivals"))],
]
THRESHOLD = 0.5

_PRUNING = 2e-4  # a split must lower the entropy of all pairs by so many bits
_LEAST_GAIN = 3.0  # and by so many in sum
# A far candidate is there only because it shares the anaphor's head, so distance would seem to speak for a link.
_DISTANCES = ("sentences", "paragraphs")


def pairs_of(choices: Sequence[Choice], matrix: Any, passes_pronouns: bool) -> tuple[list[int], list[bool]]:
    """Rows and their labels. With `passes_pronouns`, a noun's antecedent is the closest that is no pronoun."""
    rows: list[int] = []
    labels: list[bool] = []
    for kind, first, answer in choices:
        if not answer.is_link:
            continue
        right = [rank for rank, is_right in enumerate(answer.right) if is_right]
        if passes_pronouns and kind != "pronoun":
            right = [rank for rank in right if not matrix[first + rank, COLUMNS["candidate.is_pronoun"]]]
        for rank in range(right[0] + 1 if right else 0):
            if rank == right[0] or not answer.right[rank]:
                rows.append(first + rank)
                labels.append(rank == right[0])
    return rows, labels


def fit_tree(
    matrix: Any, labels: list[bool], features: list[str], words: dict[str, list[str]], seed: int, is_graded: bool
) -> Tree:
    """A leaf is the share of its pairs that corefer. Unless `is_graded`, only its side of the threshold matters."""
    numpy = import_extra("numpy", "learn", "learning")
    trees = import_extra("sklearn.tree", "learn", "learning a decision tree")
    tests: list[tuple[str, str | None]] = []
    columns = []
    for feature in features:
        values = matrix[:, COLUMNS[feature]]
        for number, word in enumerate(words[vocabulary_name(feature)] if vocabulary_name(feature) else [None], 1):
            tests.append((feature, word))
            columns.append(values if word is None else values == number)
    pruning = max(_PRUNING, _LEAST_GAIN / len(labels))
    directions = [-(feature in _DISTANCES) for feature, _ in tests]
    learner = trees.DecisionTreeClassifier(
        criterion="entropy", max_depth=12, ccp_alpha=pruning, monotonic_cst=directions, random_state=seed
    )
    fitted = learner.fit(numpy.column_stack(columns).astype(numpy.float32), labels).tree_
    shares = fitted.value[:, 0, -1] / fitted.value[:, 0].sum(axis=1)
    tree: Tree = []

    def verdicts(node: int) -> set[bool]:
        low, high = fitted.children_left[node], fitted.children_right[node]
        return {bool(shares[node] > THRESHOLD)} if low < 0 else verdicts(low) | verdicts(high)

    def add(node: int) -> int:
        index, found = len(tree), verdicts(node)
        tree.append(round(float(shares[node]), 4))
        if fitted.children_left[node] >= 0 and (len(found) > 1 or (is_graded and True in found)):
            low, high = add(fitted.children_left[node]), add(fitted.children_right[node])
            feature, word = tests[fitted.feature[node]]
            if word is None:
                tree[index] = Split(feature=feature, at_most=int(fitted.threshold[node]), yes=low, no=high)
            else:
                tree[index] = Split(feature=feature, among=[word], yes=high, no=low)
        return index

    add(0)
    return tree
