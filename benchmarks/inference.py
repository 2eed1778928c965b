"""How the time of inference and merging grows with the job, and how soon a runaway program is stopped."""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial
from math import isqrt

from measure import first_pass, print_header, print_row

import ruledsl

EDGES = "phase read { rule r: a:Word b:Word -> edge(a, b) }\n"
CLOSURE = EDGES + "infer { path(X, Y) :- edge(X, Y).  path(X, Z) :- path(X, Y), edge(Y, Z). }"
SALES = """
template Buyer { name: text }
template Sale { who: text  what: text  tags: many text  buyer: Buyer }
phase read {
  rule r: "sale" ["by" w:Word] ["of" g:Word] ["tag" t:Word] ["to" b:Word]
    -> Sale{who = w, what = g, tags = t, buyer = Buyer{name = b}}
}
"""
DOSES = "template Rx { drug: text  doses: many number }\nphase read { rule r: (d:Word (n:Number)+)+ -> %s }"


def lines(count: int, line: Callable[[int], str]) -> list[str]:
    return ["\n\n".join(map(line, range(count)))]


def chain(count: int) -> list[str]:
    return lines(count, lambda n: f"v{n} v{n + 1}")


def with_background(count: int) -> tuple[str, list[str]]:
    facts = "".join(f'capital("k{n}", "v{n}").\n' for n in range(count))
    clause = "visited(K) :- capital(K, C), edge(C, _)."
    return f"{EDGES} infer {{ {facts} {clause} }}", chain(20) * 1000


# Each gives the rules and documents for a size; then the larger size.
JOBS: dict[str, tuple[Callable[[int], tuple[str, list[str]]], int]] = {
    "Transitive closure, facts": (lambda n: (CLOSURE, chain(isqrt(2 * n))), 500_000),
    "Recursion that adds one fact a round": (
        lambda n: (EDGES + 'infer { at("v0").  at(Y) :- at(X), edge(X, Y). }', chain(n)),
        100_000,
    ),
    "Three-way join, facts": (
        lambda n: (EDGES + "infer { far(A, D) :- edge(A, B), edge(C, D), edge(B, C). }", chain(n)),
        100_000,
    ),
    "`count` by group, facts": (
        lambda n: (
            EDGES + "infer { out(X, N) :- edge(X, _), N = count { Y : edge(X, Y) }. }",
            lines(n, lambda k: f"v{k % isqrt(n)} v{k}"),
        ),
        100_000,
    ),
    "`merge`, all distinct": (lambda n: (SALES + "merge Sale", lines(n, lambda k: f"sale by p{k}")), 50_000),
    "`merge`, all into one": (lambda n: (SALES + "merge Sale", lines(n, lambda k: f"sale tag t{k}")), 50_000),
    "`merge`, every pair of two slots": (
        lambda n: (SALES + "merge Sale", lines(n, lambda k: f"sale by p{k % isqrt(n)} of g{k // isqrt(n)}")),
        50_000,
    ),
    "`merge`, some slots unset": (
        lambda n: (SALES + "merge Sale", lines(n, lambda k: f"sale by p{k}" if k % 3 else f"sale of g{k}")),
        50_000,
    ),
    "`merge`, distinct nested templates": (
        lambda n: (SALES + "merge Sale", lines(n, lambda k: f"sale to b{k}")),
        50_000,
    ),
    "`merge on`": (
        lambda n: (SALES + "merge Sale on who", lines(n, lambda k: f"sale by p{k % (n // 5)} tag t{k}")),
        50_000,
    ),
    "`merge within`": (
        lambda n: (
            SALES + "merge Sale within 2 sentences",
            lines(n, lambda k: f"sale by p{k % 7}" if k % 4 else "sale"),
        ),
        50_000,
    ),
    "Paired lists in one match, pairs": (lambda n: (DOSES % "takes(d, n)", ["zinc 5 " * n]), 50_000),
    "The same into `many` slots": (lambda n: (DOSES % "Rx{drug = d, doses = n}", ["zinc 5 " * n]), 50_000),
    "Background facts, 1,000 documents": (with_background, 100_000),
}

PRODUCT = "edge(A, _), edge(B, _), edge(C, _)"
RUNAWAYS = {
    "A product of facts": f"{EDGES} infer {{ all(A, B, C) :- {PRODUCT}. }}",
    "A product that concludes little": f"{EDGES} infer {{ any(A) :- {PRODUCT}, B != C. }}",
    "A product that computes": f"{EDGES} infer {{ any(A.length + B.length + C.length) :- {PRODUCT}. }}",
    "Many templates": f"{EDGES}template T {{ v: many text }} infer {{ T{{v = A, v = B, v = C}} :- {PRODUCT}. }}",
    "A product in an aggregate": f"{EDGES} infer {{ n(N) :- N = count {{ A : {PRODUCT} }}. }}",
    "A product of lists": "phase p within document { rule r: (a:Word){600} (b:Word){600} (c:Word)+ -> all(a, b, c) }",
}


def extract_all(texts: list[str], rules: ruledsl.Ruleset) -> int:
    return sum(len(result.facts) + len(result.templates) for result in rules.extract_many(texts))


def measure_growth(names: list[str], repeats: int) -> None:
    print_header("Job", "Size", "A tenth, ms", "All, ms", "Ratio", "Results")
    for name in names:
        job, size = JOBS[name]
        runs = []
        for source, texts in map(job, (size // 10, size)):
            load = partial(ruledsl.load, ruledsl.compile(source).to_bytes())
            runs.append(first_pass(load, partial(extract_all, texts), repeats))
        (small, _), (large, count) = runs
        print_row([name, f"{size:,}", f"{small * 1e3:.0f}", f"{large * 1e3:.0f}", f"{large / small:.1f}", f"{count:,}"])


def measure_runaways(names: list[str]) -> None:
    print_header("Program, on 2,000 words", "Seconds", "Peak MB so far", "Message")
    for name in names:
        rules, started = ruledsl.compile(RUNAWAYS[name]), time.process_time()
        try:
            message = f"not stopped: {extract_all(chain(1000), rules)} results"
        except ruledsl.LimitError as error:
            message = str(error).partition(";")[0]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print_row([name, f"{time.process_time() - started:.1f}", peak, message])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the jobs whose names hold this")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--runaways", action="store_true", help="time the programs that must hit a limit instead")
    options = parser.parse_args()
    if options.runaways:
        measure_runaways([name for name in RUNAWAYS if options.only in name])
    else:
        measure_growth([name for name in JOBS if options.only in name], options.repeats)


if __name__ == "__main__":
    main()
