"""`ruledsl compile`."""

from pathlib import Path

import click

from ruledsl.cli.project import limit_option, project_for
from ruledsl.errors import UsageError
from ruledsl.program.phases import Phase
from ruledsl.program.rulec import MAGIC
from ruledsl.wording import counted


@click.command("compile")
@click.argument("rules", required=False)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The file to write. [default: RULES.rulec]")
@limit_option
def command(rules: str | None, output: Path | None, limit_settings: tuple[str, ...]) -> None:
    """Compile RULES into one self-contained .rulec file."""
    project = project_for(rules)
    ruleset = project.open_rules(project.limits_with(limit_settings), may_reuse=False)
    output = output or project.compiled_path()
    if output.suffix.lower() != ".rulec" and output.is_file() and not _is_compiled(output):
        raise UsageError(f"{output} is not a compiled ruleset, and would be lost: choose a name that ends in .rulec")
    ruleset.save(output)
    count = sum(len(stage.rules) for stage in ruleset.program.stages if isinstance(stage, Phase))
    click.echo(
        f"compiled {counted(count, 'rule')} in {counted(len(ruleset.program.stages), 'stage')} to {output}", err=True
    )


def _is_compiled(file: Path) -> bool:
    """An empty file counts, since there is nothing in it to lose."""
    with file.open("rb") as stream:
        return stream.read(len(MAGIC)) in (MAGIC, b"")
