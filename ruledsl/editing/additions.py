"""Adds a test, a list entry or a rule to the text of a ruleset. What comes from a document stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ruledsl.diagnostics import Source
from ruledsl.errors import CompileError, UsageError
from ruledsl.explain.written import extent_of
from ruledsl.formats.tables import TableError, read_table
from ruledsl.learn.escaping import string
from ruledsl.learn.names import code_only, unique
from ruledsl.session import Build
from ruledsl.syntax import tree
from ruledsl.syntax.formatter import format_rules

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_MISREAD_IN_A_FILE = re.compile(r"""[-=+@'"#]""")  # by a spreadsheet as a formula, or by a list's reader


class Addition(NamedTuple):
    file: str
    text: str  # all of it, with the addition
    line: int


def appended(source: Source, statement: str) -> Addition:
    before = source.text.rstrip("\n")
    return _inserted(Source(source.name, source.path, before + "\n"), len(before), "\n\n", _formatted(statement))


def entry_additions(build: Build, main: str, declared: tree.Gazetteer | str, entry: str) -> Iterator[Addition]:
    """The ways to add an entry, the most natural first. A string names a new list."""
    if isinstance(declared, str):
        yield appended(build.sources[main], f"gazetteer {declared} {{ {string(entry)} }}")
        return
    source = declared.at.source
    is_own = source.name in build.own_files
    if is_own and isinstance(declared.entries, list):
        yield _among_entries(declared, declared.entries, string(entry))
    elif is_own and isinstance(declared.entries, tree.String) and entry.isprintable():
        file = build.sources[build.store.name_beside(source, declared.entries.value)]
        if not _MISREAD_IN_A_FILE.match(entry) and (row := _row(file, entry)):
            before = file.text.rstrip("\n")
            yield _inserted(Source(file.name, file.path, before + "\n"), len(before), "\n" * bool(before), row)
    yield appended(source if is_own else build.sources[main], f"extend {declared.name.text} {{ {string(entry)} }}")


def rule_additions(build: Build, main: str, kind: str, pattern: str, note: str) -> Iterator[Addition]:
    """The places for a rule that annotates its capture `it`: beside those that make the type, if it can stand there."""
    own = [each for each in build.statements if type(each) is tree.Phase and each.at.source.name in build.own_files]
    rule, phase_name = f"{pattern} -> {kind} on it", f"learned_{kind}"
    for phase in [each for each in own if each.name.text == phase_name]:
        name = unique("learned", {each.name.text for each in phase.rules})
        source = phase.at.source
        end = len(source.text[: _closing_brace(phase)].rstrip())
        yield _inserted(source, end, "\n\n", f"  # {note}\n  rule {name}: {rule}")
    taken = {each.name.text for each in build.statements if isinstance(each, tree.Phase)}
    statement = f"phase {unique(phase_name, taken)} each within document {{\n# {note}\nrule learned: {rule}\n}}"
    for phase in [each for each in own if _makes(each, kind)][:1]:
        source = phase.at.source
        end = (source.text + "\n").index("\n", _closing_brace(phase))
        yield _inserted(source, end, "\n\n", _formatted(statement))
    yield appended(build.sources[main], statement)


def _makes(phase: tree.Phase, kind: str) -> bool:
    actions = (action for rule in phase.rules for action in rule.actions)
    return any(isinstance(action, tree.Make) and action.record.name.text == kind for action in actions)


def _formatted(statement: str) -> str:
    try:
        return format_rules(Source("", "", statement)).rstrip("\n")
    except CompileError as error:
        raise UsageError(f"that cannot be written as rules: {error.diagnostics[0].message}") from None


def _inserted(source: Source, offset: int, gap: str, piece: str) -> Addition:
    before = source.text[:offset] + gap
    return Addition(source.name, before + piece + source.text[offset:], before.count("\n") + 1)


def _closing_brace(statement: tree.Statement) -> int:
    code, depth = code_only(statement.at.source.text), 0
    for brace in re.compile("[{}]").finditer(code, statement.at.start):
        if (depth := depth + (1 if brace[0] == "{" else -1)) == 0:
            return brace.start()
    return extent_of(statement).end


def _among_entries(declared: tree.Gazetteer, entries: list[tree.Entry], written: str) -> Addition:
    source = declared.at.source
    code = code_only(source.text)[: _closing_brace(declared)].rstrip()
    end = max(len(code), entries[-1].at.end if entries else 0)
    has_comma = not entries or (end == len(code) and code.endswith(","))
    line = source.line(entries[-1].at.line) if entries else ""
    is_alone = len(entries) < 2 or entries[-2].at.line < entries[-1].at.line
    on_new_line = bool(entries) and entries[-1].at.line > declared.at.line and (is_alone or len(line + written) > 116)
    gap = "\n" + line[: len(line) - len(line.lstrip())] if on_new_line else " "
    return _inserted(source, end, "," * (not has_comma) + gap, written + "," * (has_comma and bool(entries)))


def _row(file: Source, entry: str) -> str | None:
    extension = file.name.rpartition(".")[2].lower()
    if extension == "txt":
        return entry
    with suppress(KeyError, TableError):
        table, row = read_table(file.text, _SEPARATORS[extension]), io.StringIO()
        cells = [entry, *[""] * (len(table.columns) - 1)]
        csv.writer(row, delimiter=table.separator, lineterminator="").writerow(cells)
        return row.getvalue()
    return None
