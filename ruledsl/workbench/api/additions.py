"""Turns selected text into a test or a list entry, and runs the tests. Each addition comes back as an unsaved edit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import msgspec

from ruledsl.editing.additions import Addition, appended, entry_additions
from ruledsl.errors import UsageError
from ruledsl.learn.escaping import string
from ruledsl.session import Build
from ruledsl.syntax import tree
from ruledsl.testing import run_tests
from ruledsl.text.folding import collapse
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize
from ruledsl.workbench.api import WithDrafts, endpoint
from ruledsl.workbench.bench import Bench
from ruledsl.workbench.teaching.sampling import Sample, sample_of


class Edit(msgspec.Struct):
    file: str
    text: str
    line: int


def first_sound(
    bench: Bench, drafts: dict[str, str], ways: Iterable[Addition], works: Callable[[Build], bool] = lambda build: True
) -> Edit:
    """The first way after which the rules still compile."""
    cause = "it would have no effect"
    for way in ways:
        build = bench.build(drafts | {way.file: way.text})
        if build.ruleset and works(build):
            return Edit(*way)
        cause = next((each.message for each in build.diagnostics if each.severity == "error"), cause)
    raise UsageError(f"cannot add that: {cause}")


def sound_build(bench: Bench, drafts: dict[str, str]) -> Build:
    bench.ruleset(drafts)
    return bench.build(drafts)


class AskSample(WithDrafts):
    index: int
    start: int
    end: int


@endpoint("sample")
def sample(bench: Bench, ask: AskSample) -> Sample:
    return sample_of(bench.ruleset(ask.drafts), bench.document_to_show(ask.index), ask.start, ask.end)


class AskTest(WithDrafts):
    name: str
    text: str
    steps: list[str]  # `given` and `expect` lines


@endpoint("add-test")
def add_test(bench: Bench, ask: AskTest) -> Edit:
    main = sound_build(bench, ask.drafts).sources[bench.session.main]
    lines = "\n".join(map(string, ask.text.replace("\r\n", "\n").split("\n")))
    block = "\n".join([f"test {string(ask.name)} {{", f"text {lines}", *ask.steps, "}"])
    return first_sound(bench, ask.drafts, [appended(main, block)])


class Listed(msgspec.Struct):
    name: str
    is_own: bool


@endpoint("lists")
def lists(bench: Bench, ask: WithDrafts) -> list[Listed]:
    """Those that can be added to, the project's own first."""
    build = sound_build(bench, ask.drafts)
    found = [Listed(name, each.at.source.name in build.own_files) for name, each in _open_lists(build).items()]
    return sorted(found, key=lambda each: (not each.is_own, each.name))


class AskEntry(WithDrafts):
    list: str  # made if there is none
    entry: str


@endpoint("add-entry")
def add_entry(bench: Bench, ask: AskEntry) -> Edit:
    build, name, entry = sound_build(bench, ask.drafts), "@" + ask.list.strip().removeprefix("@"), collapse(ask.entry)
    if not re.fullmatch(r"@[^\W\d]\w*", name):
        raise UsageError("a list's name is one word, such as `@Drug`")
    if not tokenize(entry, Lexicon()).count:
        raise UsageError("the entry is empty")
    if entry in _entries(build, name):
        raise UsageError(f"`{name}` already has {string(entry)}")
    ways = entry_additions(build, bench.session.main, _open_lists(build).get(name, name), entry)
    wanted = {*_entries(build, name), entry}
    return first_sound(bench, ask.drafts, ways, lambda after: _entries(after, name) == wanted)


def _open_lists(build: Build) -> dict[str, tree.Gazetteer]:
    assert build.context is not None
    symbols = build.context.symbols
    declared = symbols.all_of(tree.Gazetteer)
    return {it.name.text: it for it in declared if it.at.source.name in build.own_files or it.at not in symbols.private}


def _entries(build: Build, name: str) -> set[str]:
    assert build.context is not None
    declared = _open_lists(build).get(name)
    listings = build.context.gazetteers.lists[declared.at].listings if declared else []
    return {text for each in listings for text in each.texts}


class Failed(msgspec.Struct):
    expectation: str
    line: int
    actual: list[str]


class Tested(msgspec.Struct):
    name: str
    file: str
    line: int
    text: str
    failures: list[Failed]
    error: str | None


@endpoint("tests", takes_turns=True)
def tests(bench: Bench, ask: WithDrafts) -> list[Tested]:
    return [
        Tested(
            case.name,
            case.place.file,
            case.place.line,
            case.text,
            [Failed(expectation.written, expectation.place.line, actual) for expectation, actual in failures],
            error,
        )
        for case, failures, error in run_tests(bench.ruleset(ask.drafts))
    ]
