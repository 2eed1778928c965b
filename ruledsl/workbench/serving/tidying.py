"""Moves the cycle collector's full passes, which take as long as compiling an edit, to the pauses in typing."""

from __future__ import annotations

import gc
import threading

from ruledsl.session import Build

_PAUSE_SECONDS = 1.0
_PASSES_BEFORE_A_FULL_ONE = 60  # for typing that never pauses; Python's own is 10


class Tidying:
    """It changes the collector for the whole process."""

    def __init__(self) -> None:
        self._latest: Build | None = None
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def after(self, build: Build) -> None:
        with self._lock:
            if build.ruleset is None or build is self._latest:
                return
            if self._latest is None:  # later builds share most of the first, so no pass need look at it again
                gc.freeze()
                gc.set_threshold(*gc.get_threshold()[:2], _PASSES_BEFORE_A_FULL_ONE)
            if self._timer:
                self._timer.cancel()
            self._latest, self._timer = build, threading.Timer(_PAUSE_SECONDS, gc.collect)
            self._timer.daemon = True
            self._timer.start()
