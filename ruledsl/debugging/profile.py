"""Where a run's time goes, by stage and by rule."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ruledsl.debugging.showing import table, visible
from ruledsl.debugging.stepping import run_stages
from ruledsl.documents import Document
from ruledsl.engine.values import Origin
from ruledsl.program.clauses import Infer
from ruledsl.program.layout import Layout
from ruledsl.program.phases import Phase
from ruledsl.program.program import Coref, Program, Stage
from ruledsl.results import Result
from ruledsl.ruleset import Ruleset


@dataclass
class Tally:
    """The observer of one stage."""

    seconds: float = 0.0
    hits: Counter[str] = field(default_factory=Counter)
    rule_seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def matched(self, match: Origin, seconds: float) -> None:
        self.hits[match.name] += 1
        self.rule_seconds[match.name] += seconds

    def searched(self, rule: str, seconds: float) -> None:
        self.rule_seconds[rule] += seconds

    def add(self, other: Tally) -> None:
        self.seconds += other.seconds
        self.hits.update(other.hits)
        for rule, seconds in other.rule_seconds.items():
            self.rule_seconds[rule] += seconds


@dataclass
class Profile:
    """Of one document or, added up, of many. It has a tally for tokenizing, each stage, and building results."""

    tallies: list[Tally]
    tokens: int = 0
    slowest: tuple[float, str] = (0.0, "")

    @classmethod
    def blank(cls, program: Program) -> Profile:
        return cls([Tally() for _ in range(len(program.stages) + 2)])

    def add(self, other: Profile) -> None:
        for tally, more in zip(self.tallies, other.tallies, strict=True):
            tally.add(more)
        self.tokens += other.tokens
        self.slowest = max(self.slowest, other.slowest)

    def lines(self, program: Program) -> list[str]:
        total = sum(tally.seconds for tally in self.tallies)

        def row(name: str, seconds: float, hits: int | None) -> tuple[str, str, str, str]:
            return name, f"{seconds:.4f}", f"{seconds / (total or 1):.1%}", "" if hits is None else f"{hits:,}"

        rows = [("stage, and its rules", "seconds", "share", "hits")]
        rows += [row("tokens, sentences and lists", self.tallies[0].seconds, None)]
        for stage, tally in zip(program.stages, self.tallies[1:-1], strict=True):
            has_rules = isinstance(stage, Phase | Infer)
            rows += [row(_name_of(stage, program), tally.seconds, tally.hits.total() if has_rules else None)]
            idle = {f"{stage.name}.{rule.name}": 0.0 for rule in stage.rules} if isinstance(stage, Phase) else {}
            by_time = sorted((idle | tally.rule_seconds).items(), key=lambda item: -item[1]) if has_rules else []
            rows += [row(f"  {visible(rule)}", seconds, tally.hits[rule]) for rule, seconds in by_time]
        rows += [row("results", self.tallies[-1].seconds, None), row(f"total, {self.tokens:,} tokens", total, None)]
        seconds, label = self.slowest
        return table(rows, "<>>>") + [f"slowest: {visible(label)}, {seconds:.4f} s"] * bool(label)


def profiled(rules: Ruleset, document: Document) -> tuple[Result, Profile]:
    profile = Profile.blank(rules.program)
    run = run_stages(rules, document, lambda stage: profile.tallies[stage + 1])
    for tally, seconds in zip(profile.tallies, run.seconds, strict=True):
        tally.seconds = seconds
    profile.tokens = run.evaluator.document.tokens.count
    profile.slowest = sum(run.seconds), document.label()
    return run.result, profile


def _name_of(stage: Stage, program: Program) -> str:
    if isinstance(stage, Phase):
        return f"phase {stage.name}"
    if isinstance(stage, Coref):
        name = f"coref {', '.join(program.types[each].name for each in stage.types)}"
        parts = [*["mentions"] * stage.is_first, *stage.sieves, *["results"] * stage.is_last]
        return name if stage.is_first and stage.is_last else f"coref: {', '.join(parts)}"
    if isinstance(stage, Infer):
        return f"infer at {visible(str(stage.place))}"
    if isinstance(stage, Layout):
        return f"layout at {visible(str(stage.place))}"
    return f"merge {program.templates[stage.template].name}"
