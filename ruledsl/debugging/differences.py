"""What two versions of a ruleset find differently in a document.

Findings with the same content cancel, whichever rules made them. Of the rest, those that lie in the same place pair up
as changes, the closest likeness first. What is left was lost or gained.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import msgspec

from ruledsl.debugging.findings import Finding, findings_of
from ruledsl.debugging.showing import context_of
from ruledsl.debugging.stepping import run_stages
from ruledsl.documents import Document
from ruledsl.errors import DocumentError
from ruledsl.results import Annotation, Fact, Template
from ruledsl.ruleset import Ruleset

Change: TypeAlias = Literal["gained", "lost", "changed"]
CHANGES: tuple[Change, ...] = ("gained", "lost", "changed")
_Pair: TypeAlias = tuple[Finding, Finding]


class Difference(msgspec.Struct):
    """The rule and the place are those of the new finding, if there is one."""

    id: str | int
    change: Change
    kind: str
    rule: str
    old: Annotation | Fact | Template | None
    new: Annotation | Fact | Template | None
    old_rule: str | None
    start: int | None = None
    end: int | None = None
    left: str = ""
    text: str = ""
    right: str = ""


class Comparison(msgspec.Struct):
    """A task that gives a document's differences in the order of the text, with `context` characters on each side."""

    old: Ruleset
    new: Ruleset
    context: int = 40
    kinds: tuple[str, ...] = ("annotation", "fact", "template")

    def __call__(self, document: Document) -> list[Difference]:
        old, new = self.findings(self.old, "old", document), self.findings(self.new, "new", document)
        return self.between(old, new, document)

    def between(self, lost: list[Finding], gained: list[Finding], document: Document) -> list[Difference]:
        """Takes the old findings and the new, and uses up both lists."""
        _take_pairs(lost, gained, lambda each: (each.kind, each.name, each.content, each.extent))
        _take_pairs(lost, gained, lambda each: (each.kind, each.name, each.content))
        changed = _take_pairs(lost, gained, lambda each: each.extent and (each.kind, each.name, each.extent))
        changed += _take_pairs(lost, gained, lambda each: each.extent if each.kind == "annotation" else None)
        changed += _take_overlapping(lost, gained)
        differences = [self._difference(document, "lost", old, old) for old in lost]
        differences += [self._difference(document, "changed", new, old) for old, new in changed]
        differences += [self._difference(document, "gained", new, None) for new in gained]
        return sorted(differences, key=lambda each: len(document.text) if each.start is None else each.start)

    def findings(self, rules: Ruleset, version: str, document: Document) -> list[Finding]:
        try:
            return [each for each in findings_of(run_stages(rules, document)) if each.kind in self.kinds]
        except DocumentError as error:
            raise type(error)(f"under the {version} rules, {error}") from None

    def _difference(self, document: Document, change: Change, shown: Finding, old: Finding | None) -> Difference:
        old_item, old_rule = (old.item, old.rule) if old else (None, None)
        new_item = None if change == "lost" else shown.item
        difference = Difference(document.id, change, shown.kind, shown.rule, old_item, new_item, old_rule)
        if shown.extent:
            start, end = difference.start, difference.end = shown.extent
            difference.left, difference.right = context_of(document.text, start, end, self.context)
            difference.text = document.text[start:end]
        return difference


def usual_kinds(old: Ruleset, new: Ruleset) -> tuple[str, ...]:
    return ("annotation", "fact", "template") + ("link",) * (old.program.links_phrases or new.program.links_phrases)


def _take_pairs(olds: list[Finding], news: list[Finding], key_of: Callable[[Finding], Hashable]) -> list[_Pair]:
    """Moves out of both lists those whose keys are equal and not None."""
    waiting: defaultdict[Hashable, deque[Finding]] = defaultdict(deque)
    for old in olds:
        waiting[key_of(old)].append(old)
    waiting.pop(None, None)
    pairs = [(twins.popleft(), new) for new in news if (twins := waiting.get(key_of(new)))]
    return _removed(pairs, olds, news)


def _take_overlapping(olds: list[Finding], news: list[Finding]) -> list[_Pair]:
    """The same for those of one type whose places overlap, from the left. Mentions nest, so links are left out."""

    def in_order(findings: list[Finding]) -> deque[tuple[tuple[str, str], tuple[int, int], Finding]]:
        placed = [
            ((each.kind, each.name), each.extent, each) for each in findings if each.extent and each.kind != "link"
        ]
        return deque(sorted(placed, key=lambda each: each[:2]))

    old_queue, new_queue = in_order(olds), in_order(news)
    pairs: list[_Pair] = []
    while old_queue and new_queue:
        (old_type, (old_start, old_end), _), (new_type, (new_start, new_end), _) = old_queue[0], new_queue[0]
        if (old_type, old_end) <= (new_type, new_start):
            old_queue.popleft()
        elif (new_type, new_end) <= (old_type, old_start):
            new_queue.popleft()
        else:
            pairs.append((old_queue.popleft()[2], new_queue.popleft()[2]))
    return _removed(pairs, olds, news)


def _removed(pairs: list[_Pair], olds: list[Finding], news: list[Finding]) -> list[_Pair]:
    taken = {id(finding) for pair in pairs for finding in pair}
    for findings in (olds, news):
        findings[:] = [each for each in findings if id(each) not in taken]
    return pairs


@dataclass
class RuleDifferences:
    counts: Counter[Change] = field(default_factory=Counter)
    examples: list[Difference] = field(default_factory=list)

    def add(self, difference: Difference, most: int | None) -> None:
        """Keeps the first `most` of each kind of change, and counts them all."""
        self.counts[difference.change] += 1
        if most is None or self.counts[difference.change] <= most:
            self.examples.append(difference)
