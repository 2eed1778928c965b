"""A reason whose own reasons are found only if they are to be shown."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ruledsl.explain.data import Reason


class Step(NamedTuple):
    reason: Reason
    subject: object = None  # what it explains, so that it is explained once
    because: Callable[[], Iterable["Step"]] = tuple
