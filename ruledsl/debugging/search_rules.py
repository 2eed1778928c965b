"""Compiles one pattern for a search, perhaps on top of a ruleset.

The pattern becomes the only rule of a phase that is appended to the ruleset's main file, so it sees all that a last
phase there would. Diagnostics are then moved from that file to the pattern as it was typed.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import msgspec

from ruledsl.diagnostics import Diagnostic, Label, Location, Report, Source
from ruledsl.errors import CompileError, UsageError
from ruledsl.formats.decoding import decode, with_plain_newlines
from ruledsl.limits import Limits, as_limits
from ruledsl.loading import compile_sources
from ruledsl.program.rulec import Sources
from ruledsl.ruleset import Ruleset
from ruledsl.syntax import tree
from ruledsl.syntax.parser import parse

_NAME = "pattern"
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_ENDING = "\n-> skip }"  # on a line of its own, where no comment in the pattern can hide it


def compile_search(
    pattern: str, base: Ruleset | None, limits: Limits, mode: str = "longest", scope: str = "sentence"
) -> Ruleset:
    """`base` with the pattern as its last stage. Its warnings are those about the pattern."""
    if not (scope.isidentifier() and mode.isidentifier()):
        raise UsageError("the scope must be sentence, line, paragraph, document or an annotation type")
    if any(character < " " and not character.isspace() for character in pattern):
        raise UsageError(r'the pattern holds a control character; in a string, write it as in "\u001b"')
    typed = Source(_NAME, _NAME, with_plain_newlines(pattern.encode(errors="replace").decode()))
    sources = base.sources() if base else Sources(_NAME, {}, {}, "")
    main_text = with_plain_newlines(decode(sources.files[sources.main])) if base else ""
    taken = {getattr(stage, "name", "") for stage in base.program.stages} if base else set()
    phase = next(name for count in range(len(taken) + 1) if (name := "grep" + "_" * count) not in taken)
    opening = f"\nphase {phase} {mode} within {scope} {{ rule {_NAME}:\n"
    _require_one_pattern(opening, typed)

    text = main_text + opening + typed.text + _ENDING
    frame = _Frame(sources.main, len(main_text + opening), typed)
    files = sources.files | {sources.main: text.encode("utf-8-sig")}
    # Rules that are being edited lend their session's memory, in which files are known by the same paths.
    store = base.compilation.context.store if base and base.compilation and base.compilation.context else None
    folder, memo = (store.folder, store.memo) if store else (None, None)
    functions = base.functions if base else None
    try:
        rules = compile_sources(sources.main, folder, files, functions, _with_own(limits, sources), memo)
    except CompileError as error:
        errors = [each for each in error.diagnostics if each.severity == "error"]
        for each in errors:
            if each.at.text == scope and len(main_text) <= frame.offset_of(each.at) < frame.start:
                raise UsageError(f"cannot search within `{scope}`: {each.message}") from None
        raise CompileError([frame.moved(each, len(main_text)) for each in errors]) from None
    rules.warnings = [frame.moved(each, len(main_text)) for each in rules.warnings if frame.holds(each.at)]
    return rules


def _with_own(limits: Limits, sources: Sources) -> Limits:
    """A ruleset that was compiled under raised limits needs them again."""
    given = msgspec.structs.asdict(limits)
    usual = msgspec.structs.asdict(Limits())
    return as_limits({n: sources.limits.get(n, value) if value == usual[n] else value for n, value in given.items()})


def _require_one_pattern(opening: str, typed: Source) -> None:
    """Parsed alone, the phase must have one rule, whose action is the one that was appended."""
    report, frame = Report(), _Frame(_NAME, len(opening), typed)
    statements = parse(Source(_NAME, _NAME, opening + typed.text + _ENDING), report)
    whole = Location(typed, 0, len(typed.text))
    help = 'give one pattern, with `where` if you like but no `->`, as in: "paid" n:Number where n > 100'
    errors = [each for each in report.diagnostics() if each.severity == "error"]
    has_arrow = "->" in _STRING.sub("", typed.text)
    if errors and frame.start <= errors[0].at.start < frame.end and not has_arrow:
        raise CompileError([frame.moved(errors[0], 0)])
    match statements:
        case [tree.Phase(rules=[tree.Rule(actions=[action])])] if not errors and action.at.start > frame.end:
            return
    message = "this is more than a pattern" if has_arrow else "the pattern is unfinished"
    raise CompileError([Diagnostic("error", "syntax", message, whole, help)])


class _Frame(NamedTuple):
    """Where the typed pattern lies in a file."""

    file: str
    start: int
    typed: Source

    @property
    def end(self) -> int:
        return self.start + len(self.typed.text)

    def offset_of(self, at: Location) -> int:
        return at.start if at.source.name == self.file else -1

    def holds(self, at: Location) -> bool:
        return self.start <= self.offset_of(at) <= self.end

    def moved(self, diagnostic: Diagnostic, appended_from: int) -> Diagnostic:
        def place(at: Location) -> Location:
            if self.holds(at):
                return Location(self.typed, at.start - self.start, min(at.end, self.end) - self.start)
            return Location(self.typed, 0, len(self.typed.text)) if self.offset_of(at) >= appended_from else at

        related = tuple(Label(place(label.at), label.message) for label in diagnostic.related)
        return msgspec.structs.replace(diagnostic, at=place(diagnostic.at), related=related)
