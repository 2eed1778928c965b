"""What the compiler says about rules. Terminal text and JSON both derive from this data."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from ruledsl.errors import CompileError
from ruledsl.text.widths import width_of

_WIDEST_EXCERPT = 140
_LONGEST_MESSAGE = 600
_MOST_ERRORS = 500


class Source:
    """A file of rules or entries. `name` is its name within the ruleset; `path` is how messages name it."""

    def __init__(self, name: str, path: str, text: str) -> None:
        self.name = name
        self.path = path
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Both count from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        return self.text[self.line_starts[number - 1] : self.line_starts[number] - 1]


class Location(msgspec.Struct, frozen=True, gc=False):
    source: Source
    start: int
    end: int

    def to(self, other: Location) -> Location:
        return Location(self.source, self.start, other.end)

    @property
    def line(self) -> int:
        return self.source.line_and_column(self.start)[0]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return "{}:{}:{}".format(self.source.path, *self.source.line_and_column(self.start))


class Label(msgspec.Struct, frozen=True):
    at: Location
    message: str = ""


class Diagnostic(msgspec.Struct, frozen=True):
    """`replacement`, if there is one, is text that mends the fault when put in place of `at`."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    at: Location
    help: str
    related: tuple[Label, ...] = ()
    replacement: str | None = None

    def render(self) -> str:
        labels = [Label(self.at), *self.related]
        margin = " " * len(str(max(label.at.line for label in labels)))
        lines = [f"{self.severity}[{self.code}]: {self.message}"]
        shown = None
        for label in labels:
            is_primary = label is labels[0]
            excerpt, indent, width = _excerpt(label.at)
            if shown != (shown := (label.at.source, label.at.line, excerpt)):
                lines += [
                    f"{margin}{'-->' if is_primary else ':::'} {label.at}",
                    f"{margin} |",
                    f"{label.at.line:>{len(margin)}} | {excerpt}".rstrip(),
                ]
            lines.append(f"{margin} | {' ' * indent}{('^' if is_primary else '-') * width} {label.message}".rstrip())
        return "\n".join([*lines, f"{margin} = help: {self.help}", ""])

    def to_dict(self) -> dict[str, Any]:
        return {
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            **_position(self.at),
            "help": self.help,
            "replacement": self.replacement,
            "related": [{"message": label.message, **_position(label.at)} for label in self.related],
        }

    def __str__(self) -> str:
        return self.render()


class Report:
    """Collects diagnostics, each once, so that compiling can go on after a mistake."""

    def __init__(self) -> None:
        self.error_count = 0
        self.remarks = 0  # errors and warnings, counting those that are not shown
        self.is_incomplete = False  # a declaration may have been lost, so that names cannot be checked
        self.codes: set[str] = set()
        self._found: dict[tuple[str, Location, str], Diagnostic] = {}
        self._errors_shown = 0
        self._doubtful: dict[Source, list[Location]] = {}
        self._doubtful_words: set[str] = set()
        self._has_syntax_errors = False

    def error(self, code: str, message: str, at: Location, help: str, *related: Label, fix: str | None = None) -> None:
        self.error_count += 1
        self.remarks += 1
        if not self._is_in_doubt(code, at):
            self._add(Diagnostic("error", code, message, at, help, related, fix))

    def warning(
        self, code: str, message: str, at: Location, help: str, *related: Label, fix: str | None = None
    ) -> None:
        """After a syntax error there are none, since they would be about rules that nobody wrote."""
        self.remarks += 1
        if not self._has_syntax_errors:
            self._add(Diagnostic("warning", code, message, at, help, related, fix))

    def unknown(self, code: str, message: str, at: Location, known: Iterable[str], otherwise: str) -> None:
        """An error for the name at `at`, with the nearest known name as its fix."""
        near = nearest(at.text, known)
        self.error(code, message, at, f"did you mean `{near}`?" if near else otherwise, fix=near)

    def add_syntax_error(self, diagnostic: Diagnostic) -> None:
        self.error_count += 1
        self.remarks += 1
        self._has_syntax_errors = True
        self._add(diagnostic)

    def doubt(self, part: Location) -> None:
        """The parser guessed at this part, or left it out. Errors in it, or about its names, may be the parser's."""
        self._doubtful.setdefault(part.source, []).append(part)
        self._doubtful_words.update(re.findall(r"@?\w+", part.text))

    def diagnostics(self) -> list[Diagnostic]:
        files = {source: n for n, source in enumerate(dict.fromkeys(each.at.source for each in self._found.values()))}
        return sorted(self._found.values(), key=lambda each: (files[each.at.source], each.at.start))

    def _is_in_doubt(self, code: str, at: Location) -> bool:
        if code.startswith(("unknown-", "type-not-")) and at.text.rpartition(".")[2] in self._doubtful_words:
            return True
        return any(part.start <= at.start < part.end for part in self._doubtful.get(at.source, []))

    def _add(self, diagnostic: Diagnostic) -> None:
        key = (diagnostic.code, diagnostic.at, diagnostic.message)
        if key in self._found:
            return
        self._errors_shown += diagnostic.severity == "error"
        if self._errors_shown > _MOST_ERRORS:  # each costs a search for a near name, and nobody reads so many
            message, help = f"checking stopped here, after {_MOST_ERRORS} errors", "mend those above, and check again"
            raise CompileError([*self.diagnostics(), Diagnostic("error", "too-many-errors", message, key[1], help)])
        self.codes.add(diagnostic.code)
        self._found[key] = replace(diagnostic, message=_readable(diagnostic.message), help=_readable(diagnostic.help))


def nearest(name: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The most alike of the other names, whatever their case; of equals, the first in the alphabet."""
    from rapidfuzz import fuzz, process

    others = [each for each in known if each != name]
    matches = process.extract(
        name[:100], others, scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff * 100, limit=None
    )
    return min(((-score, each) for each, score, _ in matches), default=(0, None))[1]


def listing(names: Iterable[str], conjunction: str = "and") -> str:
    quoted = [f"`{name}`" for name in names]
    return f"{', '.join(quoted[:-1])} {conjunction} {quoted[-1]}" if len(quoted) > 1 else "".join(quoted)


def _position(at: Location) -> dict[str, Any]:
    (line, column), (end_line, end_column) = at.source.line_and_column(at.start), at.source.line_and_column(at.end)
    return {"file": at.source.path, "line": line, "column": column, "end_line": end_line, "end_column": end_column}


def _excerpt(at: Location) -> tuple[str, int, int]:
    """The line as it is shown, and the indent and width of its underline."""
    number, column = at.source.line_and_column(at.start)
    first, following = at.source.line_starts[number - 1 : number + 1]
    length = following - 1 - first
    left = 0 if length <= _WIDEST_EXCERPT else max(0, column - 1 - _WIDEST_EXCERPT // 3)
    shown = _printable(at.source.text[first + left : first + min(length, left + _WIDEST_EXCERPT)])
    start = column - 1 - left
    lead, tail = "…" * (left > 0), "…" * (left + _WIDEST_EXCERPT < length)
    return (
        lead + shown + tail,
        width_of(lead + shown[:start]),
        max(1, width_of(shown[start : start + at.end - at.start])),
    )


def _readable(message: str) -> str:
    """Messages quote the source, which may be of any length and hold anything."""
    half = _LONGEST_MESSAGE // 2
    return _printable(message if len(message) <= _LONGEST_MESSAGE else f"{message[:half]}…{message[-half:]}")


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
