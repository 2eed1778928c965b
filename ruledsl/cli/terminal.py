"""What commands say to the person who runs them. All of it goes to standard error."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ruledsl.wording import counted

if TYPE_CHECKING:
    from ruledsl.diagnostics import Diagnostic

FAULT = 1
CANNOT_RUN = 2

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MOST_SHOWN = 50


def say(severity: str, message: str) -> None:
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar may be on the line
    click.echo(f"{erase}{click.style(severity, fg=_COLOURS[severity], bold=True)}: {message}", err=True)


def show_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    errors = [each for each in diagnostics if each.severity == "error"]
    is_flood = len(diagnostics) > _MOST_SHOWN
    for diagnostic in (errors or diagnostics)[:_MOST_SHOWN] if is_flood else diagnostics:
        headline, _, rest = diagnostic.render().partition("\n")
        click.echo(f"{click.style(headline, fg=_COLOURS[diagnostic.severity], bold=True)}\n{rest}", err=True)
    if diagnostics:
        total = f"{counted(len(errors), 'error')}, {counted(len(diagnostics) - len(errors), 'warning')}"
        click.echo(total + "; `ruledsl check --format json` lists them all" * is_flood, err=True)
