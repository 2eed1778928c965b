"""One document's line of the audit file, opened for decisions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from ruledsl.documents import Document, supplied_annotations
from ruledsl.evaluate.gold.jsonl import AUDIT_KEY, AUDIT_VERSION, NOT_METADATA
from ruledsl.workbench.audit.labels import PARTS, Label

Verdict: TypeAlias = Literal["accepted", "rejected", "pending"]


class Entry(NamedTuple):
    label: Label
    verdict: Verdict
    is_found: bool  # by the rules as they are now


class Sheet:
    """`record` is the line as it stands, or empty. A line of plain gold counts as a finished audit."""

    def __init__(self, document: Document, record: dict[str, Any]) -> None:
        self.document = document
        self._record = record
        self.audit: dict[str, Any] = dict(record.get(AUDIT_KEY, {}))
        self.is_finished = is_finished(record)
        self.accepted = _labels(record)
        self.rejected = _labels(self.audit.get("rejected", {}))
        self.pending = _labels(self.audit.get("pending", {}))

    def entries(self, found: Iterable[Label]) -> list[Entry]:
        """Every decision, and the results that have none. A template keeps its decision if only its evidence moves."""
        entries = [Entry(label, "accepted", False) for label in self.accepted]
        entries += [Entry(label, "rejected", False) for label in self.rejected]
        results = list(found)
        for with_evidence in (True, False):
            unclaimed: defaultdict[Hashable, list[int]] = defaultdict(list)
            for number, entry in enumerate(entries if results else ()):
                if not entry.is_found:
                    unclaimed[entry.label.identity(with_evidence)].append(number)
            unjudged = []
            for label in results:
                if numbers := unclaimed.get(label.identity(with_evidence)):
                    number = numbers.pop(0)
                    entries[number] = entries[number]._replace(is_found=True)
                else:
                    unjudged.append(label)
            results = unjudged
        entries += [Entry(label, "pending", True) for label in results]
        return sorted(entries, key=lambda entry: (entry.label.position(), entry.label.written["type"]))

    def decide(self, decisions: Iterable[tuple[Label, Verdict]]) -> list[tuple[Label, Verdict]]:
        """Gives the decisions that take these back. `pending` withdraws one."""
        latest = {label.identity(): (label, verdict) for label, verdict in decisions}
        before: dict[Hashable, tuple[Label, Verdict]] = {key: (it[0], "pending") for key, it in latest.items()}
        sides: dict[Verdict, list[Label]] = {"rejected": self.rejected, "accepted": self.accepted}
        for side, labels in sides.items():
            keyed = [(label.identity(), label) for label in labels]
            before |= {key: (label, side) for key, label in keyed if key in latest}
            labels[:] = [label for key, label in keyed if key not in latest]
        for key, (_, verdict) in latest.items():
            if verdict != "pending":
                sides[verdict].append(before[key][0])  # as it was written, if it was
        return list(before.values())

    def record(self, found: Iterable[Label] | None = None) -> dict[str, Any]:
        """Without `found`, the results are taken to be those that the line last had as pending."""
        entries = self.entries(self.pending if found is None else found)
        written = {
            verdict: {
                part: [it.label.written for it in entries if (it.label.part, it.verdict) == (part, verdict)]
                for part in PARTS
            }
            for verdict in ("accepted", "rejected", "pending")
        }
        audit: dict[str, Any] = {"version": AUDIT_VERSION} | self.audit | {"finished": self.is_finished}
        for name in ("rejected", "pending"):
            others = {key: value for key, value in audit.get(name, {}).items() if key not in PARTS}
            is_moot = name == "pending" and self.is_finished
            audit[name] = others | {part: labels for part, labels in written[name].items() if labels and not is_moot}
        document, metadata = self.document, {}
        if "text" not in self._record:
            metadata = {key: value for key, value in document.metadata.items() if key not in NOT_METADATA}
            audit["input"] = [_without_empty(msgspec.structs.asdict(each)) for each in supplied_annotations(document)]
        # However long the text, a folder's reader then sees at once that this file is an audit.
        head = {"id": document.id, AUDIT_KEY: None, "text": document.text}
        return (
            head
            | metadata
            | self._record
            | written["accepted"]
            | {AUDIT_KEY: _without_empty(audit), "text": document.text}
        )


def is_finished(record: dict[str, Any]) -> bool:
    if AUDIT_KEY in record:
        return bool(record[AUDIT_KEY].get("finished"))
    return any(record.get(part) is not None for part in PARTS)


def _labels(holder: dict[str, Any]) -> list[Label]:
    given = {part: holder.get(part) or [] for part in PARTS}
    return [Label(part, each) for part, it in given.items() for each in (it if isinstance(it, list) else [it])]


def _without_empty(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value not in ({}, [])}
