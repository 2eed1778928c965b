"""AutoSlog's heuristics: the trigger for a phrase, by its syntactic position.

The paper has thirteen. `std.clauses` gives active, passive, infinitive and gerund forms the same roles, which leaves:

    <x> bombed       killed <x>       named ... <x>       aimed at <x>
    <x> was victim   fatality was <x>                     bomb against <x>

and, for a phrase within another, `<x>'s home` and `<x> guerrillas`.
"""

from __future__ import annotations

from ruledsl.learn.clauses.instances import ADJUNCTS, ARGUMENTS, CLAUSE, NOUN, Instance, Place
from ruledsl.learn.clauses.seeds import LINK
from ruledsl.learn.clauses.table import Test

# In the order in which they are tried.
POSITIONS = [
    *[(CLAUSE, Place(0, role)) for role in (*ARGUMENTS, *ADJUNCTS)],
    (LINK, Place(2)),
    (NOUN, Place(0, "possessor")),
    (NOUN, Place(0, "modifier")),
]
# These say too little by themselves, so the noun on their other side is the trigger.
_EMPTY_VERBS = {"be": {"subject": "complement", "complement": "subject"}, "have": {"subject": "object"}}


def trigger(shape: str, instance: Instance, place: Place) -> frozenset[Test] | None:
    """The tests of the pattern that extracts the phrase in one of the `POSITIONS`."""
    first = Place(0)
    if shape == CLAUSE:
        features = dict(instance.parse.items[instance.start].features)
        if "verb" not in features:
            return None
        tests = {Test(first, name, features[name]) for name in ("verb", "negated")}
        other = _EMPTY_VERBS.get(str(features["verb"]), {}).get(place.path)
        return frozenset(tests) if other is None else _with_noun(tests, instance, Place(0, other))
    if shape == LINK:
        link = {Test(Place(1), *each) for each in instance.parse.items[instance.start + 1].features}
        return None if any(each.value in (",", "and", "or") for each in link) else _with_noun(link, instance, first)
    return _with_noun(set(), instance, first)


def _with_noun(tests: set[Test], instance: Instance, place: Place) -> frozenset[Test] | None:
    phrase = instance.phrase(place)
    lemma = dict(phrase.traits).get("lemma") if phrase else None
    return None if lemma is None else frozenset({*tests, Test(place, "lemma", lemma)})
