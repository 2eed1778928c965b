"""`merge` agrees with comparing every pair, whatever its options and however full the templates are."""

import random
from functools import cache

from hypothesis import given
from hypothesis import strategies as st
from oracles.merging import Event, merge

import ruledsl

RULES = """
template Victim { name: text  age: number }
template Event {
  kind: one of ATTACK(BOMBING(CARBOMB), ARSON), THEFT
  place: text
  day: number
  tags: many text
  victim: Victim
}
phase read {
  rule event:
    "event" ["kind" k:Word] ["place" p:Word] ["day" d:Number] ("tags" t:Word)* ["name" n:Word] ["age" a:Number]
    -> Event{kind = k, place = p, day = d, tags = t, victim = Victim{name = n, age = a}}
}
"""
VALUES = {
    "kind": ["ATTACK", "BOMBING", "CARBOMB", "ARSON", "THEFT"],
    "place": ["quay", "mill"],
    "day": [1, 2, 3],
    "tags": [{"x"}, {"y"}, {"x", "z"}],
    "victim": [{"name": "ines"}, {"name": "olu"}, {"age": 30}, {"age": 41}, {"name": "ines", "age": 30}],
}
ON = [(), (), (), ("kind",), ("place",), ("place", "day"), ("tags",), ("victim",)]


@cache
def compiled(on, within):
    options = f" on {', '.join(on)}" * bool(on) + f" within {within} sentences" * (within is not None)
    return ruledsl.compile(f"{RULES} merge Event{options}")


def spoken(name, value):
    if isinstance(value, dict):
        return " ".join(spoken(*item) for item in value.items())
    return " ".join(f"{name} {each}" for each in (sorted(value) if isinstance(value, set) else [value]))


def plain(slot):
    if isinstance(slot, list):
        assert len({fill.value for fill in slot}) == len(slot)
        return {fill.value for fill in slot}
    return slot.value if slot.slots is None else {name: plain(fill) for name, fill in slot.slots.items()}


@given(st.integers(), st.sampled_from(ON), st.sampled_from([None, 0, 1, 3]))
def test_merging_agrees_with_comparing_every_pair(seed, on, within):
    rng = random.Random(seed)
    chances = {name: rng.choice([0, 0.3, 0.7, 1]) for name in VALUES}
    events, sentences = [], []
    for sentence in range(rng.randint(1, 15)):
        drawn = [
            {name: rng.choice(values) for name, values in VALUES.items() if rng.random() < chances[name]}
            for _ in range(rng.randint(0, 3))
        ]
        events += [Event([sentence], slots) for slots in drawn]
        sentences.append(" ".join(["then", *[f"event {spoken('', slots)}" for slots in drawn]]))
    text = "\n\n".join(sentences)
    templates = [each for each in compiled(on, within).extract(text).templates if each.type == "Event"]
    found = [{name: plain(slot) for name, slot in each.slots.items()} for each in templates]
    assert found == [event.slots for event in merge(events, on, within)], text
