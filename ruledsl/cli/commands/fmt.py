"""`ruledsl fmt`."""

import os
import sys
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

import click

from ruledsl.cli.project import find_project
from ruledsl.cli.terminal import CANNOT_RUN, FAULT, say, show_diagnostics
from ruledsl.diagnostics import Report, Source
from ruledsl.errors import CompileError, UsageError, cause_of
from ruledsl.formats.atomic import atomic_output
from ruledsl.formats.decoding import NotTextError, decode, with_plain_newlines
from ruledsl.formats.encoding import encoded_like
from ruledsl.wording import counted


@click.command("fmt")
@click.argument("files", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing: list the files that would change, and exit with 1 if any.")
@click.option("--diff", is_flag=True, help="As --check, but show the changes.")
def command(files: tuple[str, ...], check: bool, diff: bool) -> None:
    """Lay out .rules FILES in the standard way.

    A folder stands for the .rules files under it, and `-` for standard input. The default is the project's rules.
    """
    paths = list(dict.fromkeys(path for each in files for path in _files_in(each))) if files else _project_files()
    status = changed = unchanged = 0
    for path in paths:
        try:
            is_changed = _format(path, check, diff)
            changed, unchanged = changed + is_changed, unchanged + (not is_changed)
        except CompileError as error:
            show_diagnostics(error.diagnostics)
            status = max(status, FAULT)
        except NotTextError as error:
            say("error", f"cannot read {path}: {error}")
            status = max(status, FAULT)
        except UsageError as error:
            say("error", str(error))
            status = CANNOT_RUN
    if paths != ["-"]:
        verb = "would change" if check or diff else "changed"
        failed = len(paths) - changed - unchanged
        summary = f"{counted(changed, 'file')} {verb}, {unchanged:,} already formatted"
        click.echo(summary + f", {failed:,} could not be formatted" * bool(failed), err=True)
    raise SystemExit(status or (FAULT if changed and (check or diff) else 0))


def _format(path: str, check: bool, diff: bool) -> bool:
    """Gives whether the file needed a change. It keeps its encoding and its kind of line ending."""
    from ruledsl.syntax.formatter import format_rules

    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {cause_of(error)}") from None
    name, text = "<stdin>" if path == "-" else path, decode(data)
    plain = with_plain_newlines(text)
    formatted = format_rules(Source(name, name, plain))
    written = formatted.replace("\n", "\r\n") if text.partition("\n")[0].endswith("\r") else formatted
    if diff:
        click.echo("".join(unified_diff(_lines(plain), _lines(formatted), name, name)), nl=False)
    elif check:
        click.echo(f"{name}\n" * (written != text), nl=False)
    elif path == "-":
        click.echo(encoded_like(data, written), nl=False)
    elif written != text:
        with atomic_output(Path(path)) as stream:
            stream.write(encoded_like(data, written))
    return written != text


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + [f"{last}\n\\ No newline at end of file\n"] * bool(last)


def _files_in(path: str) -> Iterator[str]:
    if path == "-" or not os.path.isdir(path):
        yield os.path.normpath(path)
        return
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.normpath(Path(folder, name)) for name in names if name.lower().endswith(".rules")]
    if not found:
        raise UsageError(f"there are no .rules files in {path}")
    yield from sorted(found)


def _project_files() -> list[str]:
    """Its main file, and those that it uses by their paths."""
    from ruledsl.compiler.modules import Modules
    from ruledsl.compiler.sources import SourceStore, UnreadableError

    project = find_project()
    if project is None or not project.rules.lower().endswith(".rules"):
        raise UsageError("no FILES were given, and no ruledsl.toml here or above names a .rules file")
    main = Path(project.rules)
    store = SourceStore(main.parent, {}, project.limits_with(()).source_bytes)
    modules = Modules(store, Report())
    try:
        modules.statements(store.source(main.name))
    except UnreadableError:
        return [project.rules]  # reading it again gives the message
    return sorted(map(store.path_of, modules.own_files))
