"""`ruledsl init`."""

from pathlib import Path

import click

from ruledsl.errors import UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.shipped import shipped_file


@click.command("init")
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Make a small working project in FOLDER."""
    starter = shipped_file("starter")
    files = {folder / file.relative_to(starter): file for file in sorted(starter.rglob("*")) if file.is_file()}
    if taken := [str(target) for target in files if target.exists()]:
        raise UsageError(f"nothing was written, because it would replace {', '.join(taken)}")
    for target, file in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_output(target) as stream:
            stream.write(file.read_bytes())
        click.echo(f"wrote {target}", err=True)
    click.echo(f"next: {f'cd {folder} && ' * (folder != Path())}ruledsl compile && ruledsl run", err=True)
