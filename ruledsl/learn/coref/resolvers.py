"""Trains each kind of resolver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

from ruledsl.engine.coref.learned.chooser import Model
from ruledsl.errors import UsageError
from ruledsl.extras import import_extra
from ruledsl.learn.coref import decision_tree
from ruledsl.learn.coref.boosting import fit_trees
from ruledsl.learn.coref.choices import Choices, record_choices
from ruledsl.learn.methods import Example, Task
from ruledsl.program.model_features import COLUMNS, LARGEST_VALUE
from ruledsl.program.models import MODEL_FORMAT, AnaphorKind, CorefModel, Forest, Search
from ruledsl.ruleset import Ruleset
from ruledsl.wording import counted

SEARCHES: dict[str, Search] = {"ranker": "ranked", "soon": "closest", "ng-cardie": "best"}
LEAST_LINKS = 5

_RANKED_TOGETHER: list[list[AnaphorKind]] = [["pronoun"], ["name", "noun"]]
_DRAFT_TREES = 30
_TREES = 100
# Below 0, since the metrics reward a link that is a little less likely than none.
_RANKER_THRESHOLD = -0.7


def blank_model(search: Search) -> CorefModel:
    """It is asked about every anaphor, and links none."""
    return CorefModel(MODEL_FORMAT, search, [Forest(list(get_args(AnaphorKind)), 0.0, [[0.0]])])


class Training:
    def __init__(self, rules: Ruleset, examples: Sequence[Example], search: Search, task: Task) -> None:
        self._numpy = import_extra("numpy", "learn", "learning")
        import_extra("lightgbm" if search == "ranked" else "sklearn", "learn", "learning")
        self._rules, self._examples, self._search, self._task = rules, examples, search, task
        listener = Model(blank_model(search), {}, is_open=True)
        self._choices = self._recorded(listener, follows_gold=True)
        self.links = sum(each.answer.is_link for each in self._choices.all)
        if self.links < LEAST_LINKS:
            raise self._too_few()
        self._words = {
            name: self._keep_commonest(name, list(each.numbers)) for name, each in listener.vocabularies.items()
        }

    def model(self) -> CorefModel:
        if self._search != "ranked":
            return self._pair_model()
        # In use, earlier links are the model's own, mistakes and all. So the final trees learn among a draft's links.
        draft = self._ranker(self._choices, _DRAFT_TREES)
        return self._ranker(self._recorded(Model(draft, self._words), follows_gold=False), _TREES, draft)

    def _recorded(self, model: Model, follows_gold: bool) -> Choices:
        return record_choices(self._rules, self._examples, model, follows_gold, self._task.progress)

    def _keep_commonest(self, name: str, words: list[str]) -> list[str]:
        """Number them afresh in the recorded rows, where all other words become 0."""
        numpy, matrix = self._numpy, self._choices.matrix(self._numpy)
        columns = [COLUMNS[f"anaphor.{name}"], COLUMNS[f"candidate.{name}"]]
        counts = numpy.bincount(matrix[:, columns].ravel(), minlength=len(words) + 1)[1:]
        kept = numpy.argsort(-counts, kind="stable")[:LARGEST_VALUE]
        numbers: Any = numpy.zeros(len(words) + 1, dtype=matrix.dtype)
        numbers[kept + 1] = numpy.arange(1, len(kept) + 1)
        matrix[:, columns] = numbers[matrix[:, columns]]
        return [words[index] for index in kept]

    def _pair_model(self) -> CorefModel:
        is_soon, matrix = self._search == "closest", self._choices.matrix(self._numpy)
        rows, labels = decision_tree.pairs_of(self._choices.all, matrix, passes_pronouns=not is_soon)
        if all(labels):
            raise UsageError("every anaphor in the gold stands for the mention just before it: a tree needs others too")
        self._task.progress(f"growing a tree on {counted(len(rows), 'pair')}")
        features = decision_tree.SOON_FEATURES if is_soon else decision_tree.NG_CARDIE_FEATURES
        tree = decision_tree.fit_tree(matrix[rows], labels, features, self._words, self._task.seed, not is_soon)
        labelled = {each.kind for each in self._choices.all if each.answer.is_link}
        kinds = [kind for kind in get_args(AnaphorKind) if kind in labelled]
        return CorefModel(MODEL_FORMAT, self._search, [Forest(kinds, decision_tree.THRESHOLD, [tree])])

    def _ranker(self, choices: Choices, count: int, draft: CorefModel | None = None) -> CorefModel:
        forests = []
        for kinds in _RANKED_TOGETHER:
            own = [each for each in choices.all if each.kind in kinds]
            if sum(each.answer.is_link for each in own) >= LEAST_LINKS:
                self._task.progress(f"growing {count} trees on {len(own):,} {' and '.join(f'{it}s' for it in kinds)}")
                trees = fit_trees(own, choices.matrix(self._numpy), self._words, count, self._task.seed)
                forests.append(Forest(kinds, _RANKER_THRESHOLD, trees))
            elif draft is not None:
                forests += [each for each in draft.forests if each.anaphors == kinds]
        if not forests:
            raise self._too_few()
        return CorefModel(MODEL_FORMAT, "ranked", forests)

    def _too_few(self) -> UsageError:
        return UsageError(
            f"too few labels: the gold gives {counted(self.links, 'link')} between mentions that the rules find and "
            f"that no earlier sieve settles, and learning needs {LEAST_LINKS} of pronouns or {LEAST_LINKS} of others"
        )
