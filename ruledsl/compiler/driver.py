"""Runs the compiler's passes in order."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from ruledsl.collector import collector_paused
from ruledsl.compiler.context import Context, TooLargeError
from ruledsl.compiler.coref import compile_coref
from ruledsl.compiler.features import ANY_FEATURE
from ruledsl.compiler.forms import compile_form
from ruledsl.compiler.layout import compile_layout
from ruledsl.compiler.lint.checks import lint
from ruledsl.compiler.merges import compile_merge
from ruledsl.compiler.modules import Modules, is_prelude
from ruledsl.compiler.patterns import PatternCompiler
from ruledsl.compiler.phases import compile_phase
from ruledsl.compiler.reuse import reusing
from ruledsl.compiler.sieves import check_unlisted_sieves
from ruledsl.compiler.sources import SourceStore, UnreadableError
from ruledsl.compiler.strata import compile_infer
from ruledsl.compiler.test_blocks import compile_test
from ruledsl.diagnostics import Diagnostic, Location, Report, Source
from ruledsl.errors import CompileError
from ruledsl.limits import Limits
from ruledsl.program.phases import AddEntry, Phase
from ruledsl.program.program import Gazetteer, Program, Stage
from ruledsl.syntax import tree
from ruledsl.text.folding import fold
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.sentences import LIST_NAMES

_FRAMES = 6_000  # enough for patterns nested several times as deep as the default limit
_stack_lock = threading.RLock()


class Compilation:
    """As much as the passes made before any errors stopped them. There is a program only if there were none."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.own_files: set[str] = set()
        self.statements: list[tree.Statement] = []
        self.context: Context | None = None
        self.stages: list[Stage] = []
        self.stage_statements: list[tree.Statement] = []  # what each stage was written as
        self.program: Program | None = None
        self.trie = PhraseTrie()


def attempt_ruleset(store: SourceStore, main: str, limits: Limits, stages_only: bool = False) -> Compilation:
    report, compilation = Report(), Compilation()
    start = Location(Source(main, store.path_of(main), ""), 0, 0)
    try:
        with deep_stack(), collector_paused():
            source = store.source(main)
            _compile_stages(store, source, limits, report, compilation)
            if compilation.context and not stages_only:
                _finish(source, compilation.context, compilation)
    except UnreadableError as error:
        report.error("unreadable-file", f"cannot read {start.source.path}: {error}", start, "rules are a text file")
    except RecursionError:
        report.error("limit", "these rules are nested too deeply to compile", start, "split the deepest pattern up")
    except CompileError as error:  # too many errors to go on
        compilation.diagnostics = list(error.diagnostics)
    compilation.diagnostics = compilation.diagnostics or report.diagnostics()
    return compilation


@contextmanager
def deep_stack() -> Iterator[None]:
    with _stack_lock:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


def _compile_stages(store: SourceStore, main: Source, limits: Limits, report: Report, made: Compilation) -> None:
    modules = Modules(store, report)
    statements = made.statements = modules.statements(main)
    made.own_files = modules.own_files
    if not modules.is_complete:  # names would be missing, and each use of them another error
        return
    if all(is_prelude(statement.at.source) for statement in statements):
        help = "write a `phase` with a `rule` in it; `ruledsl init` makes a small project to start from"
        report.error("empty-ruleset", "there are no rules: the file is empty", Location(main, 0, 0), help)
    context = made.context = Context(statements, store, report, limits)
    for statement in statements:
        for written, stage in _stages_of(statement, context):
            made.stages.append(stage)
            made.stage_statements.append(written)


def _finish(main: Source, context: Context, made: Compilation) -> None:
    statements, stages, own_files, report = made.statements, made.stages, made.own_files, context.report
    check_unlisted_sieves(statements, main, own_files, context)
    for define in context.symbols.all_of(tree.Define):
        if define.at not in context.symbols.used:
            with suppress(TooLargeError):
                PatternCompiler(context, define.at, any_stage=True).check_define(define)
    own_tests = [each for each in statements if isinstance(each, tree.Test) and each.at.source.name in own_files]
    tests = [case for test in own_tests for case in compile_test(test, context)]
    form = compile_form(statements, context)
    _check_features(context)
    if report.error_count:
        return
    gazetteers, entries, trie = context.gazetteers.build()
    program = Program(
        types=context.types.build(),
        gazetteers=_with_uses(gazetteers, stages, context),
        entries=entries,
        sentence_words=_sentence_words(context),
        relations=context.relations.relations,
        templates=context.templates.templates,
        functions={each.name.text: len(each.parameters) for each in context.symbols.all_of(tree.Function)},
        stages=stages,
        tests=tests,
        form=form,
    )
    lint(program, trie, context, own_files)
    made.program, made.trie = program, trie
    if context.store.memo:
        context.store.memo.note_program()


def _stages_of(statement: tree.Statement, context: Context) -> list[tuple[tree.Statement, Stage]]:
    """Each with the statement that it was written as."""
    if isinstance(statement, tree.Coref):
        return compile_coref(statement, context)
    stage = _compile_stage(statement, context)
    return [(statement, stage)] if stage else []


def _compile_stage(statement: tree.Statement, context: Context) -> Stage | None:
    match statement:
        case tree.Phase() if not is_prelude(statement.at.source) and not isinstance(statement, tree.Sieve):
            phase = compile_phase(statement, context)
            context.types.finish_stage(statement)
            return phase
        case tree.Infer():
            return reusing(compile_infer, statement, context)
        case tree.Layout():
            return compile_layout(statement, context)
        case tree.Merge():
            return compile_merge(statement, context)
    return None


def _check_features(context: Context) -> None:
    for name in context.types.inputs:
        context.features.note_set(name, [ANY_FEATURE])
    for entries in context.gazetteers.lists.values():
        for listing in entries.listings:
            context.features.note_set(entries.name, listing.feature_names())
    if not context.report.error_count:
        context.features.check(context.report)


def _with_uses(gazetteers: list[Gazetteer], stages: list[Stage], context: Context) -> list[Gazetteer]:
    rules = [rule for stage in stages if isinstance(stage, Phase) for rule in stage.rules]
    grown = {action.list_id for rule in rules for action in rule.actions if isinstance(action, AddEntry)}
    return [
        replace(each, has_own_tags=context.features.has_own_tags(each.name), may_grow=list_id in grown)
        for list_id, each in enumerate(gazetteers)
    ]


def _sentence_words(context: Context) -> dict[str, list[str]]:
    lists = {name: context.gazetteers.from_prelude(name).entries() for name in LIST_NAMES}
    return {name: [fold(text).strip().removesuffix(".") for text, _ in entries] for name, entries in lists.items()}
