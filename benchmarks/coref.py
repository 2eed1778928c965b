"""Scores coreference from raw text on GAP and OntoGUM.

    python benchmarks/coref.py DATA [--rules FILE] [--only gap|gum] [--kept-aside] [--spaced] [--errors N] [--compare]

DATA holds the folders gap/ and gum/. The working parts are GAP's development file and GUM's train.
"""

import argparse
from collections import defaultdict

import click
from coref_corpora import gap, genre_of, ontogum
from measure import print_header, print_row

import ruledsl
from ruledsl.cli.coreference_report import comparison_report
from ruledsl.cli.score_report import examples_of
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.scores import Mistake, Scores


def results_of(rules: ruledsl.Ruleset, gold: list[Labelled], jobs: int = 1) -> list[ruledsl.Result]:
    return list(rules.extract_many((each.as_document() for each in gold), jobs=jobs))


def errors(
    results: list[ruledsl.Result], gold: list[Labelled], most: int | None = None, context: int = 150
) -> list[Mistake]:
    """So many of each kind, spread over the corpus. `text` is `anaphor -> antecedent`."""
    return examples_of(ruledsl.score(results, gold, context=context), most)


def described(error: Mistake) -> str:
    place = f"{error.before}[[{error.evidence}]]{error.after}"
    return f"{error.kind} {error.text!r}; instead: {error.instead or '-'}\n    {error.document}: {place!r}"


def print_gap(scores: Scores) -> None:
    print_header("GAP", "Precision", "Recall", "F1")
    for name in scores.gap.__struct_fields__:
        counts = getattr(scores.gap, name)
        print_row([name.replace("_", " "), *[f"{it:.1f}" for it in (counts.precision, counts.recall, counts.f1)]])
    print_row(["bias", "", "", f"{scores.gap.bias:.2f}"])


def print_ontogum(results: list[ruledsl.Result], gold: list[Labelled]) -> None:
    genres = defaultdict(list)
    for pair in zip(results, gold, strict=True):
        genres[genre_of(pair[1])].append(pair)
    metrics = [f"{name} P/R/F1" for name in ("Mentions", "MUC", "B-cubed", "CEAF-e")]
    print_header("OntoGUM", *metrics, "Pronoun precision", "Success rate", "CoNLL")
    for name, sides in [
        *[(name, zip(*pairs, strict=True)) for name, pairs in genres.items()],
        ("all", (results, gold)),
    ]:
        it = ruledsl.score(*sides, mistakes=False).coreference
        cells = [f"{m.precision:.1f} {m.recall:.1f} {m.f1:.1f}" for m in (it.mentions, it.muc, it.b_cubed, it.ceaf_e)]
        print_row([name, *cells, *[f"{each:.1f}" for each in (it.pronouns.precision, it.success_rate, it.conll)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--rules", default="std.coref")
    parser.add_argument("--only", choices=["gap", "gum"])
    parser.add_argument("--kept-aside", action="store_true", help="GAP's validation file and GUM's dev")
    parser.add_argument("--spaced", action="store_true", help="OntoGUM's tokens joined by spaces")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth document")
    parser.add_argument("--errors", type=int, default=0, metavar="N", help="list so many of each kind")
    parser.add_argument("--compare", action="store_true", help="a row for every resolver, as in `ruledsl compare`")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.errors and options.kept_aside:
        parser.error("the errors of the kept-aside parts are not for reading")
    rules = ruledsl.load(options.rules)
    for corpus in [options.only] if options.only else ["gap", "gum"]:
        if corpus == "gap":
            gold = gap(options.data, options.kept_aside)[:: options.every]
        else:
            gold = ontogum(options.data, options.kept_aside, options.spaced)[:: options.every]
        if options.compare:
            click.echo("\n".join(comparison_report(ruledsl.compare(gold, rules, jobs=options.jobs))) + "\n")
            continue
        results = results_of(rules, gold, options.jobs)
        for error in errors(results, gold, options.errors) if options.errors else ():
            print(described(error))
        if corpus == "gap":
            print_gap(ruledsl.score(results, gold, mistakes=False))
        else:
            print_ontogum(results, gold)
        print()


if __name__ == "__main__":
    main()
