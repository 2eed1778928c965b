"""A person's decisions on learned rules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from ruledsl.errors import CompileError, DocumentError, UsageError
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.draft import Draft, LearnedPhase, LearnedRule, Part, made_by
from ruledsl.learn.escaping import in_brackets
from ruledsl.learn.methods import Example
from ruledsl.learn.names import code_only
from ruledsl.ruleset import Ruleset
from ruledsl.wording import counted

Decision = Literal["accepted", "rejected", "edited"]


class Hit(msgspec.Struct, frozen=True):
    document: str | int
    start: int
    end: int
    context: str
    is_right: bool | None  # None if the rule makes none of the gold's annotation types


class Proposal(msgspec.Struct, eq=False):
    phase: str
    rule: LearnedRule
    hits: list[Hit]  # in the training documents
    decision: Decision | None = None

    @property
    def name(self) -> str:
        return f"{self.phase}.{self.rule.name}"

    @property
    def source(self) -> str:
        return f"{self.rule.pattern} -> {self.rule.actions}"


class Review:
    """A rule on which nothing is decided is kept."""

    def __init__(self, draft: Draft, base: Base, examples: Sequence[Example], publish: Callable[[Draft], None]) -> None:
        self._draft, self._base, self._examples, self._publish = draft, base, examples, publish
        self._parts = [each if isinstance(each, str) else _with_names(each) for each in draft.parts]
        phases = [each for each in self._parts if isinstance(each, LearnedPhase)]
        self.proposals = [Proposal(phase.name, rule, []) for phase in phases for rule in phase.rules if rule.hits]
        for proposal, hits in zip(self.proposals, self._hits(self.proposals), strict=True):
            proposal.hits = hits
        self._changed()

    def accept(self, proposal: Proposal) -> None:
        proposal.decision = "accepted"
        self._changed()

    def reject(self, proposal: Proposal) -> None:
        proposal.decision = "rejected"
        self._changed()

    def edit(self, proposal: Proposal, source: str) -> None:
        """`source` is a pattern, and perhaps `-> actions`. If it is faulty, an error says why and nothing changes."""
        pattern, actions = _parts_of(source)
        rule = replace(proposal.rule, pattern=pattern, actions=actions or proposal.rule.actions)
        trial = Proposal(proposal.phase, rule, [])
        before, after = (self._compiled(self._with([*self.proposals, *it])) for it in ([], [trial]))
        if len(after.warnings) > len(before.warnings):
            known = {each.message for each in before.warnings}
            raise CompileError([each for each in after.warnings if each.message not in known] or after.warnings)
        try:
            (hits,) = self._hits([trial])
        except DocumentError as error:
            raise UsageError(f"the rule cannot run: {error}") from None
        right = [each for each in hits if each.is_right]
        is_judged = bool(hits) and hits[0].is_right is not None
        note = "edited" if is_judged else f"edited; {counted(len(hits), 'hit')}"
        example = (right or hits)[0].context if hits else ""
        rule = replace(rule, support=len(right), hits=len(hits) * is_judged, example=example, note=note)
        proposal.rule, proposal.hits, proposal.decision = rule, hits, "edited"
        self._changed()

    def _changed(self) -> None:
        decisions = [each.decision or "not reviewed" for each in self.proposals]
        kinds = [kind for kind in ("accepted", "edited", "rejected", "not reviewed") if kind in decisions]
        summary = "; ".join(
            [self._draft.summary, *[", ".join(f"{decisions.count(it)} {it}" for it in kinds)] * bool(kinds)]
        )
        self._publish(_Reviewed(self._draft, self._with(self.proposals, marks=True), summary, self._compiled))

    def _with(self, proposals: Sequence[Proposal], marks: bool = False) -> list[Part]:
        """The parts with these rules in place. With `marks`, each shows what was decided."""
        rules = {each.name: _marked(each) if marks else each.rule for each in proposals}
        return [
            part
            if isinstance(part, str)
            else replace(part, rules=[rules.get(f"{part.name}.{rule.name}", rule) for rule in part.rules])
            for part in self._parts
        ]

    def _compiled(self, parts: Sequence[Part]) -> Ruleset:
        return self._base.compile(Draft(self._draft.names, parts, "").files(DRAFT, self._base.use()))

    def _hits(self, proposals: Sequence[Proposal]) -> list[list[Hit]]:
        """Each rule gets one more action, which marks where it fires."""
        names = self._draft.names
        mark, probes, types = names.fresh("ReviewedHit"), [], []
        for number, each in enumerate(proposals):
            made, on = _first_action(each.rule.actions)
            actions = f"{each.rule.actions}, {mark}{{number = {number}}}{on}"
            probes.append(Proposal(each.phase, replace(each.rule, actions=actions), []))
            types.append(made)
        rules = self._compiled(self._with([*self.proposals, *probes]))
        hits: list[list[Hit]] = [[] for _ in proposals]
        labelled = {names.type(span.type) for each in self._examples for span in each.gold.spans or ()}
        for example in self._examples if proposals else ():
            text, gold = example.document.text, defaultdict(set)
            for span in example.gold.spans or ():
                covered = text[span.start : span.end]
                gold[names.type(span.type)].add((span.end - len(covered.lstrip()), span.start + len(covered.rstrip())))
            pending = (example.gold.pending and example.gold.pending.spans) or ()
            unjudged = {(names.type(span.type), span.start, span.end) for span in pending}
            for it in rules.process(example.document).annotations:
                if it.type == mark:
                    number = int(it.features["number"])
                    is_right = (it.start, it.end) in gold[types[number]] if types[number] in labelled else None
                    is_right = None if (types[number], it.start, it.end) in unjudged else is_right
                    hits[number].append(
                        Hit(example.gold.id, it.start, it.end, in_brackets(text, it.start, it.end), is_right)
                    )
        return hits


class _Reviewed(Draft):
    """Rejected rules are left out, except that the last to make a type stays, disabled, if other rules name it."""

    def __init__(
        self, draft: Draft, parts: list[Part], summary: str, compiled: Callable[[list[Part]], Ruleset]
    ) -> None:
        super().__init__(draft.names, parts, summary)
        self._compiled = compiled

    def files(self, name: str, use: str) -> dict[str, str]:
        return Draft(self.names, self._fewest_parts(), self.summary).files(name, use)

    def _fewest_parts(self) -> list[Part]:
        without = _keeping(self.parts, lambda rule: not rule.is_disabled)
        if without == self.parts:
            return without
        made = made_by(without)

        gone = made_by(self.parts) - made

        def is_needed(rule: LearnedRule) -> bool:
            words = made_by([f"-> {rule.actions}"]) - made
            made.update(words)
            return bool(words) or not rule.is_disabled

        def may_fire(rule: LearnedRule) -> bool:
            whole = re.fullmatch(r"(?:\w+:)?(\w+)(?: where .*)?", rule.pattern)
            return whole is None or whole[1] not in gone

        usual = len(self._compiled(self.parts).warnings)
        for parts in (_keeping(without, may_fire), _keeping(self.parts, is_needed)):
            try:
                if len(self._compiled(parts).warnings) <= usual:
                    return parts
            except CompileError:
                continue
        return self.parts


def _keeping(parts: list[Part], is_kept: Callable[[LearnedRule], bool]) -> list[Part]:
    return [part if isinstance(part, str) else replace(part, rules=list(filter(is_kept, part.rules))) for part in parts]


def _first_action(actions: str) -> tuple[str, str]:
    """Its name, and its ` on ...` if it has one."""
    code = code_only(actions)
    while (outer := re.sub(r"[({][^(){}]*[)}]", lambda inner: "." * len(inner.group()), code)) != code:
        code = outer
    on = re.search(r"\son\s.*", code.partition(",")[0])
    return re.findall(r"\w+", code)[0], actions[on.start() : on.end()] if on else ""


def _with_names(phase: LearnedPhase) -> LearnedPhase:
    """So that a rule keeps its number when others go."""
    return replace(phase, rules=[replace(rule, name=name) for name, rule in phase.named_rules()])


def _marked(proposal: Proposal) -> LearnedRule:
    remark = {None: "not reviewed", "rejected": "rejected"}.get(proposal.decision, "")
    note = "; ".join(filter(None, [proposal.rule.note, remark]))
    return replace(proposal.rule, note=note, is_disabled=proposal.decision == "rejected")


def _parts_of(source: str) -> tuple[str, str]:
    source = re.sub(r"^rule\s+\w+\s*:", "", source.strip())
    pattern, arrow, actions = (code := code_only(source)).partition("->")
    if (
        "->" in actions
        or code.count("{") != code.count("}")
        or "#" in re.sub(r'"(?:[^"\\]|\\.)*"|/(?:\\.|[^/\\])+/', "", source)
    ):
        raise UsageError("write one rule, as `pattern -> actions`, with its braces paired and no comment")
    return source[: len(pattern)].strip(), source[len(pattern + arrow) :].strip()
