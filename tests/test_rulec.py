"""A .rulec is reproducible and self-contained, and nothing in one can do worse than raise ruledsl.Error."""

import hashlib
import os
import shutil
import struct
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy
from importlib.resources import files

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ruledsl
from ruledsl.program import phases, rulec
from ruledsl.testing import run_tests

HIRES = "Lark Corp. hired Noor Haddad as chief executive. She succeeds Oskar Lind."
EVERYTHING = r"""
gazetteer @First { "Ana"{gender = "f"}, "Bo" }
gazetteer @Drug fuzzy { "aspirin" }
gazetteer @Verb lemma { "pay" }
function twice(number)
template Party { name: Person  role: one of PAYER(BUYER), PAYEE default PAYEE }
template Payment { by: Party required  sums: many number  note: text }
phase names first {
  rule person: f:@First [TitleWord] -> Person{gender = f.gender}
  rule code: (preceded by "no" (not followed by "x")) c:/[A-Z]\d+/ ~ "!" -> Code on c, add c to @Seen
  rule mail: ^ text /\S+@\S+/ -> Mail
  rule clause: "(" ... ")" -> Aside
}
coref Person
phase events each within paragraph {
  rule pays: p:Person{gender = "f"} @Verb (n:Number d:@Drug [","])+ where count(n) < 9, n.value * 2 > 1 or d in @Seen
    -> Payment{by = Party{name = p}, sums = n}, takes(d, twice(n))
  rule knows: a:Person !Person{0,3} b:Person (not inside Aside{contains Code}) -> knows(a, b), link a to a
  rule noise: m:Mail Token{length > 1} -> remove m, said(upper(m.text), document.id)
}
phase asides all within Aside { rule word: w:Word+ -> Inner{found = find(w.text, "o+")} }
infer {
  knows("Bo", "Cy").
  knows(A, C) :- knows(A, B), knows(B, C), A != C.
  total(N) :- N = sum { S : Payment{sums = S} }.
  lonely(P) :- P: Person{gender = G}, G = "f", not knows("Cy", P).
  T{note = "seen"} :- T: Payment{sums = S}, S > 1.
  Party{name = P, role = BUYER} :- lonely(P).
  drop T :- T: Payment{sums = 7}.
}
merge Payment on by within 2 sentences
merge Payment unless lonely by probability { "same by" = 2  lonely = -1 }
test "a payment" { text "Ana pays 2 aspirin." expect Payment{by = Party{name = "Ana"}} }
"""
TEXT = "a@b.c writes (no A1! now). Ana Ruiz paid 2 asprin, 3 aspirin and met Bo. She pays 7 aspirin for A1."
FUNCTIONS = {"twice": lambda number: f"{number}{number}"}
RULES = ruledsl.compile(EVERYTHING, functions=FUNCTIONS)
FILE = RULES.to_bytes()
SECTIONS = rulec.split(FILE, "")
PLAIN = msgspec.msgpack.decode(SECTIONS.program)


def sealed(program, sources=SECTIONS.sources, program_format=rulec.PROGRAM_FORMAT):
    body = struct.pack("<8sIQQ", rulec.MAGIC, program_format, len(sources), len(program)) + sources + program
    return body + hashlib.sha256(body).digest()


def load_and_run(data):
    rules = ruledsl.load(data, functions=FUNCTIONS, limits={"steps": 100_000})
    run_tests(rules)
    return rules.extract(TEXT).to_dict()


def python(script, folder, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, check=True).stdout


@pytest.fixture
def starter(tmp_path):
    return shutil.copytree(files("ruledsl.rulesets") / "starter", tmp_path / "starter")


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes_in_any_folder_and_process(starter, tmp_path):
    (starter / "main.rules").write_text(EVERYTHING + 'facts lives from "first_names.csv"', encoding="utf-8")
    shutil.copytree(starter, tmp_path / "else" / "where")
    script = "import ruledsl, sys; sys.stdout.buffer.write(ruledsl.compile_file({!r}).to_bytes())"
    here = ruledsl.compile_file(starter / "main.rules").to_bytes()
    assert python(script.format("main.rules"), starter, PYTHONHASHSEED="1") == here
    assert python(script.format("else/where/main.rules"), tmp_path, PYTHONHASHSEED="2") == here


def test_it_runs_without_its_sources_the_parser_or_the_compiler(starter, tmp_path):
    ruledsl.compile_file(starter / "hires.rules").save(tmp_path / "hires.rulec")
    shutil.rmtree(starter)
    script = f"""if True:
        import ruledsl, sys
        print(ruledsl.load("hires.rulec").extract({HIRES!r}).facts[0].args)
        print([name for name in sys.modules if name.startswith(("lark", "ruledsl.compiler", "ruledsl.syntax"))])
    """
    assert python(script, tmp_path).decode().splitlines() == ["['Noor Haddad', 'Oskar Lind']", "[]"]


def test_another_program_format_is_compiled_again_from_the_carried_sources(starter):
    rules = ruledsl.compile_file(starter / "hires.rules")
    shutil.rmtree(starter)
    other = sealed(b"a layout from the future", rulec.split(rules.to_bytes(), "").sources, rulec.PROGRAM_FORMAT + 1)
    assert ruledsl.load(other).extract(HIRES).to_dict() == rules.extract(HIRES).to_dict()
    assert ruledsl.load(other).to_bytes() == rules.to_bytes()


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch, failing):
    def fail(*_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "kept.rulec"
    target.write_bytes(b"earlier")
    monkeypatch.setattr(os, failing, fail)
    with pytest.raises(ruledsl.Error, match=r"(?i)kept\.rulec.*no space"):
        RULES.save(target)
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("kept.rulec", b"earlier")]


def test_the_fuzzed_rules_load_and_all_do_something():
    result = load_and_run(sealed(msgspec.msgpack.encode(PLAIN)))
    assert result == RULES.extract(TEXT).to_dict()
    assert {fact["relation"] for fact in result["facts"]} == {"takes", "knows", "said", "total", "lonely"}
    assert {each["type"] for each in result["templates"]} == {"Payment", "Party"}


@pytest.mark.parametrize(
    "rule",
    [
        "n:Number where " + "not " * 99 + "n -> A",
        "n:Number where " + "1 + " * 98 + "n > 0 -> A",
        "".join(f"c{n}:(d{n}:Word " for n in range(99)) + ")+" * 99 + " -> A",
        "@L" + "{contains @L" * 98 + "}" * 98 + " -> A",
    ],
    ids=["not", "sum", "captures", "contains"],
)
def test_the_deepest_rules_that_compile_also_load(rule):
    rules = ruledsl.compile(f'gazetteer @L {{ "a" }} phase p {{ rule r: {rule} }}')
    assert ruledsl.load(rules.to_bytes()).extract("a 1").to_dict() == rules.extract("a 1").to_dict()


def set_node(kind, column, value):
    def forge(automaton):
        node = automaton.kinds.index(kind)
        getattr(automaton, column)[node] = value(node)

    return forge


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (set_node(phases.SPLIT, "arguments", lambda node: node), "without taking a token"),
        (set_node(phases.OPEN, "successors", lambda node: node), "out of order"),
        (set_node(phases.OPEN, "arguments", lambda _: 1), "do not pair up"),
        (set_node(phases.TOKEN, "kinds", lambda _: phases.EDGE), "no test of its kind"),
        (set_node(phases.LOOK, "depths", lambda _: 0), "contexts are out of order"),
        (lambda automaton: automaton.starts.__setitem__(0, phases.ACCEPT), "could match no tokens"),
    ],
)
def test_a_forged_automaton_is_refused(forge, cause):
    rules = ruledsl.compile('phase p { rule r: n:Word+ (followed by "a") -> A on n }')
    forge(rules.program.stages[0].automata[-1])
    with pytest.raises(ruledsl.LoadError, match=f"damaged: in stage 1, .*{cause}"):
        ruledsl.load(rules.to_bytes())


@given(st.integers(0, len(FILE) - 1), st.integers(1, 255))
def test_truncated_and_altered_files_are_refused(offset, flip):
    for data in FILE[:offset], flipped(FILE, offset, flip):
        with pytest.raises(ruledsl.LoadError):
            ruledsl.load(data, functions=FUNCTIONS)


def flipped(data, offset, flip):
    offset %= len(data)
    return bytes(data[:offset]) + bytes([data[offset] ^ flip]) + bytes(data[offset + 1 :])


def places_in(value, path=()):
    """The path to each part of the program. Only the first few of a long list of words are worth changing."""
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    for count, key in enumerate(keys):
        if count < 6 or not isinstance(value[key], str | bytes):
            yield (*path, key)
            yield from places_in(value[key], (*path, key))


def part_at(program, path):
    for key in path:
        program = program[key]
    return program


def kind_of(part):
    is_node = isinstance(part, list) and part and isinstance(part[0], str)
    return "node" if is_node else type(part)


PLACES = list(places_in(PLAIN))
PARTS_BY_KIND = {}
for place in PLACES:
    PARTS_BY_KIND.setdefault(kind_of(part_at(PLAIN, place)), []).append(part_at(PLAIN, place))


def mutated(part, chance):
    """Mostly something of the same type, since decoding refuses the rest before it is checked."""
    options = [deepcopy(chance.choice(PARTS_BY_KIND.get(kind_of(part), [None])))]
    if isinstance(part, bool):
        options = [not part]
    elif isinstance(part, int):
        options += [part + 1, part - 1, 0, chance.randrange(10), 2**31 - 1, chance.choice([2**64 - 1, float("nan")])]
    elif isinstance(part, str):
        options += [chance.choice(["", "(", "\0", "first", "all", "type", "template", "choice", "max", "/"])]
    elif isinstance(part, bytes) and part:
        options = [part[:-1], part[:-4], flipped(part, chance.randrange(len(part)), 1 << chance.randrange(8))]
    elif isinstance(part, list) and kind_of(part) != "node":
        options += [part[:-1], part[1:], part + deepcopy(part[-1:]), part[::-1], []]
    return chance.choice(options)


def mutated_file(chance):
    program = msgspec.msgpack.decode(SECTIONS.program)
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        *path, key = chance.choice(PLACES)
        with suppress(LookupError, TypeError):  # an earlier mutation took the place away
            parent = part_at(program, path)
            parent[key] = mutated(parent[key], chance)
    return sealed(msgspec.msgpack.encode(program))


@settings(max_examples=3 * settings.default.max_examples)
@given(st.randoms(use_true_random=True))
def test_a_mutated_program_runs_or_is_refused(chance):
    with suppress(ruledsl.Error):
        assert load_and_run(mutated_file(chance))["id"] == "doc"


@given(st.integers(0, 10**6), st.integers(1, 255))
def test_flipped_bytes_under_a_good_checksum_run_or_are_refused(offset, flip):
    for data in (
        sealed(flipped(SECTIONS.program, offset, flip)),
        sealed(b"", flipped(SECTIONS.sources, offset, flip), rulec.PROGRAM_FORMAT + 1),
    ):
        with suppress(ruledsl.Error):
            assert load_and_run(data)["id"] == "doc"
