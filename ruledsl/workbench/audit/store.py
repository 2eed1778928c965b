"""Finds a document's line in the audit file, and saves decisions there."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.gold import read_record
from ruledsl.evaluate.labels import Labelled
from ruledsl.workbench.audit.carrying import carry_over
from ruledsl.workbench.audit.file import AuditFile, Line, digest_of, line_of
from ruledsl.workbench.audit.labels import Label, span_label
from ruledsl.workbench.audit.protection import cause_not_to_write
from ruledsl.workbench.audit.sheet import Sheet

if TYPE_CHECKING:
    from ruledsl.workbench.bench import Bench

Outcome = TypeVar("Outcome")


class AuditStore:
    """A line belongs to the document that has its id and its text. Threads may share the store."""

    def __init__(self, path: Path, cause_not_to_write: str | None = None) -> None:
        self._cause_not_to_write = cause_not_to_write
        self.path = path
        self._file = AuditFile(path)
        self._lock = threading.RLock()

    @staticmethod
    def of(bench: Bench) -> AuditStore:
        return bench.part(_store_of)

    def lines(self) -> list[Line]:
        with self._lock:
            return self._file.lines()

    def labelled(self) -> list[Labelled]:
        """All the marks, as `score` and `learn` take them."""
        return [
            read_record(line.record(), f"{self.path.stem}-{number}", f"{self.path}:{number}")
            for number, line in enumerate(self.lines(), 1)
            if not line.data.isspace()
        ]

    def mark(
        self,
        document: Document,
        type: str,
        start: int,
        end: int,
        *,
        is_right: bool | None = True,
        found: Sequence[Label] | None = None,
    ) -> None:
        """Accepts or rejects a span, or with None withdraws the decision. `found` is `labels_of` the rules' result."""
        label = span_label(document.text, type, start, end)
        self.edit(
            document,
            lambda sheet: sheet.decide(
                [(label, "pending" if is_right is None else "accepted" if is_right else "rejected")]
            ),
            found,
        )

    def sheet(self, document: Document) -> Sheet:
        lines = self.lines()
        return _sheet(lines, own_line(lines, document), document)

    def edit(
        self, document: Document, edit: Callable[[Sheet], Outcome], found: Sequence[Label] | None = None
    ) -> Outcome:
        """The outcome is on disk when this returns."""
        return self._edit(document, lambda sheet, lines: edit(sheet), found)

    def carry_over(self, document: Document, found: Sequence[Label] | None = None) -> int:
        """Takes in the lines that have the document's id and another text. Gives how many decisions still fit."""

        def edit(sheet: Sheet, lines: list[Line]) -> int:
            numbers = outdated_lines(lines, document)[::-1]
            return sum(carry_over(lines.pop(number).record(), sheet) for number in numbers)

        return self._edit(document, edit, found)

    def _edit(
        self, document: Document, edit: Callable[[Sheet, list[Line]], Outcome], found: Sequence[Label] | None
    ) -> Outcome:
        if self._cause_not_to_write:
            raise UsageError(self._cause_not_to_write)
        outcomes = []

        def changed(before: list[Line]) -> list[Line]:
            lines = before.copy()
            sheet = _sheet(lines, own_line(lines, document), document)
            outcomes.append(edit(sheet, lines))
            try:
                data = msgspec.json.encode(sheet.record(found), enc_hook=str) + b"\n"
            except (UnicodeError, TypeError) as error:
                raise DocumentError(f"{document.label()} cannot be written as JSON: {error}") from None
            line, number = line_of(data, document.label()), own_line(lines, document)
            if number is None:
                lines.append(line)
            else:
                lines[number] = line
            return lines

        with self._lock:
            self._file.change(changed)
        return outcomes[-1]


def own_line(lines: Sequence[Line], document: Document) -> int | None:
    """Gold that was written elsewhere may lack the id, or the text."""
    id, digest = str(document.id), digest_of(document.text)
    near = {(it.id, it.digest): number for number, it in enumerate(lines) if it.id == id or it.digest == digest}
    return next((near[key] for key in ((id, digest), (id, None), (None, digest)) if key in near), None)


def outdated_lines(lines: Sequence[Line], document: Document) -> list[int]:
    id, digest = str(document.id), digest_of(document.text)
    return [number for number, it in enumerate(lines) if it.id == id and it.digest not in (None, digest)]


def _sheet(lines: Sequence[Line], number: int | None, document: Document) -> Sheet:
    return Sheet(document, {} if number is None else lines[number].record())


def _store_of(bench: Bench) -> AuditStore:
    if bench.is_audit_named:
        return AuditStore(bench.audit_path)
    return AuditStore(bench.audit_path, cause_not_to_write(bench.audit_path, bench.inputs, bench.gold))
