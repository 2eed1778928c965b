"""The ways to get a `Ruleset`. The compiler is imported only by those that need it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ruledsl.collector import collector_paused
from ruledsl.errors import CompileError, LoadError, cause_of
from ruledsl.limits import Limits, as_limits
from ruledsl.program import rulec
from ruledsl.program.validate import validated_trie
from ruledsl.ruleset import Functions, Ruleset
from ruledsl.shipped import SHIPPED, precompiled_file, shipped_by_name, shipped_file, shipped_names
from ruledsl.version import __version__

if TYPE_CHECKING:
    from ruledsl.compiler.driver import Compilation
    from ruledsl.compiler.memo import Memo
    from ruledsl.compiler.sources import SourceStore

LimitSettings = Limits | Mapping[str, object] | None


def compile(
    source: str,
    *,
    name: str = "<rules>",
    folder: str | os.PathLike[str] = ".",
    functions: Functions | None = None,
    limits: LimitSettings = None,
) -> Ruleset:
    """Compile rules given as text. Messages call them `name`, and the files that they name lie in `folder`."""
    from ruledsl.compiler.sources import as_file

    return compile_sources(name, Path(folder), {name: as_file(source)}, functions, as_limits(limits))


def compile_file(
    path: str | os.PathLike[str], *, functions: Functions | None = None, limits: LimitSettings = None
) -> Ruleset:
    """Compile a `.rules` file, with the files and lists that it uses."""
    file = Path(path)
    return compile_sources(file.name, file.parent, {file.name: _read(file)}, functions, as_limits(limits))


def load(
    source: str | os.PathLike[str] | bytes, *, functions: Functions | None = None, limits: LimitSettings = None
) -> Ruleset:
    """Open a `.rulec` file or its bytes, a shipped ruleset by its name, or a `.rules` file.

    Rules are compiled only if they have changed since they were last loaded.
    """
    settings = as_limits(limits)
    if isinstance(source, bytes):
        return _open(source, "the compiled ruleset", functions, settings)
    file = Path(source)
    if shipped := shipped_by_name(source):
        built = precompiled_file(shipped)
        if built.is_file():
            return _open(built.read_bytes(), str(source), functions, settings)
        return _compiled_once(SHIPPED + shipped, None, functions, settings)
    if file.suffix.lower() == ".rules":
        return _compiled_once(file.name, file.parent, functions, settings)
    if not os.path.exists(file) and (not file.suffix or file.stem == "std"):
        raise LoadError(f"there is no file or shipped ruleset `{source}`. Shipped: {', '.join(shipped_names())}")
    return _open(_read(file), str(file), functions, settings)


def _compiled_once(main: str, folder: Path | None, functions: Functions | None, limits: Limits) -> Ruleset:
    from ruledsl.cache import Cached

    cached = Cached(main, folder, limits)
    if rules := cached.fetch(lambda data: _open(data, main, functions, limits)):
        return rules
    rules = compile_sources(main, folder, {main: _read(folder / main)} if folder else {}, functions, limits)
    # A pipe has no second reading with which to compare.
    if folder is None or os.path.isfile(folder / main):
        cached.store(rules)
    return rules


def is_up_to_date(compiled: Path, rules: Path, limits: Limits) -> bool:
    """Whether compiling `rules` now would give the file `compiled` again."""
    try:
        sections = rulec.split(compiled.read_bytes(), str(compiled))
        sources = rulec.unpack_sources(sections.sources, str(compiled), limits.source_bytes)
        return (sources.main, sources.release) == (rules.name, __version__) and all(
            (shipped_file(name.removeprefix(SHIPPED)) if name.startswith(SHIPPED) else rules.parent / name).read_bytes()
            == data
            for name, data in sources.files.items()
        )
    except (OSError, ValueError, LoadError):
        return False


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise LoadError(f"cannot read {file}: {cause_of(error)}") from None


def compile_sources(
    main: str,
    folder: Path | None,
    files: dict[str, bytes],
    functions: Functions | None,
    limits: Limits,
    memo: Memo | None = None,
) -> Ruleset:
    from ruledsl.compiler.driver import attempt_ruleset
    from ruledsl.compiler.sources import SourceStore

    store = SourceStore(folder, files, limits.source_bytes, memo)
    return as_ruleset(attempt_ruleset(store, main, limits), main, store, functions, limits)


def as_ruleset(
    compilation: Compilation, main: str, store: SourceStore, functions: Functions | None, limits: Limits
) -> Ruleset:
    if compilation.program is None:
        raise CompileError(compilation.diagnostics)
    usual = Limits()
    raised = {name: value for name, value in msgspec.structs.asdict(limits).items() if value != getattr(usual, name)}
    sources = rulec.Sources(main, store.files_read, raised, __version__)
    rules = Ruleset(compilation.program, compilation.trie, sources, functions or {}, limits, compilation.diagnostics)
    rules.compilation = compilation if store.memo else None
    return rules


def _open(data: bytes | memoryview, name: str, functions: Functions | None, limits: Limits) -> Ruleset:
    sections = rulec.split(data, name)
    if sections.program_format == rulec.PROGRAM_FORMAT:
        with collector_paused():
            program = rulec.decode_program(sections.program, name)
            trie = validated_trie(program, name, limits)
        return Ruleset(program, trie, sections.sources, functions or {}, limits, [])
    sources = rulec.unpack_sources(sections.sources, name, limits.source_bytes)
    try:
        recompiled = compile_sources(sources.main, None, sources.files, None, sources.own_limits())
    except CompileError as error:
        raise LoadError(
            f"{name} is from ruledsl {sources.release}, and this one cannot compile its rules:\n{error}"
        ) from error
    return Ruleset(recompiled.program, recompiled.trie, sections.sources, functions or {}, limits, [])
