"""Cross-validation in which a method that falls clearly behind on a field is spared the remaining folds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt

import msgspec
import numpy as np

from ruledsl.learn.best.contenders import Contender
from ruledsl.learn.conditions import Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.weighted.overlaps import Weighed, winners

USUAL_THRESHOLD = -0.799
_THRESHOLDS = (-1.799, -1.299, USUAL_THRESHOLD, -0.299, 0.201, 0.701)
_FOLDS = 3
# Margins of F1, once divided by the root of the number of labels. The first is about one standard error.
_LEAD = 0.35
_DOUBT = 0.25


class Standing(msgspec.Struct, eq=False):
    contender: Contender
    guesses: Weighed = []
    f1: float = 0.0
    threshold: float = USUAL_THRESHOLD
    folds: int = 0
    merit: float = 0.0  # its F1, less what it must lead by


def race(
    corpus: Corpus, contenders: Sequence[Contender], seed: int, progress: Callable[[str], object]
) -> dict[str, list[Standing]]:
    """By field, a standing for each contender. The winner comes first, and the earlier contender wins a tie."""
    count = min(_FOLDS, len(corpus.passages))
    folds = np.random.default_rng(seed).permutation(len(corpus.passages)) % count
    standings = {field: [Standing(each) for each in contenders] for field in corpus.fields}
    running = {field: list(each) for field, each in standings.items()}
    for fold in range(count if count > 1 else 0):
        for contender in contenders:
            own = {field: it for field, each in running.items() for it in each if it.contender is contender}
            # One that runs alone goes on only to settle its threshold.
            if fields := [field for field in own if contender.is_weighted or len(running[field]) > 1]:
                progress(f"comparing methods, fold {fold + 1} of {count}: {contender.title}")
                for field, guesses in contender.guesses(fields, folds != fold).items():
                    own[field].guesses += guesses
                    own[field].folds += 1
        for field, each in running.items():
            labels = {it for it in corpus.fields[field] if folds[corpus.document_of(it[0])] <= fold}
            for standing in each:
                if standing.folds > fold:
                    _judge(standing, labels, set(corpus.optional.get(field, ())))
            least = max(it.merit for it in each) - _LEAD / sqrt(max(len(labels), 1))
            running[field] = [it for it in each if it.merit >= least]
    return {
        field: sorted(each, key=lambda it: (it not in running[field], -it.merit)) for field, each in standings.items()
    }


def _judge(standing: Standing, labels: set[Extent], optional: set[Extent]) -> None:
    def f1_above(threshold: float) -> float:
        heavy = [each for each in standing.guesses if each[1] > threshold]
        kept = winners({"": heavy})[""] if standing.contender.is_weighted else [extent for extent, _ in heavy]
        found = set(kept) - (optional - labels)
        return 2 * len(found & labels) / max(len(found) + len(labels), 1)

    scores = {threshold: f1_above(threshold) for threshold in _THRESHOLDS}
    # Each step from the usual threshold must win more than chance would.
    doubt = _DOUBT / sqrt(max(len(labels), 1))
    standing.threshold = max(scores, key=lambda it: scores[it] - doubt * abs(it - USUAL_THRESHOLD))
    standing.f1 = scores[standing.threshold]
    # One of several classic methods will often lead by luck.
    standing.merit = standing.f1 - standing.contender.handicap - (0 if standing.contender.is_weighted else doubt)
