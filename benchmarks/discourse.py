"""Scores ways of merging and filtering templates on MUC-4's training messages, by the five-role F1.

    python benchmarks/discourse.py DATA [--every N] [--keep FOLDER]

discourse.rules starts the templates. Every fourth message is held out, and the methods learn from the rest.
"""

import argparse
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from terrorism import gold_of

import ruledsl
from ruledsl.evaluate.gold import read_gold
from ruledsl.learn import learn
from ruledsl.program.clauses import Drop, Infer

RULES = Path(__file__).with_suffix(".rules")
MERGE = re.compile(r"^merge .*", re.MULTILINE | re.DOTALL)


def learned_text(data: str, ids: set[str | int], method: str, folder: Path) -> str:
    keys = [each for each in read_gold(Path(data, "dev")) if each.id in ids]
    learned = learn(keys, method=method, rules=RULES)
    print(learned.summary, file=sys.stderr)
    return learned.save(folder / f"{method}.rules")[0].read_text()


def without_drops(block: Infer) -> Infer:
    return replace(block, strata=[[it for it in each if not isinstance(it.head, Drop)] for each in block.strata])


def measure(data: str, every: int, folder: Path) -> None:
    gold = gold_of(data, "train", every)
    ids = list(dict.fromkeys(each.id for each in gold))
    held_out = set(ids[3::4])
    wrap_up, kehler = (learned_text(data, set(ids) - held_out, method, folder) for method in ("wrap-up", "kehler"))
    merges = {
        "plain": "merge Incident",
        "default weights": "merge Incident by probability",
        "learned weights": MERGE.findall(kehler)[0],
        "Wrap-Up": MERGE.findall(wrap_up)[0],
    }
    # All are compiled at once, and each row runs some of the stages.
    (path := folder / "all.rules").write_text("\n".join([MERGE.sub("", wrap_up), *merges.values()]))
    rules = ruledsl.compile_file(path)
    *start, decisions = rules.program.stages[: -len(merges)]
    endings = {"none": []} | {name: [it] for name, it in zip(merges, rules.program.stages[-len(merges) :], strict=True)}
    keys = [each for each in gold if each.id in held_out]
    print(f"{len(held_out)} messages held out\n{'Filter':9}{'Merge':17}Precision  Recall    F1")
    for filtering, block in (("none", without_drops(decisions)), ("Wrap-Up", decisions)):
        for merging, ending in endings.items():
            program = replace(rules.program, stages=[*start, block, *ending])
            variant = ruledsl.Ruleset(program, rules.trie, rules.sources(), {}, rules.limits, [])
            total = ruledsl.score_forms(variant, keys, metric="roles", mistakes=False).roles.total
            print(f"{filtering:9}{merging:17}{total.precision:9.1f}{total.recall:8.1f}{total.f1:6.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one message in N")
    parser.add_argument("--keep", metavar="FOLDER", help="leave the learned rules there")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        measure(options.data, options.every, Path(options.keep or scratch))


if __name__ == "__main__":
    main()
