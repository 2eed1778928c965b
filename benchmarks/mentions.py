"""Measures how many of OntoGUM's mentions std.coref finds with their exact extent, and how many of GAP's names.

    python benchmarks/mentions.py DATA [--kept-aside] [--spaced] [--errors N]

There is no precision, because OntoGUM marks only the mentions that corefer. A gold mention has the form of the found
one that fits it best. OntoGUM also marks the verbs that "this" or "it" refers to: most have the form "none".
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from coref_corpora import gap, ontogum
from measure import print_header, print_row

import ruledsl
from ruledsl.evaluate.labels import Labelled

RULES = f"""
use "{Path(__file__).resolve().parents[1] / "rulesets/std/coref/mentions.rules"}"
phase found all {{
  rule mention: m:Mention{{not pleonastic}} -> mention(m.start, first(m.start + m.letters, m.end), m.form)
  rule name: m:Mention{{name}} -> name(m.name.start, m.name.end, m.form)
}}
"""
CONTEXT = 30


class Found(NamedTuple):
    start: int
    end: int
    form: str


def found_in(rules: ruledsl.Ruleset, document: Labelled, relation: str) -> list[Found]:
    return [Found(*fact.args) for fact in rules.extract(document.text).facts if fact.relation == relation]


def nearest(found: list[Found], start: int, end: int) -> Found | None:
    """Of those that overlap, the one that differs by the fewest characters."""
    overlapping = [each for each in found if each.start < end and start < each.end]
    return min(overlapping, key=lambda each: abs(each.start - start) + abs(each.end - end), default=None)


def described(document: Labelled, start: int, end: int, instead: Found | None) -> str:
    text = document.text
    line = f"{text[max(start - CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + CONTEXT]}"
    return " ".join(f"{document.id}: {line} -> {text[instead.start : instead.end] if instead else 'nothing'}".split())


def print_errors(errors: dict[str, list[str]], most: int) -> None:
    for kind, lines in errors.items() if most else []:
        print(f"\n{kind}: {len(lines)}", *lines[:: max(len(lines) // most, 1)][:most], sep="\n  ")


def report_mentions(rules: ruledsl.Ruleset, documents: list[Labelled], most_errors: int) -> None:
    totals, errors = Counter[str](), defaultdict[str, list[str]](list)
    for document in documents:
        found = found_in(rules, document, "mention")
        for start, end in sorted({mention for chain in document.chains for mention in chain}):
            best = nearest(found, start, end)
            form = best.form if best else "none"
            totals[form] += 1
            if best is None or (best.start, best.end) != (start, end):
                errors[form].append(described(document, start, end, best))
    print_header("OntoGUM", "Mentions", "Recall")
    for form, total in totals.most_common():
        print_row([form, total, f"{100 - 100 * len(errors[form]) / total:.1f}"])
    print_row(["all", totals.total(), f"{100 - 100 * sum(map(len, errors.values())) / totals.total():.1f}"])
    print_errors(errors, most_errors)


def report_names(rules: ruledsl.Ruleset, documents: list[Labelled], most_errors: int) -> None:
    outcomes: dict[str, list[str]] = {"the same": [], "overlapping": [], "none": []}
    for document in documents:
        found = found_in(rules, document, "name")
        for start, end in (pair.name for pair in document.pairs):
            best = nearest(found, start, end)
            outcome = "none" if best is None else "the same" if best[:2] == (start, end) else "overlapping"
            outcomes[outcome].append(described(document, start, end, best))
    print()
    print_header("A mention's name, in GAP", "Names", "Share")
    for outcome, lines in outcomes.items():
        print_row([outcome, len(lines), f"{100 * len(lines) / sum(map(len, outcomes.values())):.1f}"])
    print_errors({outcome: outcomes[outcome] for outcome in ("overlapping", "none")}, most_errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", help="the folder that holds gap/ and gum/")
    parser.add_argument("--kept-aside", action="store_true")
    parser.add_argument("--spaced", action="store_true", help="OntoGUM's tokens, joined by spaces")
    parser.add_argument("--errors", type=int, default=0, metavar="N", help="list so many of each kind")
    options = parser.parse_args()
    rules = ruledsl.compile(RULES)
    report_mentions(rules, ontogum(options.data, options.kept_aside, options.spaced), options.errors)
    report_names(rules, gap(options.data, options.kept_aside), options.errors)


if __name__ == "__main__":
    main()
