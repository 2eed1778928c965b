"""A session must give what compiling afresh gives, whatever was compiled before."""

import random
import re

import pytest
from msgspec.structs import replace

import ruledsl
from ruledsl.compiler import phases
from ruledsl.debugging.search import Search
from ruledsl.debugging.search_rules import compile_search
from ruledsl.session import Session

FILES = {
    "main.rules": """
phase cues { rule cue: "sold" -> Cue }
use "names.rules" where Cue
template Sale { who: Person, what: text, count: number }
extend define Amount = "a" "dozen"
extend @Fruit { "quinces"{ripe = 1} }
extend @Fruit { "medlars"{ripe = true} }
extend phase names { rule dr: "Dr." n:CapitalizedWord -> Person{titled = true} on n }
private define Verb = "sold" | "gave"
coref Person
phase sales {
  rule sale: p:Person Verb n:Amount f:@Fruit -> Sale{who = p, what = f, count = n.value}, likes(p, f)
  rule ripe: f:@Fruit{ripe = 1} -> Ripe on f
  rule town: "in" t:@Town{size > 5} -> City on t
  rule said: Titled Verb -> Speaker
}
infer {
  keen(P) :- likes(P, _), not shy(P).
  shy("Bo").
}
merge Sale on who
disable names.never
test "sells" { text "Ms. Vik sold 3 pears." expect Sale{count = 3} }
""",
    "names.rules": """
gazetteer @Fruit { "pears", "plums" }
gazetteer @Town from "towns.csv"
private define Verb = "Ms." | "Mr."
define Amount = Number
define Titled = Person{titled}
phase names {
  rule person: Verb n:CapitalizedWord+ -> Person on n
  rule never: "St. Kit" -> Person
}
""",
    "towns.csv": "name,size\n" + "".join(f"Town{number},{number % 10}\n" for number in range(1_000)) + "Oslo,9\n",
}
TEXT = "Ms. Vik sold 3 pears in Oslo. She sold a dozen quinces. Dr. Bo sold 2 medlars. St. Kit sold plums."


def edited(text, words, chance):
    lines = text.split("\n")
    here, there = chance.randrange(len(lines)), chance.randrange(len(lines))
    match chance.randrange(6):
        case 0:
            del lines[here]
        case 1:
            lines.insert(here, chance.choice(["", "# a note", lines[there]]))
        case 2:
            lines.insert(there, lines.pop(here))
        case _ if found := list(re.finditer(r"@?\w+", lines[here])):
            word = chance.choice(found)
            like = [
                each for each in words if (each[0].isupper(), each[0] == "@") == (word[0][0].isupper(), "@" in word[0])
            ]
            lines[here] = lines[here][: word.start()] + chance.choice(like) + lines[here][word.end() :]
    return "\n".join(lines)


def outcome(rules, diagnostics, text):
    said = [each.render() for each in diagnostics]
    if rules is None:
        return said
    trie = rules.trie
    entries = [
        (trie.written_tokens(n), trie.entry_lists[n], rules.program.entries.features[trie.entry_features[n]])
        for n in range(len(trie.entry_lists))
    ]
    return said, repr(replace(rules.program, entries=None)), entries, rules.extract(text)


def afresh(folder, text):
    try:
        rules = ruledsl.compile_file(folder / "main.rules")
    except ruledsl.CompileError as error:
        return outcome(None, error.diagnostics, text)
    return outcome(rules, rules.warnings, text)


def agree_through_edits(folder, files, text, seed, edits):
    chance, session = random.Random(seed), Session(folder / "main.rules")
    words = sorted(set(re.findall(r"@?\w+", "".join(text for name, text in files.items() if name.endswith(".rules")))))
    compiled = 0
    for _ in range(edits):
        name = chance.choice(list(files))
        drafts = files | {name: edited(files[name], words, chance)}
        build = session.compile(drafts)
        for name, draft in drafts.items():
            (folder / name).write_text(draft)
        assert outcome(build.ruleset, build.diagnostics, text) == afresh(folder, text)
        if build.ruleset:
            files, compiled = drafts, compiled + 1
    return compiled


@pytest.fixture
def session(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return Session(tmp_path / "main.rules")


@pytest.mark.parametrize("seed", [1, *[pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8)]])
def test_any_run_of_edits_gives_what_compiling_afresh_does(tmp_path, seed):
    assert agree_through_edits(tmp_path, FILES, TEXT, seed, 25) > 3


def test_only_the_edited_phase_is_compiled_again(session, monkeypatch):
    session.compile()
    compiled, compile_phase = [], phases._compile_phase
    monkeypatch.setattr(
        phases,
        "_compile_phase",
        lambda phase, context: compiled.append(phase.name.text) or compile_phase(phase, context),
    )
    assert session.compile({"main.rules": FILES["main.rules"].replace('"in"', '"near"')}).ruleset
    assert compiled == ["sales"]


def test_a_warning_in_a_reused_phase_points_at_the_present_text(session):
    session.compile()
    names = FILES["names.rules"].replace("define Titled", "\n\ndefine Titled")
    main = FILES["main.rules"].replace("Person{titled = true}", "Person")
    [warning] = session.compile({"names.rules": names, "main.rules": main}).diagnostics
    assert (warning.code, warning.at.line, warning.at.source.text) == ("unknown-feature", 8, names)


def test_a_file_that_changes_on_disk_is_read_again(session):
    first = session.compile()
    assert session.compile() is first
    session.path_of("towns.csv").write_text("name,size\nBergen,8\n")
    assert [each.text for each in session.compile().ruleset.extract("in Bergen").annotations] == ["Bergen"]


def test_explaining_and_searching_see_the_drafts(session):
    session.compile()
    rules = session.compile({"main.rules": "\n\n" + FILES["main.rules"]}).ruleset
    assert "line=16, text='rule town" in str(rules.explain(TEXT, "City"))
    search = Search(compile_search("Verb Amount", rules, rules.limits))
    assert [hit.text for hit in search(ruledsl.Document("a", TEXT))] == ["sold 3", "sold a dozen", "sold 2"]
