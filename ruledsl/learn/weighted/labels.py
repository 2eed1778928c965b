"""One field's labels in the documents that a model may learn from, and the lists that are drawn from them."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ruledsl.learn.conditions import Extent, Numbers
from ruledsl.learn.escaping import string
from ruledsl.learn.names import camel
from ruledsl.learn.weighted.tables import Index, Sheet, covered
from ruledsl.text.folding import collapse

Mask: TypeAlias = NDArray[np.bool_]

_MOST_ENTRIES = 1500
_LONGEST_VALUE = 12  # tokens
_LONGEST = 200


class Labels:
    """While `is_learning`, a training document is matched against lists drawn from the others alone.

    A list would otherwise seem to know every answer, and get a weight that it does not deserve on new text.
    """

    def __init__(self, index: Index, field: str, training: Mask, is_learning: bool) -> None:
        corpus = index.corpus
        self.index, self.field, self.is_learning = index, field, is_learning
        self.is_training: Mask = training[index.owners] & index.is_token  # by position
        extents = np.array(corpus.fields[field], np.int64).reshape(-1, 2)
        self.firsts, self.ends = extents[self.is_training[extents[:, 0]]].T
        self.extents: set[Extent] = set(zip(self.firsts.tolist(), self.ends.tolist(), strict=True))
        self.entries: dict[str, list[str]] = {}  # by list
        usual = int(np.quantile(self.ends - self.firsts, 0.995)) if self.extents else 0
        self.longest = min(usual + 1 + usual // 5, _LONGEST)

    def name(self, role: str) -> str:
        return self.index.corpus.names.fresh(f"{camel(self.field)}{role}")

    def mask(self, tokens: Numbers) -> Mask:
        mask = np.zeros(len(self.is_training), dtype=bool)
        mask[tokens] = True
        return mask

    @cached_property
    def words(self) -> Sheet:
        """Words that are mostly within the field, that often begin or end it, and that often come just before it."""
        roles = {
            "Word": (covered(self.firsts, self.ends), 0.4, 1),
            "Opening": (self.firsts, 0.3, 1),
            "Closing": (self.ends - 1, 0.3, 1),
        }
        tests = [(f"@{self.name(role)}", self._listed(self.name(role), *each), 0.0) for role, each in roles.items()]
        return Sheet("token", len(self.is_training), tests)

    def value_of(self, first: int, end: int) -> bytes:
        """Equal for spans of the same words, whatever their case and spacing."""
        return self.index.corpus.words.values[first:end].tobytes()

    def are_known(self, firsts: Numbers, ends: Numbers) -> Mask:
        """Whether each span is in the list of the field's values."""
        owners = self._values
        return np.array(
            [
                len(found := owners.get(self.value_of(first, end), ())) > (self.is_learning and owner in found)
                for first, end, owner in zip(
                    firsts.tolist(), ends.tolist(), self.index.owners[firsts].tolist(), strict=True
                )
            ],
            dtype=bool,
        )

    @cached_property
    def _values(self) -> dict[bytes, set[int]]:
        corpus = self.index.corpus
        owners: defaultdict[bytes, set[int]] = defaultdict(set)
        texts: dict[bytes, str] = {}
        for first, end in sorted(self.extents):
            if end - first <= _LONGEST_VALUE and corpus.words.values[first:end].min() >= 0:
                owners[value := self.value_of(first, end)].add(int(self.index.owners[first]))
                texts.setdefault(value, collapse(corpus.text_of((first, end))))
        kept = Counter({value: len(each) for value, each in owners.items()}).most_common(_MOST_ENTRIES)
        self.entries[self.name("Value")] = sorted(string(texts[value]) for value, _ in kept)
        return {value: owners[value] for value, _ in kept}

    def _listed(self, name: str, tokens: Numbers, share: float, least: int) -> Numbers:
        """Lists the words that have this share of their occurrences among `tokens`, and returns where they occur."""
        layer = self.index.corpus.words
        words, is_right = layer.values, self.mask(tokens)
        rights = np.bincount(words[is_right & (words >= 0)], minlength=len(layer.conditions))
        rights[np.argsort(-rights, kind="stable")[_MOST_ENTRIES:]] = 0
        places = np.flatnonzero((words >= 0) & np.append(rights > 0, False)[words])
        words, counts = words[places], self.is_training[places]
        totals = np.bincount(words, counts, len(rights))
        is_listed = (rights >= least) & (rights >= share * totals)
        sources = [layer.conditions[word].source for word in np.flatnonzero(is_listed).tolist()]
        self.entries[name] = sorted(each.removeprefix("anycase ") for each in sources)
        right, total = rights[words], totals[words]
        if self.is_learning:
            _, group = np.unique(
                words * len(self.index.corpus.passages) + self.index.owners[places], return_inverse=True
            )
            right = right - np.bincount(group, is_right[places])[group]
            total = total - np.bincount(group, counts)[group]
        return places[(right >= least) & (right >= share * total)]
