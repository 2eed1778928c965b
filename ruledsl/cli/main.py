"""Finds the subcommand, and turns errors into messages and exit codes."""

from __future__ import annotations

import os
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ruledsl.cli import commands
from ruledsl.cli.terminal import CANNOT_RUN, FAULT, say, show_diagnostics
from ruledsl.errors import CompileError, DocumentError, Error
from ruledsl.version import IS_COMPILED, __version__


class _Commands(click.Group):
    """Imports only the subcommand that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command | None = None
        if cmd_name in self.list_commands(ctx):
            command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CompileError as error:
            show_diagnostics(error.diagnostics)
            ctx.exit(FAULT)
        except Error as error:
            say("error", str(error))
            ctx.exit(FAULT if isinstance(error, DocumentError) else CANNOT_RUN)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
            ctx.exit(0)
        except OSError as error:
            say("error", str(error))
            ctx.exit(CANNOT_RUN)
        except MemoryError:
            say("error", "out of memory")
            ctx.exit(CANNOT_RUN)
        except KeyboardInterrupt:
            say("error", "interrupted")
            ctx.exit(128 + signal.SIGINT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(
    f"{__version__} ({'compiled' if IS_COMPILED else 'uncompiled'} engine)", message="ruledsl %(version)s"
)
def main() -> None:
    """Compile information-extraction rules, and run them over documents.

    RULES is a .rules file, a compiled .rulec file or the name of a shipped ruleset.
    Without it, a command reads ruledsl.toml, or [tool.ruledsl] in pyproject.toml.
    """
