"""The automata against a backtracking matcher, on random rules and texts."""

import re
from itertools import pairwise
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.backtracking import Rule, Scope, scan

import ruledsl
from ruledsl.engine.match import lattice

WORDS = ["a", "b", "-"]
ENTRIES = [("a", 1), ("a b", 2), ("a", 2), ("b - b", 1), ("- a", 1)]
PREAMBLE = "input T gazetteer @L {" + ", ".join(f'"{text}"{{mark = {tag}}}' for text, tag in ENTRIES) + "}"
BOUNDS = [(0, 1), (0, None), (1, None), (2, 2), (1, 3), (2, None)]


@st.composite
def patterns(draw, depth=3, may_capture=True, must_consume=True):
    def part(**changes):
        return draw(
            patterns(**{"depth": depth - 1, "may_capture": may_capture, "must_consume": must_consume} | changes)
        )

    kinds = ["word", "word", "any", "edge"] + ["anchor", "inside"] * (not must_consume)
    if depth:
        kinds += (
            ["sequence"] * 5 + ["choice", "choice", "repeat", "repeat", "not", "gap"] + ["capture"] * 3 * may_capture
        )
        kinds += ["followed", "preceded"] * 2 * (not must_consume)
    match kind := draw(st.sampled_from(kinds)):
        case "word":
            return kind, draw(st.sampled_from(WORDS))
        case "any":
            return (kind,)
        case "edge":
            return kind, draw(st.sampled_from(["@L", "T"])), draw(st.sampled_from([None, None, 1, 2]))
        case "anchor":
            return kind, draw(st.sampled_from("^$~"))
        case "inside":
            return kind, "T", draw(st.booleans())
        case "sequence":
            return kind, *draw(st.permutations([part(), part(must_consume=False)]))
        case "choice":
            return kind, part(), part()
        case "repeat":
            return (
                kind,
                part(must_consume=True),
                *draw(st.sampled_from([b for b in BOUNDS if b[0] or not must_consume])),
            )
        case "not":
            return kind, part(may_capture=False, must_consume=True)
        case "gap":
            return kind, part(must_consume=True), draw(st.sampled_from([None, 1, 2]))
        case "capture":
            return kind, draw(st.sampled_from("xy")), part()
    return kind, part(may_capture=False), draw(st.booleans())


def written(pattern):
    match pattern:
        case ("word", word):
            return f'"{word}"'
        case ("any",):
            return "Token"
        case ("edge", source, tag):
            return source + f"{{mark = {tag}}}" * bool(tag)
        case ("anchor", symbol):
            return symbol
        case ("sequence" | "choice" as kind, left, right):
            return f"({written(left)} {'|' * (kind == 'choice')} {written(right)})"
        case ("repeat", item, least, most):
            return f"({written(item)}{{{least},{most or ''}}})"
        case ("not", item):
            return f"(!{written(item)})"
        case ("gap", item, most):
            return f"(...{f'{{0,{most}}}' if most else ''} {written(item)})"
        case ("capture", name, item):
            return f"({name}:{written(item)})"
        case (kind, item, is_negated):
            return f"({'not ' * is_negated}{kind} {item if kind == 'inside' else 'by ' + written(item)})"


def captures_in(pattern):
    return sorted(set(re.findall(r"([xy]):", written(pattern))))


@st.composite
def rules(draw):
    pattern = draw(patterns())
    tests = [st.sampled_from(captures_in(pattern)), st.sampled_from(["mark", "size"]), st.sampled_from(["=", "!="])]
    return Rule(pattern, draw(st.none() | st.tuples(*tests, st.integers(1, 2))) if captures_in(pattern) else None)


def rule_source(number, rule):
    where = ""
    if rule.where:
        name, attribute, operator, value = rule.where
        where = f"where {f'{name}.tag' if attribute == 'tag' else f'tokens({name}.text)'} {operator} {value}"
    actions = [
        f"R{number}",
        *[f"R{number}{name}{{mark = {name}.mark}} on {name}" for name in captures_in(rule.pattern)],
    ]
    return f"rule r{number}: {written(rule.pattern)} {where} -> {', '.join(actions)}"


@st.composite
def documents(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7))
    gaps = [""] + [
        draw(st.sampled_from([" ", " ", " ", "\n\n"] + [""] * 2 * ("-" in pair))) for pair in pairwise(words)
    ]
    extents = st.tuples(st.integers(0, len(words) - 1), st.integers(1, 3), st.integers(1, 2))
    edges = [(start, min(start + size, len(words)), tag) for start, size, tag in draw(st.lists(extents, max_size=4))]
    return words, gaps, edges


def expected_annotations(numbered, mode, scope_kind, words, gaps, given_edges):
    entries = [
        (start, start + len(text.split()), tag)
        for start in range(len(words))
        for text, tag in ENTRIES
        if words[start : start + len(text.split())] == text.split()
    ]
    bounds = [0, *[n for n, gap in enumerate(gaps) if gap == "\n\n" and scope_kind == "sentence"], len(words)]
    extents = [edge[:2] for edge in given_edges] if scope_kind == "T" else pairwise(bounds)
    glued = [n > 0 and gap == "" for n, gap in enumerate(gaps)] + [False]
    found = set()
    for extent in extents:
        for number, start, end, captures in scan(
            numbered, mode, Scope(words, glued, {"@L": entries, "T": given_edges}, *extent)
        ):
            found.add((f"R{number}", start, end, None))
            found.update((f"R{number}{name}", *rest) for name, *rest in captures)
    return found


@settings(max_examples=2 * settings().max_examples)
@given(
    st.lists(rules(), min_size=1, max_size=3),
    st.sampled_from(["longest", "first", "each", "all"]),
    st.sampled_from(["sentence", "document", "T"]),
    st.lists(documents(), min_size=4, max_size=4),
    st.sampled_from([1, 2, 3, 5, lattice.WINDOW_TOKENS]),
)
def test_the_matcher_agrees_with_backtracking(rule_list, mode, scope, texts, width):
    with patch.object(lattice, "WINDOW_TOKENS", width):  # so that these short texts cross windows
        compare_with_backtracking(rule_list, mode, scope, texts)


def compare_with_backtracking(rule_list, mode, scope, texts):
    numbered = list(enumerate(rule_list))
    body = "\n".join(rule_source(*each) for each in numbered)
    source = f"{PREAMBLE} function tokens(text) phase p {mode} within {scope} {{\n{body}\n}}"
    ruleset = ruledsl.compile(source, functions={"tokens": lambda text: len("".join(text.split()))})
    for words, gaps, edges in texts:
        text = "".join(gap + word for gap, word in zip(gaps, words, strict=True))
        offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
        supplied = [("T", offsets[start], offsets[end - 1] + 1, {"mark": tag}) for start, end, tag in edges]
        actual = [
            (each.type, offsets.index(each.start), offsets.index(each.end - 1) + 1, each.features.get("mark"))
            for each in ruleset.extract(text, annotations=supplied).annotations
            if each.type != "T"
        ]
        assert len(actual) == len(set(actual))
        assert set(actual) == expected_annotations(numbered, mode, scope, words, gaps, edges), (source, text)
