"""Scores a ruleset on MUC-4, by all slots and by five roles, in one run of the rules.

    python benchmarks/terrorism.py DATA [--part train|dev] [--rules FILE] [--errors [roles|muc4]] [--every N]

DATA holds the folders dev/ (the training messages and their keys), tst1/ and tst2/ (for development) and gtt/.
"""

import argparse
from pathlib import Path

import click

import ruledsl
from ruledsl.cli.form_report import form_report, mistake_lines
from ruledsl.evaluate.forms.verdicts import FormScores
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.labels import Labelled

FOLDERS = {"train": ["dev"], "dev": ["tst1", "tst2"]}


def gold_of(data: str | Path, part: str = "train", every: int = 1) -> list[Labelled]:
    """Each message twice: with its key and its text, and with GTT's templates."""
    keys = list(read_gold([Path(data, folder) for folder in FOLDERS[part]]))[::every]
    ids = {each.id for each in keys}
    return keys + [each for each in read_gold(Path(data, "gtt", f"{part}.jsonl.gz")) if each.id in ids]


def scores_of(rules: ruledsl.Ruleset | str, gold: list[Labelled], errors: bool = False, jobs: int = 1) -> FormScores:
    return ruledsl.score_forms(rules, gold, mistakes=errors, context=100, jobs=jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--part", choices=FOLDERS, default="train")
    parser.add_argument("--rules", default="terrorism")
    parser.add_argument("--errors", nargs="?", const="roles", choices=["roles", "muc4"], help="list them by message")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one message in N")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    gold = gold_of(options.data, options.part, options.every)
    scores = scores_of(options.rules, gold, bool(options.errors), options.jobs)
    listed = mistake_lines(options.errors, scores.parts[options.errors], None) if options.errors else []
    click.echo("\n".join([*listed, *form_report(scores, 0)]))
    for message in (*scores.notes, *scores.failures):
        click.echo(message, err=True)
    raise SystemExit(bool(scores.failures))


if __name__ == "__main__":
    main()
