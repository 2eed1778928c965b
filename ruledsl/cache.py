"""Keeps compiled rules in the user's cache folder, so that unchanged rules are not compiled again.

An entry serves only if every file that the compiler read is the same, byte for byte. Any trouble with the cache only
means compiling.
"""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ruledsl.errors import Error
from ruledsl.formats.atomic import atomic_output
from ruledsl.limits import Limits
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import SHIPPED, shipped_file
from ruledsl.version import __version__

if TYPE_CHECKING:
    from ruledsl.diagnostics import Diagnostic

_SUFFIX = ".compiled"
_MOST_BYTES = 1_000_000_000
_MOST_SECONDS = 30 * 24 * 3600  # since its last use
_COMPILER_PARTS = ("compiler", "compiler/lint", "formats", "functions", "program", "syntax", "text")


class _Entry(msgspec.Struct):
    compiler: bytes
    digests: dict[str, bytes]
    warnings: msgspec.Raw
    rulec: memoryview


class Cached:
    """The entry for one main file, under some limits. `folder` is None for a shipped ruleset."""

    def __init__(self, main: str, folder: Path | None, limits: Limits) -> None:
        self._folder, self._limits = folder, limits
        key = repr((main, folder and os.path.abspath(folder), limits, __file__)).encode(errors="replace")
        root = _cache_folder()
        self._file = root and root / (hashlib.sha256(key).hexdigest()[:32] + _SUFFIX)

    def fetch(self, open_rulec: Callable[[memoryview], Ruleset]) -> Ruleset | None:
        if self._file is None:
            return None
        with suppress(OSError, ValueError, KeyError, Error):
            entry = msgspec.msgpack.decode(self._file.read_bytes(), type=_Entry)
            if entry.compiler == _compiler_stamp() and all(map(self._is_unchanged, entry.digests.items())):
                rules = open_rulec(entry.rulec)
                rules.warnings = self._warnings(entry.warnings) if msgspec.msgpack.decode(entry.warnings) else []
                with suppress(OSError):
                    os.utime(self._file)
                return rules
        return None

    def store(self, rules: Ruleset) -> None:
        if self._file is None:
            return
        digests = {name: hashlib.sha256(data).digest() for name, data in rules.sources().files.items()}
        warnings = msgspec.Raw(msgspec.msgpack.encode(rules.warnings, enc_hook=lambda source: source.name))
        entry = _Entry(_compiler_stamp(), digests, warnings, memoryview(rules.to_bytes()))
        with suppress(OSError, Error):
            self._file.parent.mkdir(0o700, parents=True, exist_ok=True)  # the lists in it may be confidential
            with atomic_output(self._file) as stream:
                os.chmod(stream.name, 0o600)
                stream.write(msgspec.msgpack.encode(entry))
            _trim(self._file.parent)

    def _is_unchanged(self, named: tuple[str, bytes]) -> bool:
        name, digest = named
        is_shipped = name.startswith(SHIPPED) or self._folder is None
        file = shipped_file(name.removeprefix(SHIPPED)) if is_shipped else os.path.normpath(f"{self._folder}/{name}")
        if not os.path.isfile(file):  # a pipe would never end
            return False
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest() == digest

    def _warnings(self, packed: msgspec.Raw) -> list[Diagnostic]:
        from ruledsl.compiler.sources import SourceStore
        from ruledsl.diagnostics import Diagnostic

        store = SourceStore(self._folder, {}, self._limits.source_bytes)

        def source(kind: type, name: Any) -> object:
            return store.source(name)

        return msgspec.msgpack.decode(packed, type=list[Diagnostic], dec_hook=source)


def _cache_folder() -> Path | None:
    chosen = os.environ.get("RULEDSL_CACHE")
    if chosen is not None:
        return None if chosen.lower() in ("", "off") else Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("ruledsl", appauthor=False)


def _compiler_stamp() -> bytes:
    """Two installs of one release, as from two commits, may compile differently."""
    files = (each for part in _COMPILER_PARTS for each in os.scandir(Path(__file__).parent / part) if each.is_file())
    return hashlib.sha256(repr((__version__, sorted(each.stat().st_mtime_ns for each in files))).encode()).digest()


def _trim(folder: Path) -> None:
    """The entry that was used last always stays."""
    entries = sorted(((file.stat(), file) for file in folder.glob(f"*{_SUFFIX}")), key=lambda each: -each[0].st_mtime)
    size = 0
    for about, file in entries[1:]:
        size += about.st_size
        if size > _MOST_BYTES or about.st_mtime < time.time() - _MOST_SECONDS:
            file.unlink(missing_ok=True)
