"""The `learned` sieve and algorithm: a model scores each candidate, and the search picks one."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias, final

from mypy_extensions import i64

from ruledsl.engine.coref.choosing import Chooser
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.learned.candidates import Candidates
from ruledsl.engine.coref.learned.pairs import Pairs
from ruledsl.engine.coref.learned.rows import Vocabulary
from ruledsl.engine.coref.markables import PRONOUN, PROPER, Markable
from ruledsl.engine.trees import Trees
from ruledsl.program.model_features import COLUMNS, LARGEST_VALUE, MENTION_WORDS, vocabulary_name
from ruledsl.program.models import CorefModel, Forest, Split

# Is shown an anaphor, its candidates, their rows and the model's choice, and returns the choice that is to stand.
Teacher: TypeAlias = Callable[[Discourse, Markable, list[Markable], list[list[int]], Markable | None], Markable | None]


@final
class Scorer:
    def __init__(self, forest: Forest, vocabularies: dict[str, Vocabulary]) -> None:
        self.threshold = forest.threshold
        self.trees = Trees()
        for tree in forest.trees:
            made = [0] * len(tree)
            for index in range(len(tree) - 1, -1, -1):
                node = tree[index]
                if isinstance(node, Split):
                    passing = _passing(node, vocabularies)
                    made[index] = self.trees.split(COLUMNS[node.feature], passing, made[node.yes], made[node.no])
                else:
                    made[index] = self.trees.leaf(node)
            self.trees.add_root(made[0])


@final
class Model:
    """Ready to run, on one document after another."""

    def __init__(self, model: CorefModel, words: dict[str, list[str]], is_open: bool = False) -> None:
        """`words` must hold those that the trees ask about. Only a model with no trees can be open to more."""
        self.search: str = model.search
        self.vocabularies = {name: Vocabulary(words.get(name, []), is_open) for name in MENTION_WORDS}
        self.scorers: dict[str, Scorer] = {}
        self.teacher: Teacher | None = None
        for forest in model.forests:
            scorer = Scorer(forest, self.vocabularies)
            for kind in forest.anaphors:
                self.scorers[kind] = scorer


@final
class Learned(Chooser):
    def __init__(self, discourse: Discourse, model: Model) -> None:
        self._discourse = discourse
        self._model = model
        self._candidates = Candidates(discourse)
        self._pairs = Pairs(discourse, list(model.vocabularies.values()))
        self._score = 0.0

    def antecedent(self, anaphor: Markable) -> Markable | None:
        model, pairs = self._model, self._pairs
        scorer = model.scorers.get(kind_of(anaphor))
        if scorer is None:
            return None
        is_ranked = model.search == "ranked"
        candidates = self._candidates.plausible(anaphor) if is_ranked else self._candidates.unsifted(anaphor)
        if not candidates:
            return None
        pairs.begin(anaphor, candidates)
        teacher = model.teacher
        scores: list[float] = []
        rows: list[list[int]] = []
        for rank in range(len(candidates)):
            values = pairs.values(anaphor, rank)
            scores.append(scorer.trees.score(values))
            if teacher is not None:
                rows.append([int(value) for value in values])
            elif model.search == "closest" and scores[rank] > scorer.threshold:
                break
        chosen = self._best(candidates, _pooled(candidates, scores) if is_ranked else scores, scorer.threshold)
        return chosen if teacher is None else teacher(self._discourse, anaphor, candidates, rows, chosen)

    def detail(self) -> str:
        return f"score {self._score:.2f}"

    def passed(self, markable: Markable) -> None:
        self._candidates.passed(markable)
        self._pairs.histories.passed(markable)

    def _best(self, candidates: list[Markable], scores: list[float], threshold: float) -> Markable | None:
        """Of equals, the nearest."""
        best: Markable | None = None
        self._score = threshold
        for rank in range(len(scores)):
            if scores[rank] > self._score:
                best, self._score = candidates[rank], scores[rank]
        return best


def kind_of(anaphor: Markable) -> str:
    return "pronoun" if anaphor.form == PRONOUN else "name" if anaphor.form == PROPER else "noun"


def _pooled(candidates: list[Markable], scores: list[float]) -> list[float]:
    """Scores are log odds, and the nearest mention of an entity takes the odds of the others too."""
    for later in range(1, len(scores)):
        for rank in range(later):
            if candidates[rank].corefers_with(candidates[later]):
                gap = abs(scores[rank] - scores[later])
                scores[rank] = max(scores[rank], scores[later]) + math.log(1.0 + math.exp(-gap))
                break
    return scores


def _passing(split: Split, vocabularies: dict[str, Vocabulary]) -> i64:
    if split.at_most is not None:
        return (1 << max(0, min(split.at_most, LARGEST_VALUE) + 1)) - 1
    numbers = vocabularies[vocabulary_name(split.feature)].numbers
    bits = 0
    for word in split.among or []:
        bits |= 1 << numbers[word]
    return bits
