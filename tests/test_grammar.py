import logging

import lark
import pytest
from sample_rules import EVERYTHING, shape, tokens_of, tree_of
from snapshots import diagnostics_of

from ruledsl.diagnostics import Report, Source
from ruledsl.syntax.builder import TreeBuilder
from ruledsl.syntax.grammar import TABLES, grammar, make_parser, save_tables
from ruledsl.syntax.parser import recogniser

KEYWORDS = sorted({word for words in recogniser().keywords.values() for word in words})
NAMED = {
    "rule": 'phase p { rule a: "x" -> A rule K: "y" -> B }',
    "phase": 'phase K { rule a: "x" -> A } extend phase K { rule b: "y" -> B } disable K.b, K',
    "disabled rule": "disable p.K phase q {}",
    "capture": "phase p { rule a: Word K:Word K:Word where K.text = 1, 2 < K -> A{x = K} on K, f(K, K), remove K }",
    "linked capture": "phase p { rule a: (K:Word) -> link K to K, add K to @L rule b: K:Word -> A }",
    "slot": "template T { a: one of A, B K: text, K: many text required K: one of A, K: number } merge T on K, K",
    "slot of a form": 'form T { "a" = K "b" = K.K unquoted for K or K.K unless K = K or K "c" = K for K } use x',
    "set fill": "template T { a: one of K, K default K b: text }",
    "feature": 'phase p { rule a: w:A{K = 1, K, not K, K in @L, K != 2} -> A{K = w.K} } gazetteer @L { "a"{K = 1} }',
    "relation": 'phase p { rule a: w:Word -> K(w), K (w) } infer { K(X) :- K(X), not K (X).K("a"). }',
    "expected relation": 'test "t" { text "x" expect K("a") expect no K("a") } facts K from "a.csv"',
    "function": "function K(K, K) phase p { rule a: w:Word where 1 < K(w) -> A }",
    "list": 'gazetteer @K { "a" } phase p { rule a: @K -> A }',
    "sieve": "sieve K each within K {} extend sieve K {} disable coref.K",
    "coref option": "coref K { sieves K, K add K before K mentions K algorithm K model K } extend coref K {}",
    "metadata": 'test "t" { given K = 1 text "x" }',
}
# `not (...)` is a negation wherever a goal or a test can stand, and so is `{not in ...}`.
RESERVED = {("relation", "not"), ("function", "not"), ("feature", "not")}


def conflicts_in(text, caplog):
    """Lark raises reduce/reduce conflicts, but only logs shift/reduce ones."""
    with caplog.at_level(logging.WARNING, logger="lark"):
        lark.Lark(text, parser="lalr", debug=True)
    return [record for record in caplog.records if "conflict" in record.getMessage()]


def test_the_grammar_has_no_conflicts(caplog):
    assert conflicts_in(grammar(), caplog) == []
    assert conflicts_in('start: start "+" start | "x"', caplog)


def test_the_sample_compiles():
    assert [each.render() for each in diagnostics_of(EVERYTHING) if each.severity == "error"] == []


@pytest.mark.parametrize("role", NAMED)
def test_keywords_can_be_names(role):
    plain = repr(tree_of(NAMED[role].replace("K", "zzz")))
    for keyword in KEYWORDS:
        if (role, keyword) not in RESERVED:
            assert repr(tree_of(NAMED[role].replace("K", keyword))) == plain.replace("zzz", keyword)


@pytest.mark.parametrize(
    "source",
    [
        "phase p { rule a: Word K Word{x = 1} K K A{flag} -> A }",
        "define A = Word K phase p { rule a: K -> A }",
        "define A = Word K template T { a: text }",
        "define A = Word K sieve s { rule a: Word -> A }",
    ],
)
def test_a_define_may_be_named_sieve(source):
    assert repr(tree_of(source.replace("K", "sieve"))) == repr(tree_of(source.replace("K", "zzz"))).replace(
        "zzz", "sieve"
    )


@pytest.mark.parametrize("gap", [" ", "\n", "\t\n\n  ", ' # rule a: "x -> {\n', "\u00a0"])
def test_layout_means_nothing(gap):
    assert tree_of(gap.join(token[0] for token in tokens_of(EVERYTHING))) == tree_of(EVERYTHING)


@pytest.mark.parametrize(
    ("tight", "spaced"),
    [
        ("define L<x>=x", "define L<x> = x"),
        ("infer{p(X):-X=1.q(2).drop T:-T:A.}", "infer { p(X) :- X = 1. q(2). drop T :- T: A. }"),
        ("phase p{rule a:n:A where n.value<-1->B}", "phase p { rule a: n:A where n.value < -1 -> B }"),
    ],
)
def test_spaces_between_symbols_are_optional(tight, spaced):
    assert tree_of(tight) == tree_of(spaced)


def test_saved_tables_are_used_only_while_they_are_current(tmp_path, monkeypatch):
    save_tables(tmp_path)
    saved = (tmp_path / TABLES).read_bytes()
    builder = TreeBuilder()
    builder.source, builder.report = Source("a", "a", EVERYTHING), Report()
    loaded = make_parser(builder, saved)
    assert loaded.source_path == "<deserialized>"
    assert shape(loaded.parse(EVERYTHING)) == tree_of(EVERYTHING)
    assert make_parser(builder, saved[:-9]).source_path != "<deserialized>"
    monkeypatch.setattr(lark, "__version__", "0.1")
    assert make_parser(builder, saved).source_path != "<deserialized>"
