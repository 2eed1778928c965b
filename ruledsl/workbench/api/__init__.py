"""What the page may ask. Each module here has endpoints, and the Structs that say what they take and give.

Offsets count code points. Lines count from 1. Documents go by their index, since two may share an id.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import Any, NamedTuple, TypeVar

import msgspec

Function = TypeVar("Function", bound=Callable[..., object])


class Nothing(msgspec.Struct):
    pass


class WithDrafts(msgspec.Struct, kw_only=True):
    drafts: dict[str, str] = {}  # the text of each file that has unsaved changes, by its name


class Endpoint(NamedTuple):
    answer: Callable[..., object]
    asked: Any  # the type of a request
    takes_turns: bool


_endpoints: dict[str, tuple[Callable[..., object], bool]] = {}


def endpoint(name: str, *, takes_turns: bool = False) -> Callable[[Function], Function]:
    """Serves `function(bench, ask)` as `POST /api/NAME`. It runs in a thread, and may raise a `ruledsl.Error`.

    With `takes_turns` it answers one request at a time, and none that the page gave up while it waited.
    """

    def register(function: Function) -> Function:
        assert name not in _endpoints, f"two endpoints are named {name}"
        _endpoints[name] = function, takes_turns
        return function

    return register


def all_endpoints() -> dict[str, Endpoint]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {name: Endpoint(answer, _asked_by(answer), turns) for name, (answer, turns) in _endpoints.items()}


def _asked_by(function: Callable[..., object]) -> Any:
    _, ask = signature(function, eval_str=True).parameters.values()
    return ask.annotation
