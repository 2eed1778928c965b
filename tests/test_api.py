"""Embedding: threads, processes, and what a caller may pass."""

import json
import os
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

import ruledsl
from ruledsl.shipped import shipped_file

STARTER = shipped_file("starter/hires.rules")


def stories(count):
    generator = random.Random(1)

    def name():
        return "".join(generator.choices("aeiklmnorst", k=6)).title()

    return [
        f"{name()} Corp. hired Noor {name()} as chief executive. She replaces Oskar {name()}." for _ in range(count)
    ]


def die_on_poison(text):
    if text == "poison":
        os._exit(1)
    return True


def test_to_dict_is_the_json_output():
    result = ruledsl.compile_file(STARTER).extract(stories(1)[0], id="one")
    assert result.to_dict() == json.loads(msgspec.json.encode(result))
    assert list(result.to_dict()) == ["id", "annotations", "entities", "facts", "templates"]
    assert all(result.to_dict().values())


def test_threads_share_a_ruleset():
    texts = stories(200)
    expected = list(ruledsl.compile_file(STARTER).extract_many({"id": "doc", "text": text} for text in texts))
    rules, interval = ruledsl.compile_file(STARTER), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(rules.extract, texts)) == expected
    finally:
        sys.setswitchinterval(interval)


def test_rulesets_results_and_errors_pickle():
    rules = ruledsl.compile_file(STARTER)
    [text] = stories(1)
    assert pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(rules)).extract(text))) == rules.extract(text)
    with pytest.raises(ruledsl.CompileError) as caught:
        ruledsl.compile("phase p { rule r: Nothing -> X }")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_jobs_give_the_same_results_in_order():
    rules, texts = ruledsl.compile_file(STARTER), stories(900)
    assert list(rules.extract_many(texts, jobs=2)) == list(rules.extract_many(iter(texts)))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_item_raises_in_its_place_or_goes_to_on_error(jobs):
    rules, items = ruledsl.compile("phase p { rule r: Word -> X }"), ["a", {"body": "b"}, {"id": 7, "text": "c"}]
    results = rules.extract_many(items, jobs=jobs)
    assert next(results).id == "1"
    with pytest.raises(ruledsl.DocumentError, match='item 2: there is no "text"'):
        next(results)
    errors = []
    assert [result.id for result in rules.extract_many(items, jobs=jobs, on_error=errors.append)] == ["1", 7]
    assert len(errors) == 1


def test_a_dead_worker_costs_only_its_document():
    source = "function safe(text) phase p { rule r: w:Word where safe(w) -> X }"
    rules, errors = ruledsl.compile(source, functions={"safe": die_on_poison}), []
    results = rules.extract_many(["a", "poison", "b"], jobs=2, on_error=errors.append)
    assert [result.annotations[0].text for result in results] == ["a", "b"]
    assert ["document 2" in str(error) for error in errors] == [True]


def test_a_host_function_may_use_the_same_ruleset():
    def has_number(text):
        return bool(rules.extract(text[1:]).annotations)

    source = "function has_number(text) phase p { rule n: Number -> N rule r: w:/x.+/ where has_number(w) -> X }"
    rules = ruledsl.compile(source, functions={"has_number": has_number})
    assert [each.text for each in rules.extract("xa x1 2").annotations] == ["x1", "2"]


def test_results_stay_right_when_the_word_cache_starts_again():
    rules = ruledsl.compile('gazetteer @L { "w7" } phase p { rule r: @L | "w8" -> X }')
    before = rules.extract("w8 w7 w6")
    assert not rules.extract(" ".join(f"v{number}" for number in range(201_000))).annotations
    assert rules.extract("w8 w7 w6") == before
    assert [each.text for each in before.annotations] == ["w8", "w7"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rules: rules.extract(b"bytes"), "must be a str"),
        (lambda rules: list(rules.extract_many("one text")), "several texts"),
        (lambda rules: list(rules.extract_many(["a"], jobs=0)), "jobs"),
        (lambda rules: rules.extract("a", annotations=[("Person", 0, 9)]), "no part of 1 characters"),
        (lambda rules: rules.extract("a", annotations=[{"type": "Person"}]), "needs a `type`"),
        (lambda rules: rules.extract("a", annotations=[("PERSON", 0, 1)]), "declare `input Person`"),
        (lambda rules: rules.save("no/such/folder/x.rulec"), "cannot write"),
        (lambda rules: ruledsl.load("no_such_ruleset"), "no file or shipped ruleset"),
        (lambda rules: ruledsl.compile_file("missing.rules"), "cannot read missing.rules"),
    ],
)
def test_a_wrong_call_is_a_clear_error(call, message):
    with pytest.raises(ruledsl.Error, match=message):
        call(ruledsl.compile("input Person phase p { rule r: Person -> X }"))
