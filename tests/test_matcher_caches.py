"""What the matcher shares between phases, windows and documents must never change a result."""

import gc

import pytest

import ruledsl


def found(rules, text, wanted, **given):
    return [each.text for each in rules.extract(text, **given).annotations if each.type == wanted]


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("mark = 1", ["a"]),
        ("mark = true", ["b"]),
        ('mark != "x"', ["a", "b", "d"]),
        ("mark not in @L", ["a", "b", "c"]),
    ],
)
def test_a_feature_that_many_phases_test(test, expected):
    tests = ["mark = 1", "mark = true", 'mark = "x"', "mark in @L", test]
    phases = [f"phase p{number} {{ rule r: T{{{each}}} -> R{number} }}" for number, each in enumerate(tests)]
    rules = ruledsl.compile('input T gazetteer @L { "y" }' + " ".join(phases))
    features = [{"mark": 1}, {"mark": True}, {"mark": "x"}, {"mark": "Y"}, {}]
    given = [("T", 2 * number, 2 * number + 1, each) for number, each in enumerate(features)]
    assert found(rules, "a b c d e", "R4", annotations=given) == expected


def test_a_feature_is_tested_again_once_its_span_is_linked():
    rules = ruledsl.compile("""
        phase made { rule r: who:"Al" "left" -> Event{who} rule name: "Alba" -> Person }
        phase early { rule r: Event{who = "Alba"} -> Early }
        phase also { rule r: Event{who = "Al"} -> Also }
        phase linked { rule r: name:Person "or" alias:"Al" -> link alias to name }
        phase late { rule r: Event{who = "Alba"} -> Late }
    """)
    assert [found(rules, "Alba or Al left", name) for name in ("Early", "Also", "Late")] == [
        [],
        ["Al left"],
        ["Al left"],
    ]


@pytest.mark.parametrize("length", [59, 60, 61, 62, 63, 121, 122, 123, 200])
def test_edges_repeats_and_contexts_reach_across_windows(length):
    rules = ruledsl.compile("""
        phase runs { rule r: ("a" "b" | "c")+ -> Run }
        phase ends each {
          rule before: "x" (followed by Run "y") -> Before
          rule after: (preceded by "x" Run) "y" -> After
        }
    """)
    run = " ".join(["a b"] * (length // 2) + ["c"] * (length % 2))
    made = [(each.type, each.text) for each in rules.extract(f"x {run} y").annotations]
    assert made == [("Before", "x"), ("Run", run), ("After", "y")]


def test_a_document_is_freed_without_the_collector():
    rules = ruledsl.compile('phase p { rule r: "Ana Ruiz" | "Ruiz" -> Person } coref Person')
    text = "Ana Ruiz left. She said that Ruiz was her name."
    assert rules.extract(text).entities
    gc.collect()
    rules.extract(text)
    assert gc.collect() == 0


def test_a_sum_is_tested_again_once_it_has_grown():
    readers = [f"phase p{number} {{ rule r: Vote{{weight > 1}} -> Heavy{number} }}" for number in range(3)]
    add = 'phase NAME { rule r: "a" -> Vote{weight = 1} }'
    stages = [add.replace("NAME", "one"), *readers[:2], add.replace("NAME", "two"), readers[2]]
    rules = ruledsl.compile("summed Vote " + " ".join(stages))
    assert [found(rules, "a", name) for name in ("Heavy0", "Heavy2")] == [[], ["a"]]
