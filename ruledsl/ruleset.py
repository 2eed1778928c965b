"""A compiled ruleset, as a program that embeds it sees it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from ruledsl.collector import collector_paused
from ruledsl.documents import Document, InputAnnotation, as_document, supplied_annotations
from ruledsl.engine.runner import Runner
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.atomic import atomic_output
from ruledsl.limits import Limits
from ruledsl.program import rulec
from ruledsl.program.program import Program
from ruledsl.results import Result
from ruledsl.text.phrases import PhraseTrie

if TYPE_CHECKING:
    from ruledsl.compiler.driver import Compilation
    from ruledsl.diagnostics import Diagnostic
    from ruledsl.explain import Explanation, WhyNot
    from ruledsl.explain.written import Written
    from ruledsl.formats.writers.saving import Writable

Functions: TypeAlias = Mapping[str, Callable[..., object]]

USUAL_DEPTH = 20
USUAL_MISSES = 5


class Ruleset:
    """Made by `compile`, `compile_file` or `load`. Threads may share one, and it can be pickled."""

    def __init__(
        self,
        program: Program,
        trie: PhraseTrie,
        sources: rulec.Sources | bytes,
        functions: Functions,
        limits: Limits,
        warnings: list[Diagnostic],
    ) -> None:
        for name in functions:
            if name not in program.functions:
                raise UsageError(f"the rules declare no `function {name}(...)`, so they would never call the one given")
        self.program = program
        self.trie = trie
        self.limits = limits
        self.warnings = warnings
        self.functions = dict(functions)
        self.compilation: Compilation | None = None  # kept by an editing session, for the tools that would redo it
        self._sources = sources
        self._takes_input = any(each.is_input for each in program.types)
        self._idle_runners: list[Runner] = []

    def extract(
        self,
        text: str,
        *,
        id: str | int = "doc",
        metadata: Mapping[str, object] | None = None,
        annotations: Iterable[InputAnnotation] = (),
    ) -> Result:
        """Run the rules over one text. `metadata` is `document.NAME`; `annotations` are the `input` types."""
        return self.process(Document(id, text, metadata or {}, annotations))

    def extract_many(
        self,
        texts: Iterable[str | Mapping[str, Any] | Document],
        *,
        jobs: int = 1,
        on_error: Callable[[DocumentError], object] | None = None,
    ) -> Iterator[Result]:
        """Results in order, as they are ready. An item is a text, a `Document`, or a mapping like a line of JSONL.

        A document that fails raises `DocumentError`, unless `on_error` takes it instead.
        """
        from ruledsl.parallel import process_all

        if isinstance(texts, str):
            raise UsageError("`extract_many` takes several texts; for one, call `extract`")
        documents = (as_document(item, str(number), f"item {number}") for number, item in enumerate(texts, 1))
        for outcome in process_all(self.process, documents, jobs):
            if not isinstance(outcome, DocumentError):
                yield outcome
            elif on_error is None:
                raise outcome
            else:
                on_error(outcome)

    def explain(
        self,
        text: str,
        why: str | Iterable[str] = (),
        *,
        at: str | None = None,
        depth: int = USUAL_DEPTH,
        id: str | int = "doc",
        metadata: Mapping[str, object] | None = None,
        annotations: Iterable[InputAnnotation] = (),
    ) -> Explanation:
        """Trace the results back to rules and entries: all, or those that `why` names, or those where `at` occurs."""
        from ruledsl.explain.why import explain

        subjects = [why] if isinstance(why, str) else list(why)
        return explain(self, self._written, Document(id, text, metadata or {}, annotations), subjects, at, depth)

    def why_not(
        self,
        text: str,
        name: str,
        *,
        at: str | None = None,
        to: str | None = None,
        misses: int = USUAL_MISSES,
        id: str | int = "doc",
        metadata: Mapping[str, object] | None = None,
        annotations: Iterable[InputAnnotation] = (),
    ) -> list[WhyNot]:
        """The nearest misses of each rule, clause, merge or `coref` that goes by `name` or makes it."""
        from ruledsl.explain.why_not import find_targets, why_not

        document = Document(id, text, metadata or {}, list(annotations))
        return why_not(self, self._written, document, find_targets(name, self.program, self._written), at, misses, to)

    @cached_property
    def _written(self) -> Written:
        from ruledsl.explain.written import Written

        return Written(self)

    def process(self, document: Document) -> Result:
        with self.running(document) as (runner, arguments):
            result = runner.extract(document.id, *arguments)
        result.text = document.text
        if document.annotations and document.has_pages():
            result.layout = document.annotations
        return result

    @contextmanager
    def running(self, document: Document) -> Iterator[tuple[Runner, tuple[str, Mapping[str, object], list[Any]]]]:
        """Lend a runner that no other thread has, with the document as its arguments."""
        try:
            runner = self._idle_runners.pop()
        except IndexError:
            with collector_paused():
                runner = Runner(self.program, self.trie, self.limits, self.functions)
        try:
            if not isinstance(document.text, str):
                raise DocumentError(f"the text must be a str, not {type(document.text).__name__}")
            given = supplied_annotations(document) if self._takes_input else []
            yield runner, (document.text, {**document.metadata, "id": document.id}, given)
        except DocumentError as error:
            raise type(error)(f"{document.label()}: {error}") from error.__cause__
        # One that failed or was interrupted may be half-way through a change, and is not used again.
        if not runner.is_overgrown():
            self._idle_runners.append(runner)

    def take_over(self, earlier: Ruleset) -> None:
        """Keep what the engine has learnt for those phases of the rules before an edit that are still the same."""
        with suppress(IndexError):
            runner = earlier._idle_runners.pop()
            self._idle_runners.append(Runner(self.program, self.trie, self.limits, self.functions, runner))

    def write(
        self,
        results: Writable | Iterable[Writable],
        output: str | os.PathLike[str] | IO[Any],
        *,
        format: str | None = None,
        table: str | None = None,
        keep: str | Iterable[str] = (),
    ) -> None:
        """Write its results as `ruledsl run` does, to a path or an open file. An item may be `(result, metadata)`."""
        from ruledsl.formats.writers.saving import save_results

        save_results(self.program, results, output, format, table, keep)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.rulec` file, completely or not at all."""
        with atomic_output(Path(path)) as stream:
            stream.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        sources = self._sources
        return rulec.write(self.program, sources if isinstance(sources, bytes) else rulec.pack_sources(sources))

    def sources(self) -> rulec.Sources:
        """The files from which it was compiled."""
        sources = self._sources
        if isinstance(sources, bytes):
            return rulec.unpack_sources(sources, "the compiled ruleset", self.limits.source_bytes)
        return sources

    def __reduce__(self) -> tuple[Callable[..., Ruleset], tuple[object, ...]]:
        return _unpickle, (self.to_bytes(), self.functions, self.limits)

    def __repr__(self) -> str:
        return f"<Ruleset of {len(self.program.stages)} stages>"


def runnable(rules: Ruleset) -> Ruleset:
    if rules.program.functions:
        names = ", ".join(rules.program.functions)
        raise UsageError(f"these rules declare functions ({names}), which only a program that embeds them can supply")
    return rules


def _unpickle(data: bytes, functions: Functions, limits: Limits) -> Ruleset:
    from ruledsl.loading import load

    return load(data, functions=functions, limits=limits)
