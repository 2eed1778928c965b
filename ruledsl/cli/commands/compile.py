"""`ruledsl compile`."""

from pathlib import Path

import click

from ruledsl.cli.project import limit_option, project_for
from ruledsl.cli.terminal import counted
from ruledsl.errors import UsageError
from ruledsl.program.phases import Phase


@click.command("compile")
@click.argument("rules", required=False)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The file to write. [default: RULES.rulec]")
@limit_option
def command(rules: str | None, output: Path | None, limit_settings: tuple[str, ...]) -> None:
    """Compile RULES into one self-contained .rulec file."""
    project = project_for(rules)
    ruleset = project.open_rules(project.limits_with(limit_settings), may_reuse=False)
    output = output or project.compiled_path()
    sources = {(Path(project.rules).parent / name).resolve() for name in ruleset.sources().files}
    if output.suffix.lower() == ".rules" or output.resolve() in sources:
        raise UsageError(f"writing to {output} would replace a source of rules: choose a name that ends in .rulec")
    ruleset.save(output)
    count = sum(len(stage.rules) for stage in ruleset.program.stages if isinstance(stage, Phase))
    click.echo(
        f"compiled {counted(count, 'rule')} in {counted(len(ruleset.program.stages), 'stage')} to {output}", err=True
    )
