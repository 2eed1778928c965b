"""`merge` with `where`, `unless` and `by probability`, against slow oracles."""

import random
from functools import cache
from itertools import combinations
from math import exp

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from oracles.merging import Event, distribution, merge_by_facts, merged_slots

import ruledsl
from ruledsl.engine.templates.configurations import likeliest_configuration
from ruledsl.engine.templates.cues import UNIT
from ruledsl.limits import Limits
from ruledsl.program.validate import validated_trie

RULES = """
template Event { ids: many number  kind: one of ATTACK(BOMBING, ARSON)  place: text }
phase read {
  rule event: "event" i:Number ["kind" k:Word] ["place" p:Word] -> Event{ids = i, kind = k, place = p}
  rule pair: r:("liked" | "barred") a:Number "and" b:Number -> said(r, a.value, b.value)
  rule single: "opens" a:Number -> said("opens", a.value, 0)
}
infer {
  liked(A, B) :- said("liked", X, Y), A: Event{ids = X}, B: Event{ids = Y}.
  barred(A, B) :- said("barred", X, Y), A: Event{ids = X}, B: Event{ids = Y}.
  opens(A) :- said("opens", X, _), A: Event{ids = X}.
}
"""
WEIGHTS = '{ "any pair" = 0.1  "different ids" = 0  "indefinite" = -1.7  liked = 1.3 }'
DISTANCE_WEIGHTS = [0.5, 0.5, 0, 0, -0.5, -0.5, -0.5, -0.5, *[-1] * 20]


@cache
def compiled(options):
    return ruledsl.compile(f"{RULES} merge Event {options}")


class Story:
    def __init__(self, seed, most):
        rng = random.Random(seed)
        values = {"kind": ["ATTACK", "BOMBING", "ARSON"], "place": ["quay", "mill"]}
        self.events, self.articles, sentences = [], [], []
        for number in range(rng.randint(2, most)):
            slots = {name: rng.choice(choices) for name, choices in values.items() if rng.random() < 0.4}
            sentences += ["then"] * rng.choice([0, 1, 1, 3] if sentences else [1])
            self.events.append(Event([len(sentences) - 1], slots))
            self.articles.append(rng.choice(["the", "an", "so"]))
            sentences[-1] += f" {self.articles[-1]} event {number} " + " ".join(map(" ".join, slots.items()))
        pairs = list(combinations(range(len(self.events)), 2))
        self.liked = {pair for pair in pairs if rng.random() < 0.4}
        self.barred = {pair for pair in pairs if rng.random() < 0.15}
        self.opens = {number for number in range(len(self.events)) if rng.random() < 0.2}
        for name, chosen in (("liked", self.liked), ("barred", self.barred)):
            sentences += [f"{name} {' and '.join(map(str, rng.sample(pair, 2)))}" for pair in sorted(chosen)]
        self.text = "\n\n".join([*sentences, *[f"opens {number}" for number in self.opens]])

    def probability_of(self, first, second):
        earlier, later = self.events[first], self.events[second]
        if merged_slots(earlier, later, (), None) is None or (first, second) in self.barred or second in self.opens:
            return 0
        shared = {name for name, _ in earlier.slots.items() & later.slots.items()}
        odds = 0.1 + 0.25 * ("kind" in shared) + 1.5 * ("place" in shared) + 1.3 * ((first, second) in self.liked)
        odds += {"the": 1, "an": -1.7, "so": 0}[self.articles[second]]
        return 1 / (1 + exp(-odds - DISTANCE_WEIGHTS[later.sentences[0] - earlier.sentences[0]]))


def groups_in(text, options):
    templates = compiled(options).extract(text).templates
    return sorted(sorted(fill.value for fill in each.slots["ids"]) for each in templates)


CONDITIONS = {
    "where liked": lambda story, group, new: any((old, new) in story.liked for old in group),
    "where opens": lambda story, group, new: new in story.opens,
    "unless opens": lambda story, group, new: new not in story.opens,
    "unless barred": lambda story, group, new: all((old, new) not in story.barred for old in group),
}
CONDITIONS["where liked unless barred, opens"] = lambda *arguments: all(
    CONDITIONS[name](*arguments) for name in ("where liked", "unless barred", "unless opens")
)


@given(st.integers(), st.sampled_from(list(CONDITIONS)), st.sampled_from([None, 2]))
def test_conditions_agree_with_comparing_every_pair(seed, condition, within):
    story = Story(seed, 9)
    expected = merge_by_facts(story.events, within, lambda *pair: CONDITIONS[condition](story, *pair))
    assert groups_in(story.text, f"within {within} sentences " * bool(within) + condition) == expected, story.text


@given(st.integers())
def test_the_likeliest_configuration_is_taken(seed):
    story = Story(seed, 6)
    chances = distribution(len(story.events), story.probability_of)
    groups = groups_in(story.text, f"unless barred, opens by probability {WEIGHTS}")
    assert chances[tuple(map(tuple, groups))] == pytest.approx(max(chances.values())), story.text


@given(st.integers())
def test_a_configuration_has_its_probability(seed):
    rng = random.Random(seed)
    odds = [[rng.choice([None, *range(-3, 4)]) for _ in range(row)] for row in range(rng.randint(1, 6))]
    chances = distribution(len(odds), lambda a, b: 0 if odds[b][a] is None else 1 / (1 + exp(-odds[b][a])))
    found = likeliest_configuration([[each and each * UNIT for each in row] for row in odds])
    assert found.probability == pytest.approx(max(chances.values()))
    assert found.probability == pytest.approx(chances[tuple(map(tuple, found.groups))])
    assert found.rivals == len(chances)


def test_sets_too_large_to_enumerate_still_merge_and_keep_their_bars():
    places = ["quay", "mill"] * 20
    text = " ".join(f"the event {n} place {place}" for n, place in enumerate(places))
    assert groups_in(text, "by probability") == [list(range(0, 40, 2)), list(range(1, 40, 2))]
    groups = groups_in(f"{text} barred 0 and 38", "unless barred by probability")
    assert len(groups) == 3
    assert not any({0, 38} <= set(group) for group in groups)


@pytest.mark.parametrize(
    ("options", "steps_each"), [('by probability { "any pair" = 2 }', 2_500), ("where liked unless barred", 900)]
)
def test_steps_are_linear(options, steps_each):
    size = 300
    text = "\n\n".join(f"the event {n} liked {n} and {n + 1}" for n in range(size))
    rules = ruledsl.compile(f"{RULES} merge Event {options}", limits={"steps": steps_each * size})
    assert len(rules.extract(text).templates) == 1


@pytest.mark.parametrize(
    ("options", "text", "hint"),
    [
        ("where liked", "event 1 event 2", "the merge is `where liked`, which fails for the two"),
        ("unless opens", "event 1 event 2 opens 2", "the merge is `unless opens`, which holds for the later"),
        ("unless barred", "event 1 event 2 barred 2 and 1", "the merge is `unless barred`, which holds for the two"),
        ("by probability", "event 1 an event 2", "are one with probability 0.15: any pair -0.25, different ids -0.5,"),
    ],
)
def test_why_not_names_the_obstacle(options, text, hint):
    [answer] = compiled(options).why_not(text, "merge.Event")
    [miss] = answer.misses
    assert [hint in each for each in miss.hints] == [True]


@pytest.mark.parametrize(
    ("options", "says"),
    [("where liked", "liked("), ("by probability", "the likeliest of 2 configurations, with probability 0.68")],
)
def test_why_gives_the_grounds(options, says):
    [template] = compiled(options).explain("event 1 the event 2 liked 1 and 2", "Event").found
    [merge] = [each for each in template.because if each.kind == "merge"]
    assert says in merge.because[0].says


@pytest.mark.parametrize(
    "change",
    [
        lambda merge: replace(merge, where=[99]),
        lambda merge: replace(merge, unless=[0]),
        lambda merge: replace(merge, model=replace(merge.model, cues={})),
        lambda merge: replace(merge, model=replace(merge.model, relations={1: float("nan")})),
        lambda merge: replace(merge, model=replace(merge.model, determiners={"the": "vague"})),
    ],
)
def test_a_loaded_merge_is_checked(change):
    program = compiled("by probability").program
    with pytest.raises(ruledsl.LoadError, match="stage 3"):
        validated_trie(replace(program, stages=[*program.stages[:-1], change(program.stages[-1])]), "x", Limits())
