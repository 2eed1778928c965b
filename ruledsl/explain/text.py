"""Explanations as text for a terminal. No control character gets through."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from ruledsl.debugging.showing import on_one_line, shortened, visible
from ruledsl.explain.data import Excerpt, Explanation, Miss, Reason, SourceLines, WhyNot
from ruledsl.text.widths import width_of

_OMISSIONS = {"repeat": " (see above)", "depth": " (...)", None: ""}
_MOST_SOURCE_LINES = 8
_LONGEST_EXCERPT = 80
_LONGEST_LINE = 200


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    yield visible(f"== {explanation.id}")
    shown: set[tuple[str, int, str]] = set()
    for reason in (*explanation.found, *explanation.discarded):
        yield ""
        yield from map(visible, _reason_lines(reason, "", "", shown))


def _reason_lines(reason: Reason, lead: str, indent: str, shown: set[tuple[str, int, str]]) -> Iterator[str]:
    """The text of each rule is given only the first time."""
    source = reason.source
    place = (
        f" at {reason.at.line}:{reason.at.column}"
        if reason.at and reason.kind not in ("entry", "link", "unfit")
        else ""
    )
    written = f"  [{source.file}:{source.line}]" if source and reason.kind != "clause" else ""
    yield f"{lead}{reason.says}{place}{written}{_OMISSIONS[reason.omitted]}"
    if source and reason.kind != "entry" and (key := (source.file, source.line, source.text)) not in shown:
        shown.add(key)
        yield from _source_lines(source, indent + ("│ " if reason.because else "  "))
    for number, each in enumerate(reason.because, 1):
        branch, stem = ("└─ ", "   ") if number == len(reason.because) else ("├─ ", "│  ")
        yield from _reason_lines(each, indent + branch, indent + stem, shown)


def _source_lines(source: SourceLines, indent: str) -> Iterator[str]:
    lines = source.text.expandtabs(4).split("\n")
    width = len(str(source.line + len(lines) - 1))
    for number, line in enumerate(lines[:_MOST_SOURCE_LINES], source.line):
        yield f"{indent} {number:{width}} | {shortened(line, _LONGEST_LINE)}".rstrip()
    if len(lines) > _MOST_SOURCE_LINES:
        yield f"{indent} {'':{width}} | ..."


def why_not_lines(answers: list[WhyNot], most: int) -> Iterator[str]:
    """The `most` nearest misses of them all. Of several, one with nothing to show gets a single line."""
    misses = sorted((miss for answer in answers for miss in answer.misses), key=lambda miss: -miss.nearness)
    shown = {id(miss) for miss in misses[:most]}
    others: list[str] = []
    for whole in answers:
        answer = replace(whole, misses=[miss for miss in whole.misses if id(miss) in shown])
        if len(answers) == 1 or answer.misses or answer.matches or answer.notes:
            yield from map(visible, (*_answer_lines(answer), ""))
        else:
            others.append(visible(_headline(answer)))
    yield from others


def _headline(answer: WhyNot) -> str:
    matches = f"{answer.match_count:,} match{'es' * (answer.match_count != 1)}"
    misses = f"{answer.miss_count:,} near miss{'es' * (answer.miss_count != 1)}"
    place = f"  [{answer.source.file}:{answer.source.line}]" * answer.subject.startswith("rule ")
    return f"{answer.subject}: {matches}, {misses}{place}"


def _answer_lines(answer: WhyNot) -> Iterator[str]:
    yield _headline(answer)
    yield from _source_lines(answer.source, " ")
    yield from (f"  note: {note}" for note in answer.notes)
    for match in answer.matches:
        yield f"  {match.says}" + (f" at {match.at.line}:{match.at.column}" if match.at else "")
    for miss in answer.misses:
        yield ""
        yield from _miss_lines(miss)
    if answer.misses and (unshown := answer.miss_count - len(answer.misses)):
        yield ""
        yield f"and {unshown:,} more; `--misses N` shows more, and `--at TEXT` narrows them"


def _miss_lines(miss: Miss) -> Iterator[str]:
    at = miss.stopped_at or miss.at
    yield f"{miss.document}{f':{at.line}:{at.column}' if at else ''}: {miss.says}"
    yield from _underlined(miss.at, miss.stopped_at)
    yield from (f"  {name} is {value}" for name, value in miss.values.items())
    yield from (f"  hint: {hint}" for hint in miss.hints)


def _underlined(fitting: Excerpt | None, stop: Excerpt | None) -> Iterator[str]:
    first, last = fitting or stop, stop or fitting
    if first and last:
        gap = " " if fitting and stop and fitting.end < stop.start else ""
        before = on_one_line(first.before).lstrip()
        fit, failed = (shortened(on_one_line(each.text), _LONGEST_EXCERPT) if each else "" for each in (fitting, stop))
        yield f"  | {before}{fit}{gap}{failed}{on_one_line(last.after)}".rstrip()
        yield f"  | {' ' * width_of(before)}{'-' * width_of(fit)}{gap}{'^' * width_of(failed)}"
