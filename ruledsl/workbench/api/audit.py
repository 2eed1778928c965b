"""The audit of one document: its results and decisions side by side, and changes to them."""

from __future__ import annotations

from typing import Any

import msgspec

from ruledsl.errors import DocumentError, UsageError
from ruledsl.evaluate.gold import read_record
from ruledsl.evaluate.inventory import inventory_of_rules
from ruledsl.program.program import Program, Slot
from ruledsl.ruleset import Ruleset
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.audit.labels import Label, Part, labels_of
from ruledsl.workbench.audit.progress import Progress
from ruledsl.workbench.audit.sheet import Entry, Sheet, Verdict
from ruledsl.workbench.audit.store import outdated_lines
from ruledsl.workbench.bench import Bench


class AskAudit(WithDrafts):
    index: int


class Decision(msgspec.Struct):
    part: Part
    label: dict[str, Any]  # an annotation or a template, as gold JSONL has it
    verdict: Verdict  # `pending` withdraws a decision


class AskDecide(AskAudit):
    decisions: list[Decision] = []
    finished: bool | None = None


class Item(Decision):
    is_found: bool  # by the rules
    extents: list[tuple[int, int]]


class SlotType(msgspec.Struct):
    name: str
    kind: str
    is_many: bool
    choices: list[str]
    template: str | None  # the type that it holds, if it holds templates


class Audit(msgspec.Struct, kw_only=True):
    index: int
    items: list[Item]
    is_finished: bool
    outdated: int  # the decisions that were made on another text of this document
    note: str | None  # why the results are not those of the drafts
    types: list[str]
    templates: dict[str, list[SlotType]]
    file: str
    finished_documents: int
    documents: int
    undo: list[Decision] = []  # takes back the decisions that were asked for
    carried: int = 0


class Next(msgspec.Struct):
    index: int | None  # None if every document is finished


class _Finder:
    """Keeps the last results, for the next decision and for while the rules have errors."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._last: tuple[Ruleset, int, list[Label]] | None = None

    def results(self, ask: AskAudit) -> _Results:
        last, note = self._last, None
        try:
            rules = self._bench.ruleset(ask.drafts)
        except UsageError as error:
            if last is None:
                return _Results(None, None, f"No results are listed, since {error}.")
            rules, note = last[0], "The rules have errors, so these are the results of the last that ran."
        if last is None or last[0] is not rules or last[1] != ask.index:
            document = self._bench.document_to_show(ask.index)
            try:
                last = self._last = rules, ask.index, labels_of(rules.process(document), document.text)
            except DocumentError as error:
                return _Results(rules.program, None, f"No results are listed: {error}")
        return _Results(rules.program, last[2], note)


class _Results(msgspec.Struct):
    program: Program | None
    found: list[Label] | None
    note: str | None


@endpoint("audit")
def audit(bench: Bench, ask: AskAudit) -> Audit:
    return _audit(bench, ask.index, bench.part(_Finder).results(ask))


@endpoint("audit-decide")
def decide(bench: Bench, ask: AskDecide) -> Audit:
    """Answers once the decisions are on disk."""
    document, results = bench.documents[ask.index], bench.part(_Finder).results(ask)
    for each in ask.decisions:
        read_record({"text": document.text, each.part: [each.label]}, "the decision")
        if not each.label["type"].strip():
            raise UsageError("the decision needs a type")

    def edit(sheet: Sheet) -> list[tuple[Label, Verdict]]:
        sheet.is_finished = sheet.is_finished if ask.finished is None else ask.finished
        return sheet.decide((Label(each.part, each.label), each.verdict) for each in ask.decisions)

    undo = AuditStore.of(bench).edit(document, edit, results.found)
    answer = _audit(bench, ask.index, results)
    answer.undo = [Decision(*label, verdict) for label, verdict in undo]
    return answer


@endpoint("audit-carry")
def carry(bench: Bench, ask: AskAudit) -> Audit:
    """Moves decisions from the document's earlier text."""
    document, results = bench.documents[ask.index], bench.part(_Finder).results(ask)
    if bench.documents.is_shared(document.id):
        raise UsageError(f"several documents have the id {document.id}, and each keeps its own decisions")
    carried = AuditStore.of(bench).carry_over(document, results.found)
    return msgspec.structs.replace(_audit(bench, ask.index, results), carried=carried)


@endpoint("audit-next")
def next_unfinished(bench: Bench, ask: AskAudit) -> Next:
    """The first after this one, going round to it at the end."""
    finished, count = bench.part(Progress).finished(AuditStore.of(bench).lines()), len(bench.documents)
    order = ((ask.index + step) % count for step in range(1, count + 1))
    return Next(next((index for index in order if index not in finished), None))


def _audit(bench: Bench, index: int, results: _Results) -> Audit:
    store, document, program = AuditStore.of(bench), bench.documents[index], results.program
    sheet, lines = store.sheet(document), store.lines()
    outdated = [] if bench.documents.is_shared(document.id) else outdated_lines(lines, document)
    return Audit(
        index=index,
        items=[_item(each) for each in sheet.entries(sheet.pending if results.found is None else results.found)],
        is_finished=sheet.is_finished,
        outdated=sum(lines[number].decisions for number in outdated),
        note=results.note,
        types=sorted({*(_types(program) if program else ()), *(kind for line in lines for kind in line.types)}),
        templates={it.name: [_slot_type(slot, program) for slot in it.slots] for it in program.templates}
        if program
        else {},
        file=str(store.path),
        finished_documents=len(bench.part(Progress).finished(lines)),
        documents=len(bench.documents),
    )


def _types(program: Program) -> set[str]:
    ours = inventory_of_rules(program)
    return set(ours.annotations) - {*ours.hidden, *ours.only_given}


def _slot_type(slot: Slot, program: Program) -> SlotType:
    nested = program.templates[slot.target].name if slot.kind == "template" else None
    return SlotType(slot.name, slot.kind, slot.is_many, list(slot.choices), nested)


def _item(entry: Entry) -> Item:
    return Item(*entry.label, entry.verdict, entry.is_found, entry.label.extents())
