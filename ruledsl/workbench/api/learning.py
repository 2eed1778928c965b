"""Marks examples, proposes rules from them, and adds those that are accepted."""

from __future__ import annotations

import re
from collections import Counter

import msgspec

from ruledsl.editing.additions import rule_additions
from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import Inventory
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.sides import labels_from
from ruledsl.learn.escaping import comment
from ruledsl.workbench.api import Nothing, WithDrafts, endpoint
from ruledsl.workbench.api.additions import Edit, first_sound, sound_build
from ruledsl.workbench.api.jobs import AskJob, polled
from ruledsl.workbench.audit import AuditStore
from ruledsl.workbench.audit.labels import labels_of
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.jobs.job import Job, Jobs, Status
from ruledsl.workbench.teaching.proposing import Proposals, proposals


class _Gold:
    """That of `--gold`, read once."""

    def __init__(self, bench: Bench) -> None:
        self.documents: list[Labelled] = []
        if bench.gold:
            self.documents = labels_from(bench.gold, "the gold", None, Inventory(), bench.limits, lambda _: None)


def _labelled(bench: Bench) -> list[Labelled]:
    audited = AuditStore.of(bench).labelled()
    texts = {each.text for each in audited}
    return [each for each in bench.part(_Gold).documents if each.text not in texts] + audited


@endpoint("examples")
def examples(bench: Bench, ask: Nothing) -> dict[str, int]:
    """How many spans of each type are marked or labelled, the most first."""
    return dict(Counter(span.type for each in _labelled(bench) for span in each.spans or ()).most_common())


class AskMark(WithDrafts):
    index: int
    type: str
    start: int
    end: int
    is_right: bool = True


@endpoint("mark")
def mark(bench: Bench, ask: AskMark) -> None:
    document, rules = bench.document_to_show(ask.index), bench.build(ask.drafts).ruleset
    if not 0 <= ask.start < ask.end <= len(document.text):
        raise UsageError("select some words first")
    found = labels_of(rules.process(document), document.text) if rules else None
    AuditStore.of(bench).mark(document, _checked(ask.type), ask.start, ask.end, is_right=ask.is_right, found=found)


class AskLearn(WithDrafts):
    type: str
    patterns: list[str] | None = None  # to try these, and learn nothing


@endpoint("learn")
def learn(bench: Bench, ask: AskLearn) -> AskJob:
    rules, kind = bench.ruleset(ask.drafts), _checked(ask.type)
    gold = [each for each in _labelled(bench) if not each.is_partial or _decides(each, kind)]

    def work(job: Job) -> None:
        for found in job.in_child(proposals, rules, gold, kind, ask.patterns, feed=bench.documents):
            for hit in (hit for each in found.rules for hit in each.hits if hit.index is None):
                hit.index = None if bench.documents.is_shared(hit.id) else bench.documents.index_of(hit.id)
            job.found = found

    return AskJob(bench.part(Jobs).start("learn", work).id)


class Learning(msgspec.Struct):
    status: Status
    found: Proposals | None


@endpoint("learn-status")
def learn_status(bench: Bench, ask: AskJob) -> Learning:
    job = polled(bench, ask, "learn")
    return Learning(job.status(), job.found)


class AskRule(WithDrafts):
    type: str
    pattern: str
    note: str = ""


@endpoint("add-rule")
def add_rule(bench: Bench, ask: AskRule) -> Edit:
    build, kind = sound_build(bench, ask.drafts), _checked(ask.type)
    return first_sound(
        bench, ask.drafts, rule_additions(build, bench.session.main, kind, ask.pattern, comment(ask.note))
    )


def _decides(document: Labelled, kind: str) -> bool:
    return any(span.type == kind for part in (document, document.rejected) if part for span in part.spans or ())


def _checked(kind: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*", kind):
        raise UsageError("a type's name is one word, such as `Dose`")
    return kind
