"""A process that runs one generator for the server, and both ends of the pipes between them.

It is a new interpreter, since a fork of a server with threads would inherit locks that nobody will release. It reads
its input all the time and ends when that is closed, which the system does however the server ends.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from typing import Any

from ruledsl.errors import UsageError
from ruledsl.workbench.errors import message_of

_NICENESS = 10
_BATCH = 16

_received: SimpleQueue[Any] = SimpleQueue()
_send: Callable[[str, object], None]


class ChildDiedError(UsageError):
    """It ended without saying why."""


class Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],  # -P: no module of the project's
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        if sys.platform != "win32":
            with suppress(OSError):  # the server's own is lower still
                os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)

    def run(self, work: Callable[..., Iterable[Any]], arguments: tuple[Any, ...], feed: Iterable[Any]) -> Iterator[Any]:
        """What `work(*arguments)` yields there. It gets the items of `feed` from `fed()`."""
        items = iter(feed)
        assert self._process.stdout
        try:
            self._write((work, arguments))
            while True:
                match pickle.load(self._process.stdout):
                    case "item", item:
                        yield item
                    case "more", _:
                        self._write(list(islice(items, _BATCH)))
                    case "error", message:
                        raise UsageError(message)
                    case _:
                        return
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildDiedError("the worker process died, perhaps for lack of memory") from None
        finally:
            self.kill()
            with suppress(OSError), self._process:  # closes the pipes, and waits
                pass

    def kill(self) -> None:
        self._process.kill()

    def _write(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(pickle.dumps(message)))  # the thread that listens only takes bytes
        self._process.stdin.flush()


def fed() -> Iterator[Any]:
    """In the child: what the server feeds it, fetched as it is needed."""
    while True:
        _send("more", None)
        if not (batch := pickle.loads(_received.get())):
            return
        yield from batch


def tell(item: object) -> None:
    """In the child: as `yield`, from within a callback."""
    _send("item", item)


def main() -> None:
    global _send
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not get into the pipe

    def send(kind: str, content: object) -> None:
        try:
            pipe.write(pickle.dumps((kind, content)))
            pipe.flush()
        except OSError:
            os._exit(1)

    _send = send
    threading.Thread(target=_listen, daemon=True).start()
    try:
        work, arguments = pickle.loads(_received.get())
        for item in work(*arguments):
            tell(item)
        send("end", None)
    except Exception as error:
        send("error", message_of(error))
    os._exit(0)


def _listen() -> None:
    try:
        while True:
            _received.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)
