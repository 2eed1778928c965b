"""Writes a file completely or not at all."""

import glob
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from ruledsl.errors import UsageError, cause_of

_NAME_KEPT = 50  # characters, so that a draft's name is never too long


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """What is written replaces the file when the block ends, unless it ends with an exception."""
    is_device = os.path.exists(path) and not os.path.isfile(path)  # a device or a pipe cannot be replaced
    with write_errors(path), nullcontext(path) if is_device else atomic_path(path) as draft, draft.open("wb") as stream:
        yield stream


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """The same, for a library that opens the file itself. The file is there, and empty."""
    target = Path(os.path.realpath(path))
    draft = draft_beside(target)
    with write_errors(path):
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode | stat.S_IWUSR)
                yield draft
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:_NAME_KEPT]}.{os.urandom(6).hex()}.tmp")


def drafts_beside(target: Path) -> Iterator[Path]:
    """Those that are being written, or that a killed process left."""
    return target.parent.glob(f".{glob.escape(target.name[:_NAME_KEPT])}.{'[0-9a-f]' * 12}.tmp")


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {path}: {cause_of(error)}") from None
