"""The lints say what is so, and the engine agrees with them."""

import json
import re
from itertools import product

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from snapshots import diagnostics_of

import ruledsl
from ruledsl.compiler.lint.token_regexes import token_matches
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

DECLARED = """
gazetteer @Few { "ab", "Cd ab" }
gazetteer @More { "ab"{n = 1}, "Cd"{n = 2}, "cd ab"{n = 3} }
gazetteer @Exact exact { "ab", "7" }
gazetteer @Plain unaccented { "ab" }
gazetteer @Near fuzzy { "abcdef" }
gazetteer @Grown { "ab" }
phase before all {
  rule one: "cd" -> T{n = 1}
  rule two: Word Number -> T{n = 2}
  rule grow: n:Number -> add n to @Grown
}
"""


def ruleset(mode, patterns):
    rules = "\n".join(f"rule r{n}: {pattern} -> R" for n, pattern in patterns)
    return ruledsl.compile(f"{DECLARED} phase p {mode} {{\n{rules}\n}}")


def dead_rules(rules):
    return {each.at.text: each for each in rules.warnings if each.code == "dead-rule"}


def fired(rules, text):
    return [each for each in rules.extract(text).annotations if each.type == "R"]


DEAD = [
    ("longest", '"ab"', 'exact "ab"'),
    ("longest", '"ab"', '"Ab"'),
    ("longest", "CapitalizedWord", '"Zoë"'),
    ("longest", "CapitalizedWord", "TitleWord"),
    ("longest", "Word", "Number", "Punct", "Token{length = 1}", "Number | CapitalLetter"),
    ("longest", "Word{1,2}", "Word{3,}", "LowerWord+"),
    ("longest", "@More", '"cd" "ab"'),
    ("longest", "@More", "@Few"),
    ("longest", '"ab"', '"cd ab"', "@Few"),
    ("longest", "@Plain", '"ab"'),
    ("longest", "@Near", "@Near{distance = 1}"),
    ("longest", "@Grown", "@Grown"),
    ("longest", "T", "T{n = 1}"),
    ("longest", "T{n >= 1}", "T{n > 1, contains @Few}"),
    ("longest", "Token+", 'T text /a b/ "c"'),
    ("longest", r"/\d+/", '"7"'),
    ("longest", "Number", r"/\d{4}/"),
    ("longest", '"a" "b"', '^ "a" ~ "b" (not followed by "c")'),
    ("longest", '(preceded by "x") Word $', '(preceded by "x") "a" $'),
    ("longest", 'Word ... "z"', '"a" ... "z"'),
    ("longest", "Number", "n:Number where n.value > 1"),
    ("longest", 'lemma "appoint"', '"appointed"'),
    ("first", '"a"', '"a" "b"'),
    ("first", "Token", "T"),
    ("first", '"ab"', '"cd"', "@Few Number"),
]
ALIVE = [
    ("longest", '"a"', '"a" "b"'),
    ("first", '"a" "b"', '"a" ["b"]'),
    ("each", '"a"', '"a"'),
    ("all", '"a"', '"a"'),
    ("longest", '"Ab"', '"ab"'),
    ("longest", 'exact "Ab"', '"Ab"'),
    ("longest", "TitleWord", '"Ab"'),
    ("longest", "LowerWord", '"ab"'),
    ("longest", "CapitalizedWord", "UpperWord"),
    ("longest", "Word", "Number", "Punct", "Token"),
    ("longest", "/[a-z]+/", '"ab"'),
    ("longest", "Word", r"/\w+/"),
    ("longest", "@Few", "@More"),
    ("longest", "@Exact", '"ab"'),
    ("longest", "@More{n = 2}", '"ab"'),
    ("longest", '"ab"', "@Plain"),
    ("longest", '"abcdef"', "@Near"),
    ("longest", '"ab"', "@Grown"),
    ("longest", "Token", "T"),
    ("longest", "T{n > 1}", "T{n >= 1}"),
    ("longest", "n:Number where n.value > 1", "Number"),
    ("longest", '"a" (followed by "b")', '"a"'),
    ("longest", '"a" ~ "%"', '"a" "%"'),
    ("longest", '^ "a"', '"a"'),
]


@pytest.mark.parametrize("case", DEAD + ALIVE, ids=" ; ".join)
def test_whether_the_last_rule_is_dead(case):
    mode, *patterns = case
    assert (f"r{len(patterns) - 1}" in dead_rules(ruleset(mode, enumerate(patterns)))) == (case in DEAD)


ATOMS = st.sampled_from(
    [
        *['"ab"', '"cd"', '"Cd"', 'exact "ab"', '"7"', '"%"', '"cd ab"', "Token", "Token", "Word", "Word", "Number"],
        *["LowerWord", "CapitalizedWord", "TitleWord", "Punct", "/[a-z]+/", r"/\d/", "Word{length = 2}", '!"ab"'],
        *["@Few", "@More", "@More{n > 1}", "@Exact", "@Plain", "@Grown", "T", "T{n = 1}", "T{n < 2}", "text /ab 7/"],
    ]
)
LOOKS = st.sampled_from(["^", "$", "~", '(followed by "ab")', "(not preceded by Word)", "(inside T)"])
PATTERNS = st.recursive(
    ATOMS,
    lambda parts: st.one_of(
        st.builds(str.format, st.sampled_from(["{} {}", "({} | {})", "{} [{}]", "({})+ ({})*"]), parts, parts),
        st.builds(str.format, st.sampled_from(["{0} {1}", "{1} {0}"]), parts, LOOKS),
    ),
    max_leaves=3,
)
RULES = st.one_of(PATTERNS, PATTERNS, PATTERNS, PATTERNS.map("x:({}) where x.length < 3".format))
WORDS = ["ab", "AB", "cd", "Cd", "7", "%", "áb"]
# One paragraph each, so that a single document tries them all.
SMALL_TEXTS = "\n\n".join(
    [" ".join(words) for length in (1, 2) for words in product([*WORDS, "CD", "X", "'s", "eBay"], repeat=length)]
    + [" ".join(words) for words in product(["ab", "Cd", "7", "%"], repeat=3)]
    + [f"{word}%{word}" for word in WORDS]
)


@pytest.mark.slow
@given(st.sampled_from(["longest", "first"]), st.lists(RULES, min_size=3, max_size=8))
def test_a_dead_rule_never_fires_and_its_example_is_true(mode, patterns):
    rules = ruleset(mode, enumerate(patterns))
    dead = dead_rules(rules)
    if dead:
        assert {each.rule.removeprefix("p.") for each in fired(rules, SMALL_TEXTS)}.isdisjoint(dead)
    for name, warning in list(dead.items())[:2]:
        if example := re.match(r'(".*") (goes to|also matches) `r(\d)`', warning.help):
            text, winner, loser = json.loads(example[1]), int(example[3]), int(name[1:])
            assert fired(ruleset(mode, [(loser, patterns[loser])]), text)[0].text == text
            rivals = rules if example[2] == "goes to" else ruleset(mode, [(n, patterns[n]) for n in (winner, loser)])
            assert next((each.rule, each.start) for each in fired(rivals, text)) == (f"p.r{winner}", 0)
            assert f"r{winner}" in [label.at.text for label in warning.related]


def test_an_example_does_not_claim_a_winner_that_a_where_could_change():
    patterns = ["n:Number where n.value > 1", "Number", '"7"']
    assert dead_rules(ruleset("longest", enumerate(patterns)))["r2"].help.startswith('"7" also matches `r1`')
    assert dead_rules(ruleset("longest", enumerate(patterns[1:])))["r1"].help.startswith('"7" goes to `r0`')


def test_a_proof_that_is_too_long_is_given_up():
    far_back = '("a" | "b")* "{}" ("a" | "b"){{{}}}'
    for count, is_found in (3, True), (30, False):
        patterns = [far_back.format("a", count), far_back.format("b", count), f'("a" | "b"){{{count + 1},}}']
        assert ("r2" in dead_rules(ruleset("longest", enumerate(patterns)))) == is_found


def test_a_list_too_long_to_go_through_is_still_covered_by_itself():
    source = 'gazetteer @L from "l.txt" phase p { rule a: @L [Word] -> A rule b: @L "x" -> B }'
    found = diagnostics_of({"main.rules": source, "l.txt": "\n".join(f"w{n}" for n in range(8_000))})
    assert [each.code for each in found] == ["dead-rule"]


@pytest.mark.parametrize(
    ("files", "codes"),
    [
        ('gazetteer @A { "a" } define B = "b"', []),
        ('private define B = "b"', ["unused-define"]),
        ({"main.rules": 'use "l.rules" phase p { rule r: "a" -> A }', "l.rules": 'define B = "b"'}, []),
        ('define B = "b" phase p { rule r: B -> A rule s: "a" -> A } disable p.r', []),
        ('phase p { rule r: "a" -> A rule s: "a" -> A } disable p.r', []),
        ('gazetteer @A { "a" } phase p { rule r: w:Word where w in @A -> A }', []),
        ('phase p { rule r: "a" -> A } extend phase p { rule s: Word -> skip }', ["dead-rule"]),
        ("use business extend phase appointments { rule everything: Token+ -> skip }", []),
        ('template T { a: text } phase p { rule r: a:"a" -> T{a = a} rule s: a:"b" -> T{a = a} }', []),
        ('template T { a: text } phase p longest { rule r: a:"a" -> T{a = a} rule s: a:"a" "b" -> T{a = a} }', []),
    ],
)
def test_what_is_left_alone(files, codes):
    assert [each.code for each in diagnostics_of(files)] == codes


NEVER = [r"\d+-\d+", r"\S+@\S+", r"a b", r"\w+\s\w+", r"\d+(st|nd)", r"#\w+", r"\$\d+", r"[A-Z]\.", r"\w+'s", r"\d+%"]
SOMETIMES = [
    r"[A-Z]{2}\d+",
    r"\d+\.\d+",
    r"\.\d+",
    r"O'\w+",
    "'s",
    r"\w+-?",
    r"\p{L}+",
    "[[:alpha:]]+",
    "(?:a b){e<=1}",
]


@pytest.mark.parametrize("pattern", [*NEVER, *SOMETIMES, "👍🏽", r"[^\w\s]{2}", "[а-я]+"])
def test_token_regexes(pattern):
    found = diagnostics_of(f"phase p {{ rule r: /{pattern}/ -> A rule s: text /{pattern}/ -> B }}")
    assert [each.code for each in found] == ["dead-regex"] * (pattern in NEVER)


REGEXES = st.recursive(
    st.sampled_from(
        ["a", "s", "1", "'", r"\.", ",", "-", " ", ".", r"\d", r"\w", r"\S", r"\W", "[^a]", "[a-z]", r"\b"]
    ),
    lambda parts: st.builds(
        str.format, st.sampled_from(["{}{}", "{}{}", "({}|{})", "({})*{}", "{}({}){{2}}"]), parts, parts
    ),
    max_leaves=4,
)
LEXICON = Lexicon()
SMALL_TOKENS = [
    (text, LEXICON.shapes[tokens.words[0]])
    for length in (1, 2, 3, 4)
    for text in map("".join, product("as1'.,-é", repeat=length))
    if (tokens := tokenize(text, LEXICON)).count == 1
]


@given(REGEXES)
def test_the_model_of_the_tokenizer_misses_no_match(pattern):
    matches, compiled = token_matches(pattern), regex.compile(pattern)
    for text, shape in SMALL_TOKENS:
        if compiled.fullmatch(text):
            assert matches.samples, text
            assert shape & matches.shape == matches.shape, text
