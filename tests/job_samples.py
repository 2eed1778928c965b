"""Work for the tests of jobs, where a child process can import it."""

import os
import time

from ruledsl.errors import DocumentError, UsageError


def doubled(item):
    if item == "dies":
        os._exit(9)
    if item == "fails":
        raise DocumentError("it is too long")
    print("noise")
    return item * 2


def endless():
    yield os.getpid(), os.nice(0)
    while True:
        time.sleep(0.01)


def refusing():
    raise UsageError("there is no gold")
