"""Finds the files that a command's INPUT names, and gives each an id."""

from __future__ import annotations

import glob
import io
import os
import re
import stat
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruledsl.errors import UsageError
from ruledsl.formats.earlier_results import is_earlier_output, is_folder_of_results

STANDARD_INPUT = "-"
_OWN_SUFFIXES = (".rules", ".rulec", ".muc", ".ann")
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_LITTER = ("thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata", "ruledsl.toml")
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_NAME = re.compile(r"[^\0]+")
_HASH_BUCKETS = 256


class InputFile(NamedTuple):
    path: str
    id: str
    is_named: bool = True  # rather than found in a folder or by a glob

    @property
    def place(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else _printable(self.path)


class _Listing(NamedTuple):
    """What one argument gives."""

    folder: str
    names: str  # joined by NUL, since an object for each of a million files would outweigh the rest of the run
    is_named: bool

    def each_name(self) -> Iterator[str]:
        return map(re.Match.group, _NAME.finditer(self.names))


class Inputs:
    """The files as they were when they were listed, always in the same order."""

    def __init__(self, listings: list[_Listing]) -> None:
        self._listings = listings
        self._shared_ids = _repeated_hashes(file.id for file in self.with_short_ids())

    def __iter__(self) -> Iterator[InputFile]:
        seen: set[str] = set()
        for file in self.with_short_ids():
            if hash(file.id) not in self._shared_ids:
                yield file
            elif file.path not in seen:
                seen.add(file.path)
                yield file._replace(id=_printable(file.path))

    def without(self, path: str | os.PathLike[str]) -> Inputs:
        """Leaves out that file where a folder or a glob gave it, but not where it was named."""
        base = os.path.basename(path)

        def others(listing: _Listing) -> _Listing:
            def is_other(name: str) -> bool:
                return not name.endswith(base) or os.path.realpath(listing.folder + name) != os.path.realpath(path)

            return listing._replace(names=_joined(filter(is_other, listing.each_name())))

        listings = [each if each.is_named or base not in each.names else others(each) for each in self._listings]
        return self if listings == self._listings else Inputs(listings)

    def total_bytes(self) -> int | None:
        """As stored, so still gzipped. None if one of them is a pipe."""
        total = 0
        for file in self:
            try:
                status = os.stat(0 if file.path == STANDARD_INPUT else file.path)
            except OSError:
                continue  # reading it reports why
            if not stat.S_ISREG(status.st_mode):
                return None
            total += status.st_size
        return total

    def with_short_ids(self) -> Iterator[InputFile]:
        """Every file under its name without the extension, even where two then share an id."""
        for listing in self._listings:
            for name in listing.each_name():
                if listing.is_named:
                    yield InputFile(name, "stdin" if name == STANDARD_INPUT else _stem(os.path.basename(name)))
                else:
                    yield InputFile(listing.folder + name, _stem(name), False)


def find_inputs(
    arguments: Sequence[str], output: str | os.PathLike[str] | None = None, keep: tuple[str, ...] = ()
) -> Inputs:
    """A folder gives its files by name, at any depth, but not hidden ones or rules.

    `output` is the run's own, and `keep` has extensions to list that a folder's documents never have.
    """
    unwanted = tuple(suffix for suffix in _OWN_SUFFIXES if suffix not in keep)
    listings = [_listing(argument, unwanted) for argument in arguments]
    if not any(listing.names and (not listing.is_named or names_input(listing.names)) for listing in listings):
        if any(map(os.path.isdir, arguments)):
            raise UsageError(f"there are no documents in {', '.join(arguments)}")
        raise UsageError(f"cannot read {', '.join(arguments)}: no such file or folder")
    if output and os.path.isfile(output):
        listings = [_without_output(listing, os.fspath(output)) for listing in listings]
    return Inputs(listings)


def _without_output(listing: _Listing, output: str) -> _Listing:
    """A folder may hold the last run's output, but anything else by that name is a document."""
    written = os.stat(output)

    def is_kept(name: str) -> bool:
        try:
            if not os.path.samestat(written, os.stat(0 if name == STANDARD_INPUT else listing.folder + name)):
                return True
        except OSError:
            return True
        if listing.is_named or not is_earlier_output(output):
            raise UsageError(f"{output} is read by this run, and writing to it would destroy it: choose another output")
        return False

    return listing._replace(names=_joined(filter(is_kept, listing.each_name())))


def names_input(argument: str) -> bool:
    """Whether it is standard input, exists, or is a glob that matches something."""
    return argument == STANDARD_INPUT or os.path.exists(argument) or any(_matches(*_split_glob(argument)))


def _listing(argument: str, unwanted: tuple[str, ...]) -> _Listing:
    if argument != STANDARD_INPUT and os.path.isdir(argument):
        folder = os.path.join(argument, "")
        return _Listing(folder, _joined(_files_under(folder, "", unwanted)), False)
    if not os.path.lexists(argument):
        folder, pattern = _split_glob(argument)
        if names := _joined(_files_matching(folder, pattern, unwanted)):
            return _Listing(folder, names, False)
    return _Listing("", argument, True)


def _joined(names: Iterable[str]) -> str:
    joined = io.StringIO()
    joined.writelines(name + "\0" for name in names)
    return joined.getvalue()


def _split_glob(argument: str) -> tuple[str, str]:
    """The longest folder that exists as it is written, and the pattern below it."""
    argument = os.path.expanduser(argument)
    folder = os.path.dirname(argument)
    while folder != os.path.dirname(folder) and not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return os.path.join(folder, ""), argument[len(folder) :].lstrip("/" + os.sep)


def _matches(folder: str, pattern: str) -> Iterable[str]:
    return glob.iglob(pattern, root_dir=folder or None, recursive=True) if _WILDCARD.search(pattern) else ()


def _files_matching(folder: str, pattern: str, unwanted: tuple[str, ...]) -> Iterator[str]:
    # `**` reaches the files of a folder by itself.
    opens_folders = "**" not in pattern or pattern.endswith("/")
    for name in sorted(_matches(folder, pattern)):
        if os.path.isdir(folder + name):
            if opens_folders:
                yield from _files_under(folder, os.path.join(name, ""), unwanted)
        elif _is_document(os.path.basename(name), unwanted) or not pattern.endswith("*"):
            yield name


def _files_under(root: str, folder: str, unwanted: tuple[str, ...]) -> Iterator[str]:
    """Relative to `root`. Links to folders are not followed, since they may form a loop."""
    names, folders = [], []
    try:
        with os.scandir(root + folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.name)
                elif _is_document(entry.name, unwanted) and (entry.is_file() or not os.path.exists(entry)):
                    names.append(entry.name)
    except OSError:
        yield folder or os.curdir  # reading it reports why
    names.sort(reverse=True)
    while names:
        yield folder + names.pop()
    for name in sorted(folders):
        if not name.startswith(".") and name != "__MACOSX" and not is_folder_of_results(root + folder + name):
            yield from _files_under(root, folder + name + os.sep, unwanted)


def _is_document(name: str, unwanted: tuple[str, ...]) -> bool:
    """Not hidden, rules, or what Office, Windows and Spark leave in a folder."""
    name = name.lower()
    is_litter = name.startswith((".", "~$")) or name in _LITTER or name in _BRAT_SETTINGS
    return not is_litter and not name.endswith(unwanted)


def _repeated_hashes(ids: Iterable[str]) -> set[int]:
    """Takes eight bytes an id."""
    buckets = [array("q") for _ in range(_HASH_BUCKETS)]
    for code in map(hash, ids):
        buckets[code % _HASH_BUCKETS].append(code)
    return {code for bucket in buckets if len(bucket) > 1 for code, count in Counter(bucket).items() if count > 1}


def _stem(path: str) -> str:
    unzipped = path[:-3] if path.lower().endswith(".gz") else path
    return _printable(os.path.splitext(unzipped)[0].replace(os.sep, "/"))


def _printable(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="replace")
