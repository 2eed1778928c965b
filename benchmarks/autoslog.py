"""Puts learned patterns in place of the written event patterns of `terrorism`, and reports the score that stays.

    python benchmarks/autoslog.py DATA [--part dev|train] [--patterns written,none,autoslog,autoslog-ts]

The patterns are learned from the 1,300 training messages and their five-role keys, and no person reviews them. Those
of AutoSlog-TS are found and ranked by which messages have a template; the keys then stand in for the person who
would give each its role. For every row the weights are fitted again, in a temporary copy.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from terrorism import gold_of, scores_of

import ruledsl
from ruledsl.evaluate.gold import read_gold
from ruledsl.learn.base import Base
from ruledsl.learn.clauses.printing import Printer, expression_of
from ruledsl.learn.clauses.vocabulary import LIBRARY
from ruledsl.learn.covering import precision
from ruledsl.learn.methods import Example, Task, method_named
from ruledsl.limits import Limits

RULESET = Path(__file__).parent.parent / "rulesets" / "terrorism"
# The name by which the rest of the ruleset knows each role.
TIES = {
    "perp_individual_id": "agent",
    "perp_organization_id": "agent",
    "phys_tgt_id": "attacked",
    "hum_tgt_name": "harmed",
    "incident_instrument_id": "launched",
}
# A tie is only evidence, which the weights judge, so weak patterns are kept and sure ones say so.
TOLERANCE = 0.9
SURE = 0.4


def learned_ties(method: str, data: Path) -> list[str]:
    keys = {each.id: each.templates for each in read_gold(data / "gtt" / "train.jsonl.gz")}
    gold = [msgspec.structs.replace(each, templates=keys[each.id]) for each in read_gold(data / "dev")]
    task = Task(Base(None, None, Limits()), None, 0, lambda _: None, tolerance=TOLERANCE)
    learner = method_named(method)(task, gold)
    table = learner.table_of([Example(each, each.as_document()) for each in gold])
    printer, rules = Printer(table, learner.names, learner.vocabulary), []
    for number, definition in enumerate(learner.definitions(table)):
        [(field, place)] = definition.frame
        names = [TIES[field.slot], *[f"surely {TIES[field.slot]}"] * (precision(*table.count(definition)) >= SURE)]
        ties = ", ".join(f'tie({expression_of(definition.shape, place)}.end, "{name}")' for name in names)
        rules.append(f"rule r{number}: {printer.pattern(definition, [place])} -> {ties}")
    return rules


def tying_rules(source: str) -> list[str]:
    """The names of the rules that assert a tie."""
    phases = re.findall(r"^phase (\w+)(.*?)^}", source, re.MULTILINE | re.DOTALL)
    rules = [(phase, rule) for phase, body in phases for rule in re.split(r"^ *rule ", body, flags=re.MULTILINE)[1:]]
    return [f"{phase}.{rule.partition(':')[0]}" for phase, rule in rules if "tie(" in rule]


def variant(patterns: str, data: Path, folder: Path) -> tuple[ruledsl.Ruleset, int]:
    """The ruleset with these patterns and no others, and how many they are."""
    shutil.copytree(RULESET, folder)
    ties = folder / "ties.rules"
    source = ties.read_text(encoding="utf-8").replace('use "learned_patterns.rules"', "")
    rules = tying_rules(source)
    if patterns != "written":
        source += "".join(f"\ndisable {name}" for name in rules)
        rules = [] if patterns == "none" else learned_ties(patterns, data)
        # With no pattern at all, `tie` must still be a relation.
        source += '\ninfer { tie(0, "none"). }\n'
        if rules:
            source += "\n".join([f"use {LIBRARY} where Clue", "phase found_ties all {", *rules, "}"])
    ties.write_text(source, encoding="utf-8")
    subprocess.run([sys.executable, folder / "build" / "fit_weights.py", data], check=True)
    return ruledsl.compile_file(folder / "main.rules"), len(rules)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "train"], default="dev")
    parser.add_argument("--patterns", default="written,none,autoslog,autoslog-ts")
    options = parser.parse_args()
    gold, scores = gold_of(options.data, options.part), {}
    print(f"{'Patterns':12}     Rules Precision    Recall        F1     Share")
    for patterns in options.patterns.split(","):
        with tempfile.TemporaryDirectory() as folder:
            rules, count = variant(patterns, options.data, Path(folder, "terrorism"))
        total = scores[patterns] = scores_of(rules, gold).roles.total
        share = f"{total.f1 / scores['written'].f1:10.0%}" if "written" in scores else ""
        print(f"{patterns:12}{count:10}{total.precision:10.1f}{total.recall:10.1f}{total.f1:10.1f}{share}", flush=True)


if __name__ == "__main__":
    main()
