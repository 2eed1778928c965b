"""Tokens, folding and sentences."""

import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import ruledsl
from ruledsl.text.folding import fold, number_value
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

# `|` separates the tokens; spaces in the text separate them too.
TOKENS = [
    "p53 Zoë O'Brien don't rock'n'roll",
    "Ana|'s ANA|'S Ana|’s O'Brien|'s 1990|'s dogs|' it|'s|. Ma'sud p53|'|a",
    "1,250.75 .5 mg 7|pm 2.1.3 3|. 4|, a|.|5 .|.|5 (|.5|)",
    "Mr|. York|-|based $|5 a|_|b x|²",
    "Zoe\u0308 co\u00adoperate ze\u200bro 1\u200b2",
    "👩\u200d🚒|🇵🇪|👍🏽 ❤\ufe0f|! 1\ufe0f\u20e3|2",
    "東|京|タ|ワ|ー abc|漢|def ก|ข",
    "Привет|, κόσμε हिन्दी ٣٤",
]

# `|` marks the end of a sentence.
SENTENCES = [
    "She left.| He stayed!| Did they talk?| No.",
    "Dr. Lee met Mr. J. A. Smith.| They talked.",
    "Tarn Corp. Finance Director Ola Venn quit.",
    "She joined Tarn Corp.| She left in May.",
    "The U.S. Navy sailed at 5 p.m. on Monday.| It left the U.S.| The crew cheered.",
    'He asked, "Why?"| She did not say.',
    '"Why?" he asked.| (Nobody knew.)| Then he left.',
    "Take 2.5 mg.| Rest, e.g. in bed, approx. two days.",
    "See Fig. 3 and No. 5.| He said no.| Five agreed.",
    "It cost $5M.| Sales rose.",
    "One line\nand the next\n\n|A new paragraph\r\n \r\n|And another\r\nline",
    "all in lower case.| still two sentences!| and a third",
    "Write to a.b@example.org.| Or wait... and see.",
    "MR. LEE OF ACME CORP. SAID SO.| HE LEFT.",
    "She has MS.| The scan shows it.",
    "Ask dr. Lee or mr. smith.| They know.",
    "Take 5 mg. twice daily, or 2 tabs. at night.| Then take 1 mg.| Rest.",
    "Denies hepatitis B.| Reports fever to J. Reyes.",
    "1. Open the valve.|\n2. Close it.",
    "雨だ。|帰ろう。",
]

WORD_CHARACTER = r"[\p{L}\p{Nd}\p{M}]"
POSSESSIVE = rf"'[sS](?!{WORD_CHARACTER})"
ORACLE = regex.compile(
    rf"\p{{L}}(?:{WORD_CHARACTER}|(?<!\d)(?!{POSSESSIVE})'(?=\p{{L}}))*|{POSSESSIVE}"
    rf"|(?:(?<!{WORD_CHARACTER}|\.)\.)?\d+(?:[.,]\d+)*|(?!\s)\X"
)


def token_texts(text):
    tokens = tokenize(text, Lexicon())
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def sentences(text, preamble=""):
    rules = ruledsl.compile(preamble + " phase sentences { rule whole: Token+ -> Sentence }")
    return [each.text for each in rules.extract(text).annotations if each.type == "Sentence"]


@pytest.mark.parametrize("marked", TOKENS)
def test_tokens(marked):
    assert token_texts(marked.replace("|", "")) == marked.replace("|", " ").split(" ")


@given(st.text("asSé1.,'- \n\u0308", max_size=12))
def test_tokens_agree_with_the_rule_as_a_regex(text):
    assert token_texts(text) == ORACLE.findall(text)


@given(st.text())
def test_tokens_hold_all_that_is_visible_and_no_white_space(text):
    tokens = token_texts(text)
    assert not any(character.isspace() for token in tokens for character in token)
    assert fold("".join(tokens)) == fold("".join(text.split()))


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp"]), max_size=8).filter(token_texts))
def test_an_entry_and_a_literal_match_their_own_text(text):
    quoted = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    rules = ruledsl.compile(f"gazetteer @L {{ {quoted} }} phase p each {{ rule a: @L -> A rule b: {quoted} -> B }}")
    assert {each.type for each in rules.extract(text).annotations} == {"A", "B"}


@pytest.mark.parametrize("marked", SENTENCES)
def test_sentences(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("preamble", "text"),
    [
        ('gazetteer @C { "Zing! Ltd" } phase p { rule r: @C -> C }', "We met Zing! Ltd today."),
        ('phase p { rule r: "Zing! Ltd" -> C }', "We met Zing! Ltd today."),
        ('gazetteer @T { "Hr." } phase p { rule r: @T -> T }', "We met Hr. Weber today."),
        ('extend @Abbreviation { "Bhd." }', "Teluk Bhd. Director Lim spoke."),
    ],
)
def test_rules_keep_a_sentence_whole(preamble, text):
    assert len(sentences(text)) == 2
    assert sentences(text, preamble) == [text]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (unicodedata.normalize("NFD", "Zoë"), "Zoë"),
        ("“don’t”", '"don\'t"'),
        ("a\u2011b\u2010c", "a-b-c"),
        ("o\ufb03ce", "office"),
        ("co\u00adop\u200d", "coop"),
    ],
)
def test_folding(written, plain):
    assert fold(written) == plain


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,250.75", 1250.75), (".5", 0.5), ("007", 7), ("12,34,567", 1234567), ("٣٤", 34)]
    + [(text, None) for text in ["2.1.3", "5,2020", "1,25", "0,500", "1.000,5", "", "nan", "9" * 5000]],
)
def test_number_values(text, value):
    assert number_value(text) == value
