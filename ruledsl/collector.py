"""Pauses Python's cycle collector for work whose objects nearly all live to its end."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Its passes over a growing program or document would cost more than linear time.

    Of several threads, only one that found it on touches it, so it ends as it began.
    """
    was_collecting = gc.isenabled()
    if was_collecting:
        gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
