"""`ruledsl lsp`."""

import os
from pathlib import Path

import click

from ruledsl.cli.project import find_project
from ruledsl.cli.terminal import say
from ruledsl.errors import Error
from ruledsl.limits import Limits
from ruledsl.shipped import shipped_by_name


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted because editors pass it: it is the only way.")
def command() -> None:
    """Serve an editor as a language server, over standard input and output."""
    from ruledsl.lsp.serving import serve

    raise SystemExit(serve(_project_in))


def _project_in(folder: Path) -> tuple[Path, Limits] | None:
    try:
        project = find_project(folder)
        if project and not shipped_by_name(project.rules):
            return Path(os.path.abspath(project.rules)), project.limits_with(())
    except (Error, OSError) as error:
        say("warning", f"the project file is not used: {error}")
    return None
