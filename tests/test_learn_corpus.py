"""The corpus index must find what the engine finds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT, Base
from ruledsl.learn.conditions import Choice, Repeat, bits_of, in_context, positions_of
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft, LearnedPhase, LearnedRule
from ruledsl.learn.methods import Example
from ruledsl.learn.passages import PassageReader
from ruledsl.limits import Limits

BASE = """
gazetteer @Place { "york", "new york", "hall" }
private gazetteer @Secret { "at" }
phase p all { rule a: TitleWord{1,2} -> Name  rule b: @Secret -> skip }
"""
TEXTS = ["Dr. Ana spoke at 3:30 in New York.\nHall 12\n\nat 4, Ana's talk", "", "12 at New York Hall\r\nAT 3"]


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    (file := tmp_path_factory.mktemp("base") / "base.rules").write_text(BASE)
    base = Base(file, None, Limits())
    reader = PassageReader(base, ["Hit"])
    gold = [Labelled(number, text) for number, text in enumerate(TEXTS)]
    return base, Corpus(reader, [reader.read(Example(each, each.as_document())) for each in gold])


def test_only_public_lists_and_types_are_conditions(setting):
    assert [each.source for each in setting[1].classes] == ["@Place", "Name"]


@given(st.sets(st.integers(0, 200)))
@settings(max_examples=20)
def test_bits_and_positions_agree(positions):
    assert positions_of(bits_of(sorted(positions))).tolist() == sorted(positions)


@given(st.data())
@settings(max_examples=40)
def test_matches_are_those_of_the_engine(setting, data):
    base, corpus = setting

    def elements(first, last):
        """A pattern that these tokens fit."""
        chosen = []
        for token in range(first, last):
            chosen += data.draw(st.sampled_from([[], *[[each] for each in corpus.points_at(token)]]))
            tests = st.sampled_from(corpus.conditions_at(token, tags=True))
            one, other = data.draw(tests), data.draw(st.sampled_from([*corpus.classes, corpus.any]))
            chosen.append(data.draw(st.sampled_from([one, Repeat(one, 1, 3), Choice([one, other])])))
        return chosen + data.draw(st.sampled_from([[], *[[each] for each in corpus.points_at(last)]]))

    first = data.draw(st.sampled_from(corpus.any.firsts.tolist()))
    low, high = corpus.offsets[corpus.document_of(first) :][:2]
    last = data.draw(st.integers(first + 1, min(first + 2, high - 1)))
    before = elements(data.draw(st.integers(max(first - 1, low), first)), first)
    after = elements(last, data.draw(st.integers(last, min(last + 1, high - 1))))
    filler = elements(first, last)
    phase = LearnedPhase("tested", [LearnedRule(in_context(before, filler, after), "Hit")], "all")
    rules = base.compile(Draft(corpus.names, [phase], "").files(DRAFT, base.use()))
    hits = [(text, it.start, it.end) for text in TEXTS for it in rules.extract(text).annotations if it.type == "Hit"]
    matches = corpus.matches(before, filler, after)
    assert (first, last) in matches
    assert sorted(hits) == sorted((it.text, start, end) for it, start, end in map(corpus.characters_of, matches))
