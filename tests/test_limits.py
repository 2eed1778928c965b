"""Each limit refuses by name, and can be raised."""

import os
import subprocess
import sys

import pytest

import ruledsl


def phase(rule, header=""):
    return f"phase p {header} {{ rule r: {rule} }}"


WHEN_COMPILING = [
    ("repeat_count", phase("Word{1001} -> X"), {}, 2_000),
    ("nesting", phase("(" * 101 + "Word" + ")" * 101 + " -> X"), {}, 200),
    ("rule_states", phase("(Word{300}){200} -> X"), {}, 200_000),
    ("total_states", phase("Word{50} -> X rule s: Token{50} -> Y"), {"total_states": 150}, 300),
    ("clause_goals", "infer { q(1). p(X) :- " + ", ".join(["q(X)"] * 101) + ". }", {}, 200),
    ("source_bytes", phase("Word -> X"), {"source_bytes": 100}, 100_000),
]

WHEN_RUNNING = [
    ("annotations", phase("Word+ -> X", "all"), "p.r", 100),
    ("facts", phase("a:Word Word* b:Word -> pair(a, b)", "all"), "p.r", 100),
    ("steps", phase('(a:Word | b:Word){8} where a.text = "none" -> X'), "p.r", 1_000),
    ("document_characters", phase("Word -> X"), "the document", 50),
    ("live_states", phase('"w0" Token{30} -> X'), "phase p", 10),
]


@pytest.mark.parametrize(("limit", "source", "lowered", "enough"), WHEN_COMPILING, ids=lambda each: str(each)[:14])
def test_a_limit_on_rules(limit, source, lowered, enough):
    with pytest.raises(ruledsl.CompileError, match=f"--limit {limit}=N"):
        ruledsl.compile(source, limits=lowered)
    assert ruledsl.compile(source, limits={limit: enough}).extract("text").id == "doc"


@pytest.mark.parametrize(("limit", "source", "culprit", "low"), WHEN_RUNNING, ids=lambda each: str(each)[:14])
def test_a_limit_on_documents(limit, source, culprit, low):
    text = " ".join(f"w{number}" for number in range(70))
    rules = ruledsl.compile(source, limits={limit: low})
    with pytest.raises(ruledsl.LimitError, match=f"document long: {culprit} .*--limit {limit}=N"):
        rules.extract(text, id="long")
    usual = ruledsl.compile(source)
    assert rules.extract("w0 w1") == usual.extract("w0 w1")
    assert usual.extract(text).id == "doc"


@pytest.mark.parametrize("pattern", ["/(a|aa)+b?c/", "text /(a|aa)+b?c/"])
def test_a_slow_regex_fails_the_document(pattern):
    rules = ruledsl.compile(phase(f"{pattern} -> X"), limits={"regex_seconds": 0.05})
    with pytest.raises(ruledsl.LimitError, match="regex_seconds"):
        rules.extract("a" * 60 + "dc")
    assert len(rules.extract("aac").annotations) == 1


def test_many_quick_uses_of_a_regex_add_up():
    rules = ruledsl.compile(phase("text /[a ]+/ -> X"), limits={"regex_seconds": 0.02})
    with pytest.raises(ruledsl.LimitError, match="regex_seconds"):
        rules.extract("a " * 50_000)


def test_where_pays_for_the_text_that_it_reads():
    rules = ruledsl.compile(phase('^ a:Word+ where a.text = "none" -> X'), limits={"steps": 100_000})
    with pytest.raises(ruledsl.LimitError, match="steps"):
        rules.extract("a " * 1_000)


@pytest.mark.parametrize("limits", [{"fact": 5}, {"facts": 0}, {"facts": "many"}])
def test_a_bad_limit_is_refused(limits):
    with pytest.raises(ruledsl.UsageError, match="bad limit"):
        ruledsl.compile(phase("Word -> X"), limits=limits)


def test_a_long_chain_of_annotations_is_freed_without_harm():
    """Python frees deep structures through a list that it keeps in the collector's header of each object."""
    phases = " ".join(f"phase p{n} {{ rule r: a:T{n} -> T{n + 1}{{a}}, remove a }}" for n in range(80))
    source = f"phase start {{ rule r: Word -> T0 }} {phases}"
    script = f"import ruledsl; print(len(ruledsl.compile({source!r}).extract('a b').annotations))"
    environment = os.environ | {"PYTHONMALLOC": "debug"}
    assert subprocess.check_output([sys.executable, "-P", "-c", script], env=environment, text=True) == "2\n"
