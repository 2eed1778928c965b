"""`grep`, `diff`, `tokens`, `run --profile` and `test`."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.debugging.differences import Comparison
from ruledsl.debugging.search_rules import compile_search
from ruledsl.debugging.showing import as_json, visible
from ruledsl.documents import Document
from ruledsl.testing import idle_expectations, run_tests

RULES = """
gazetteer @Name from "names.csv"
private define Verb = "met" | "paid"
hidden Helper
template Meeting { who: text required  whom: text }
phase grep {
  rule name: n:@Name -> Person{gender = n.gender}, Helper
  rule month: "May" Number -> skip
}
phase events {
  rule met: a:Person Verb b:Person -> Meeting{who = a, whom = b}, knows(a, b)
}
infer { known(B) :- knows(_, B). vain(A) :- knows(A, A). }
"""
HOSTILE = "Ana \x1b]0;title\x07 met \x9b31m \u202e Bo \x7f"


@pytest.fixture
def project(cli):
    Path("main.rules").write_text(RULES)
    Path("names.csv").write_text("name,gender\nAna,f\nBo,m\nMary Jo,f\n")
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Ana met Bo on May 3.\nBo paid 250\neuros, then 40 euros.")
    Path("texts/b.txt").write_text("Mary Jo paid 900 EUROS.")
    return cli


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_grep_shows_keywords_in_context(project):
    result = project("grep", 'n:Number "euros" where n > 100', "texts", "-C", 8)
    assert result.stdout.splitlines() == [
        "a:2              Bo paid [250 euros], then 4",
        "b:1              Jo paid [900 EUROS].",
    ]
    assert result.stderr == "2 matches in 2 of 2 documents\n"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["Number", "-c"], "4\n"),
        (["Number", "-c", "-j", 2], "4\n"),
        (["Number", "-c", "-m", 2], "2\n"),
        (['"absent"', "-c"], "0\n"),
        (['"met" Word+', "-c", "--all"], "3\n"),
        (['Number "euros"', "-c", "--within", "line"], "2\n"),
        (["Word", "-c", "--within", "Person", "-r", "main.rules"], "5\n"),
        (['"euros" | "then"', "--tally"], "3  euros\n1  then\n"),
        (["w:Word Number", "--tally-of", "w"], "2  paid\n1  May\n1  then\n"),
        (["Word # a comment", "-c", "-m", 1, "--format", "jsonl"], '{"matches": 1, "documents": 1}\n'),
    ],
)
def test_grep_counts(project, arguments, expected):
    result = project("grep", arguments[0], "texts", *arguments[1:])
    assert (result.exit_code, result.stdout) == (0, expected)


def test_grep_builds_on_a_compiled_ruleset_whose_sources_are_gone(project):
    project("compile", "main.rules", "-o", "alone.rulec")
    Path("main.rules").unlink()
    Path("names.csv").unlink()
    result = project(
        "grep", '@Name{gender = "f"} Verb (x:(Helper | Number))+', "texts", "-r", "alone.rulec", "--format", "jsonl"
    )
    assert [(hit["id"], hit["start"], hit["text"], hit["captures"]) for hit in records(result)] == [
        ("a", 0, "Ana met Bo", {"x": [{"start": 8, "end": 10, "text": "Bo"}]}),
        ("b", 0, "Mary Jo paid 900", {"x": [{"start": 13, "end": 16, "text": "900"}]}),
    ]


@pytest.mark.parametrize(
    ("pattern", "place", "words"),
    [
        ("Word Persn", "1:6", "did you mean `Person`"),
        ('"é"\r\n  @Nmae', "2:3", "did you mean `@Name`"),
        ("n:Word where m > 1", "1:14", "captures nothing"),
        ("Word*", "1:1", "no tokens"),
        ('"->" Word ]', "1:11", "]"),
        ("Word where", "1:", "error[syntax]"),
        ("", "1:1", "unfinished"),
        ("Word -> Thing", "1:1", "more than a pattern"),
        ("Word -> A rule second: Word", "1:1", "more than a pattern"),
        ('Word -> A } gazetteer @X from "names.csv" phase p { rule r: @X', "1:1", "more than a pattern"),
    ],
)
def test_grep_points_into_the_pattern(project, pattern, place, words):
    result = project("grep", pattern, "texts", "--rules", "main.rules")
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"--> pattern:{place}" in result.stderr
    assert words in result.stderr
    assert "skip" not in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["grep", "Word"],
        ["grep", "Word\0", "texts"],
        ["grep", "Word", "texts", "--within", "page"],
        ["grep", "Word", "texts", "--within", "line { rule a: Word -> A } phase b"],
        ["grep", "Word", "texts", "--tally-of", "x"],
        ["grep", "Word", "texts", "--tally", "--count"],
        ["diff", "main.rules", "missing.rules", "texts"],
        ["tokens"],
        ["tokens", "some words"],
    ],
)
def test_a_wrong_call_cannot_run(project, arguments):
    result = project(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: ")


FRAGMENTS = 'Word "a" " ( ) [ ] { } -> skip A , # \n \\ / rule r: phase p use where n: n > 1 | * … \ud800'.split(" ")  # noqa: SIM905


@settings(max_examples=60)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=8).map(" ".join))
def test_any_pattern_gives_one_rule_or_errors_within_it(pattern):
    try:
        [phase] = compile_search(pattern, None, ruledsl.Limits()).program.stages
    except ruledsl.CompileError as error:
        places = [each.at for each in error.diagnostics]
    else:
        assert [rule.actions for rule in phase.rules] == [()]
        return
    assert places
    assert all(0 <= at.start <= at.end <= len(pattern) == len(at.source.text) for at in places)


@pytest.mark.parametrize(
    "command",
    [
        "grep Token",
        "grep Token+ --tally",
        "grep Token --format jsonl",
        "tokens",
        "tokens --format jsonl",
        "diff main.rules all.rules",
        "diff main.rules all.rules --format json",
        "run all.rules --profile -o out.jsonl",
    ],
)
def test_a_document_cannot_reach_the_terminal(project, command):
    Path("all.rules").write_text("phase p { rule r: t:Token+ -> All{t = t} }")
    lines = [{"id": HOSTILE, "text": HOSTILE}, {"id": HOSTILE, "text": "too long" * 20}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = project(*command.split(), "in.jsonl", "--limit", "document_characters=100")
    assert result.exit_code == 1
    assert r"\u001b]0;title\u0007" in result.output
    assert "document_characters" in result.stderr
    assert result.output.replace("\n", "").isprintable()


@given(st.text(st.characters()))
def test_escaping_loses_nothing(text):
    assert visible(text).isprintable()
    assert as_json(text).isprintable()
    assert json.loads(as_json(text)) == text


def test_tokens_shows_offsets_gaps_shapes_sentences_and_entries(project):
    [view] = records(project("tokens", "--text", "Dr. Mary\nJo’s out. Go", "-r", "main.rules", "--format", "jsonl"))
    first, second = view["sentences"]
    assert [(each["text"], each["start"], each["gap"]) for each in first[1:5]] == [
        (".", 2, "none"),
        ("Mary", 4, "space"),
        ("Jo", 9, "line"),
        ("’s", 11, "none"),
    ]
    assert first[2]["entries"] == [{"list": "@Name", "end": 11, "text": "Mary\nJo", "features": {"gender": "f"}}]
    assert first[4]["folded"] == "'s"
    assert second[0]["shapes"] == ["Token", "Word", "CapitalizedWord", "TitleWord"]


def test_tokens_reads_files_and_empty_text(project):
    assert re.search(r"^ +13 +16 +space +900 +NUM +CD +Number$", project("tokens", "texts/b.txt").stdout, re.MULTILINE)
    assert records(project("tokens", "-t", "", "--format", "jsonl")) == [{"id": "text", "sentences": []}]


def differences(old, new, text):
    found = Comparison(ruledsl.compile(old), ruledsl.compile(new))(Document("d", text))
    return [(each.change, each.kind, each.rule, each.text) for each in found]


TEMPLATE = "template T { a: text  b: text } "


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('rule r: "x" -> A', 'rule renamed: "x" -> A', []),
        (
            'rule r: "x" -> A',
            'rule s: "z" -> A',
            [("lost", "annotation", "p.r", "x"), ("gained", "annotation", "p.s", "z")],
        ),
        ('rule r: "x" -> A', 'rule r: "x" -> B', [("changed", "annotation", "p.r", "x")]),
        ('rule r: "x" -> A{n = 1}', 'rule r: "x" -> A{n = true}', [("changed", "annotation", "p.r", "x")]),
        ('rule r: "x y" -> A', 'rule s: "y z" -> A', [("changed", "annotation", "p.s", "y z")]),
        ('rule r: a:"x" -> f(a)', 'rule r: a:"x" "y" -> f(a)', []),
        ('rule r: a:"x" -> f(a)', 'rule r: a:"x y" -> f(a)', [("changed", "fact", "p.r", "x y")]),
        ('rule r: a:"x" -> T{a = a}', 'rule r: a:"x" -> T{b = a}', [("changed", "template", "p.r", "x")]),
        ('rule r: ("y") -> T{a = "k"}', 'rule r: ("x" | "y") -> T{a = "k"}', [("gained", "template", "p.r", "x")]),
    ],
)
def test_what_counts_as_a_difference(old, new, expected):
    assert differences(f"{TEMPLATE} phase p {{ {old} }}", f"{TEMPLATE} phase p {{ {new} }}", "x y z") == expected


def test_renumbered_templates_are_no_difference():
    rules = TEMPLATE + 'phase p { rule r: a:(%s) -> T{a = a} } infer { last(X) :- X: T{a = "z"}. }'
    assert differences(rules % '"z"', rules % '"x" | "z"', "x y z") == [("gained", "template", "p.r", "x")]


VERSIONS = [
    ruledsl.compile(f"phase p all {{ {rules} }}")
    for rules in ('rule r: "x"+ -> A', 'rule r: "x" Word -> A rule s: "y" -> B', "rule r: w:Word -> A{w = w}, B")
]


@given(st.sampled_from(VERSIONS), st.sampled_from(VERSIONS), st.lists(st.sampled_from("xyz"), max_size=8).map(" ".join))
def test_the_differences_turn_the_old_results_into_the_new(old, new, text):
    def bag(annotations):
        return Counter((each.type, each.start, each.end, str(each.features)) for each in annotations if each)

    found = Comparison(old, new)(Document("d", text))
    before, after = bag(old.extract(text).annotations), bag(new.extract(text).annotations)
    assert (bag(each.old for each in found), bag(each.new for each in found)) == (before - after, after - before)


def test_diff_groups_by_rule_in_every_format(project):
    Path("new.rules").write_text(RULES.replace("n:@Name", 'n:@Name{gender = "f"}'))
    command = ["diff", "main.rules", "new.rules", "texts"]
    shown = project(*command, "--examples", 1, "-C", 4)
    assert shown.stdout.startswith(
        "events.met: 2 lost\n"
        '  - knows("Ana", "Bo")\n'
        "    in a: [Ana met Bo] on\n"
        "  and 1 more; `--examples N` shows more\n"
        "grep.name: 2 lost\n"
    )
    assert (shown.exit_code, shown.stderr) == (0, "1 of 2 documents differ: 5 lost\n")
    [whole] = records(project(*command, "--format", "json", "-j", 2))
    assert (whole["lost"], [group["lost"] for group in whole["rules"]]) == (5, [2, 2, 1])
    grouped = [each for group in whole["rules"] for each in group["differences"]]
    assert sorted(records(project(*command, "--format", "jsonl")), key=str) == sorted(grouped, key=str)
    assert len(records(project(*command, "--format", "jsonl", "--only", "templates"))) == 1
    assert project(*command, "--exit-code").exit_code == 1
    assert project("diff", "main.rules", "main.rules", "texts", "--exit-code").exit_code == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_profile_counts_hits_and_leaves_the_output_alone(project, jobs):
    command = ["run", "main.rules", "texts", "--format", "jsonl", "-j", jobs]
    result = project(*command, "--profile")
    assert result.stdout == project(*command).stdout
    assert dict(re.findall(r"^ *(\S.*?) +[\d.]+ +[\d.]+% +(\d+)$", result.stderr, re.MULTILINE)) == {
        "phase grep": "5",
        "grep.name": "4",
        "grep.month": "1",
        "phase events": "1",
        "events.met": "1",
        "infer at main.rules:13": "1",
        "the clause at main.rules:13": "1",
    }


def test_coverage_lists_what_no_test_fires(project):
    Path("main.rules").write_text(RULES + 'test "t" { text "Ana met Bo." expect known("Bo") }')
    result = project("test", "main.rules", "--coverage")
    assert (result.exit_code, result.stdout.splitlines()) == (
        0,
        [
            "no test fires rule grep.month  main.rules:8",
            "no test fires clause for vain  main.rules:13",
            "3 of 5 rules and clauses fired (60%)",
            "1 passed, 0 failed",
        ],
    )
    assert [project("test", "main.rules", "--min-coverage", least).exit_code for least in (60, 61)] == [0, 1]
    Path("main.rules").write_text(RULES + 'test "t" { text "Bo met Bo on May 3." expect vain("Bo") }')
    assert "5 of 5" in project("test", "main.rules", "--coverage").stdout


TESTED = """
hidden Helper
template Sale { buyer: text required  code: text }
phase p each {
  rule name: n:TitleWord -> Person{known = true}, Helper
  rule sale: [b:TitleWord] "buys" n:Number -> Sale{buyer = b, code = concat("#", n)}, buys(b, n)
}
infer { city("Lima"). local(B) :- buys(B, _), city(B). }
"""


@pytest.mark.parametrize(
    ("expectation", "says"),
    [
        ('Helper "Ana"', None),
        ('no Helper "buys"', None),
        ('no Sale{code = "#4"}', None),
        ('no buys("ana", "5")', None),
        ("no Person{known = 1}", None),
        ('no Helper "Ana"', 'found Helper "Ana" from p.name'),
        ("no Person{sentence = 0}", "found Person"),
        ('Person{known = false} "Bo"', 'found Person{known = true} "Bo" from p.name; it differs in known'),
        ('Person "Bo buys"', 'at that place is Helper "Bo" from p.name'),
        ('buys("Bo", "3")', "it differs in argument 2"),
        ('Sale{buyer = "Bo", code = "#3"}', 'found Sale{buyer = "Bo", code = "#5"}; it differs in code'),
        ('Sale{code = "#7"}', "dropped for lack of a required slot: 1"),
        ("local(_)", "found no local at all"),
    ],
)
def test_an_expectation_passes_or_says_why_not(expectation, says):
    source = TESTED + f'test "t" {{ text "Ana buys 3, Bo buys 5, and one buys 7." expect {expectation} }}'
    rules = ruledsl.compile(source)
    [verdict] = run_tests(rules)
    assert idle_expectations(rules) == []
    assert verdict.has_passed == (says is None)
    assert (says or "") in "\n".join(line for failure in verdict.failures for line in failure.actual)


@pytest.mark.parametrize(
    ("expectation", "says"),
    [
        ('no Person "Anna"', 'the text does not hold "Anna"'),
        ('no Sale{buyer = "Anna"}', "Anna"),
        ('no buys("Anna", _)', "Anna"),
        ("no buys(_, 3)", 'write "3"'),
        ('no city("Lima")', "only background facts"),
    ],
)
def test_an_expectation_that_could_never_fail_passes_and_is_pointed_out(expectation, says):
    rules = ruledsl.compile(TESTED + f'test "t" {{ text "Ana buys 3." expect {expectation} }}')
    [(_, reason)] = idle_expectations(rules)
    assert says in reason
    assert [verdict.has_passed for verdict in run_tests(rules)] == [True]


def test_a_shared_expectation_needs_its_text_in_one_document_only():
    source = TESTED + 'test "t" { expect no Person "bill" text "a bill" text "a note" }'
    assert idle_expectations(ruledsl.compile(source)) == []


def test_diff_leaves_out_hidden_facts(cli):
    rules = "hidden seen  phase p {{ rule r: n:Number -> seen(n), {}(n) }}"
    for name in ("old", "new"):
        Path(f"{name}.rules").write_text(rules.format(name))
    shown = cli("diff", "old.rules", "new.rules", "-", stdin="7").stdout
    assert ('old("7")' in shown, 'new("7")' in shown, "seen" in shown) == (True, True, False)
