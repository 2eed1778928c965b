"""Learned rules, and the `.rules` file that they are printed as."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import msgspec

from ruledsl.diagnostics import Source
from ruledsl.errors import UsageError
from ruledsl.learn.escaping import comment
from ruledsl.learn.names import Names, code_only, identifier, unique
from ruledsl.syntax.formatter import format_rules

_COMMENT_WIDTH = 114


class LearnedRule(msgspec.Struct, frozen=True):
    pattern: str  # with its `where`, if it has one
    actions: str
    support: int = 0  # its right hits in the training documents
    hits: int = 0  # all of them. A rule with none is scaffolding, which has no figures and is not reviewed
    example: str = ""  # as it is: the printer escapes it
    name: str = ""  # a wish; by default, rules are numbered
    note: str = ""
    is_disabled: bool = False

    @property
    def precision(self) -> float:
        return self.support / self.hits if self.hits else 0.0

    def comments(self) -> list[str]:
        figures = f"support {self.support}, precision {self.precision:.2f}" if self.hits else ""
        lines = ["; ".join(filter(None, [figures, self.note])), self.example and f"example: {self.example}"]
        return [f"# {comment(line)}" for line in lines if line]


class LearnedPhase(msgspec.Struct, frozen=True):
    name: str  # from `Names.fresh`
    rules: list[LearnedRule]
    mode: str = "longest"
    scope: str = "document"
    note: str = ""

    def named_rules(self) -> Iterator[tuple[str, LearnedRule]]:
        taken: set[str] = set()
        for number, rule in enumerate(self.rules, 1):
            taken.add(name := unique(identifier(rule.name or f"r{number}"), taken))
            yield name, rule

    def source(self) -> str:
        mode = "" if self.mode == "longest" else f" {self.mode}"
        scope = "" if self.scope == "sentence" else f" within {self.scope}"
        rules = [
            "\n".join([*rule.comments(), f"rule {name}: {rule.pattern} -> {rule.actions}"])
            for name, rule in self.named_rules()
        ]
        joint = "\n\n" if any(rule.hits for rule in self.rules) else "\n"
        disabled = [f"\ndisable {self.name}.{name}" for name, rule in self.named_rules() if rule.is_disabled]
        heading = f"phase {self.name}{mode}{scope} {{"
        return "\n".join([*paragraph(self.note), heading, joint.join(rules), "}", *disabled])


Part: TypeAlias = LearnedPhase | str  # a string is the source of any other statements


class Draft:
    """A `Product`. Phases without rules are left out."""

    def __init__(self, names: Names, parts: Sequence[Part], summary: str) -> None:
        self.names = names
        self.parts = list(parts)
        self.summary = summary

    @property
    def is_empty(self) -> bool:
        return not any(map(_has_content, self.parts))

    def files(self, name: str, use: str) -> dict[str, str]:
        if not name.lower().endswith(".rules"):
            raise UsageError(f"cannot write {name}: this method learns rules, so the name must end in .rules")
        body = [each if isinstance(each, str) else each.source() for each in self.parts if _has_content(each)]
        heading = "\n".join(paragraph(f"Learned by ruledsl: {self.summary}."))
        text = "\n\n".join(filter(None, [heading, use, *self._helpers("\n".join(body)), *body])) + "\n"
        return {name: format_rules(Source(name, name, text))}

    def _helpers(self, body: str) -> Iterator[str]:
        """What the index's conditions take for granted."""
        names = self.names
        used = set(re.findall(r"\w+", code_only(body)))
        if moved := {old: new for old, new in names.base_types.items() if old != new}:
            rules = [LearnedRule(f"it:{old}", f"{new}, remove it", name=old) for old, new in moved.items()]
            note = "The rules above make types of the gold's names. Theirs become evidence for the learned rules."
            yield f"hidden {', '.join(moved.values())}"
            yield LearnedPhase(names.fresh("set_aside"), rules, "all", note=note).source()
        for end, direction, pattern in (("Start", "followed", "^ Token"), ("End", "preceded", "Token $")):
            if (point := names.fresh(f"Paragraph{end}")) in used:
                mark, rule = names.fresh(f"Paragraph{end}Token"), end.lower()
                yield f"hidden {mark}\ndefine {point} = ({direction} by {mark})"
                phase = names.fresh(f"paragraph_{rule}s")
                yield LearnedPhase(phase, [LearnedRule(pattern, mark, name=rule)], scope="paragraph").source()


def made_by(parts: Sequence[Part]) -> set[str]:
    """The words in the rules' actions, among which are the types that they make."""
    sources = [each if isinstance(each, str) else "\n".join(f"-> {it.actions}" for it in each.rules) for each in parts]
    actions = re.findall(r"->(.*)", code_only("\n".join(sources)))
    return set(re.findall(r"\w+", " ".join(actions)))


def paragraph(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(comment(text), _COMMENT_WIDTH)]


def _has_content(part: Part) -> bool:
    return bool(part if isinstance(part, str) else part.rules)
