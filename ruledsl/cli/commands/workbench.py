"""`ruledsl workbench`."""

from __future__ import annotations

import os
import threading
from contextlib import closing, suppress
from pathlib import Path

import click

from ruledsl.cli.input_options import InputOptions, with_input_options
from ruledsl.cli.project import limit_option, project_file, split_arguments
from ruledsl.errors import LoadError, UsageError
from ruledsl.extras import import_extra
from ruledsl.formats.finding import find_inputs, names_input
from ruledsl.shipped import shipped_by_name, shipped_names

_SECONDS_FOR_FIRST = 2


@click.command("workbench")
@click.argument("arguments", nargs=-1, metavar="[RULES] [INPUT]...")
@click.option("--port", type=click.IntRange(0, 65_535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--gold", metavar="GOLD", multiple=True, help="Score against this as you type. May be repeated.")
@click.option(
    "--audit",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep audit decisions here. [default: audit.jsonl beside the rules]",
)
@with_input_options
@limit_option
def command(
    arguments: tuple[str, ...],
    port: int,
    no_browser: bool,
    gold: tuple[str, ...],
    audit: Path | None,
    input_options: InputOptions,
    limit_settings: tuple[str, ...],
) -> None:
    """Edit RULES in the browser, beside what they find in each INPUT."""
    for library in ("starlette", "uvicorn"):
        import_extra(library, "workbench", "the workbench")
    from ruledsl.workbench.bench import Bench
    from ruledsl.workbench.serving.server import Server
    from ruledsl.workbench.serving.tidying import Tidying
    from ruledsl.workbench.vendor import what_is_missing

    project, inputs = split_arguments(arguments)
    _check_rules(project.rules)
    gold_paths = list(gold) or project.gold_paths()
    for path in [*inputs, *gold_paths]:
        if not names_input(path):
            find_inputs([path])  # which says what is wrong
    if audit and not audit.parent.is_dir():
        raise UsageError(f"cannot write {audit}: there is no folder {audit.parent}")
    settings = None if arguments and arguments[0] == project.rules else project_file()
    bench = Bench(
        project.rules,
        inputs,
        limits=project.limits_with(limit_settings),
        options=project.input_options(input_options),
        gold=gold_paths,
        audit_path=audit,
        root=settings and settings.parent,
    )
    bench.after_build = Tidying().after
    with closing(bench), suppress(KeyboardInterrupt):
        server = Server(bench, port)
        if not bench.documents.wait_for(1, _SECONDS_FOR_FIRST) and bench.documents.is_complete:
            raise UsageError("\n".join(bench.documents.unreadable[:5] or [f"no documents are in {', '.join(inputs)}"]))
        if problem := what_is_missing():
            raise UsageError(problem)
        click.echo(server.url)
        click.echo("The workbench is at that address until you press Ctrl-C.", err=True)
        threading.Thread(target=bench.saved_build, daemon=True).start()
        if not no_browser:
            threading.Thread(target=_open_browser, args=(server.url_for_once,), daemon=True).start()
        server.run()
    # Python would wait for a thread that is still compiling, and would abort if one is reading standard input.
    os._exit(0)


def _check_rules(rules: str) -> None:
    if rules.lower().endswith(".rulec"):
        raise UsageError(f"{rules} is compiled, and cannot be edited: give the .rules file")
    if shipped_by_name(rules):
        return
    if not rules.lower().endswith(".rules"):
        raise LoadError(f"`{rules}` is no .rules file or shipped ruleset. Shipped: {', '.join(shipped_names())}")
    if not os.path.isfile(rules):
        raise LoadError(f"cannot read {rules}: there is no such file; `ruledsl init` makes a project to start from")


def _open_browser(url: str) -> None:
    import webbrowser

    webbrowser.open(url)
