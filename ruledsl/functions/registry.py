"""The table of built-in functions."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypeVar

Kind: TypeAlias = Literal["text", "number", "regex", "any"]
Function = TypeVar("Function", bound=Callable[..., object])


class Regex(Protocol):
    """How an argument of the kind "regex" arrives: compiled, and held to the engine's time limit."""

    def fits(self, text: str) -> bool: ...

    def search(self, text: str, offset: int) -> tuple[int, int]: ...


class Builtin(NamedTuple):
    """Arguments arrive converted to their kinds. If one is absent or will not convert, so is the result."""

    function: Callable[..., object]  # the compiled engine checks this type, and "any" lets spans through
    kinds: tuple[Kind, ...]
    least: int
    is_variadic: bool  # the last kind repeats
    takes_absent: bool  # absent arguments arrive as None
    options: Mapping[int, Collection[str]]  # by argument: the words that it may be

    def accepts(self, count: int) -> bool:
        return count >= self.least and (self.is_variadic or count <= len(self.kinds))

    def kind_of(self, argument: int) -> Kind:
        return self.kinds[min(argument, len(self.kinds) - 1)]

    def options_of(self, argument: int) -> Collection[str]:
        """Empty if the argument may be anything."""
        return self.options.get(min(argument, len(self.kinds) - 1), ())


BUILTINS: dict[str, Builtin] = {}


def builtin(
    name: str,
    *kinds: Kind,
    optional: int = 0,
    variadic: bool = False,
    takes_absent: bool = False,
    options: Mapping[int, Collection[str]] | None = None,
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        BUILTINS[name] = Builtin(function, kinds, len(kinds) - optional, variadic, takes_absent, options or {})
        return function

    return register


def whole(number: float) -> int | None:
    """The number as a count or position, if it has no fraction."""
    return number if isinstance(number, int) else int(number) if number.is_integer() else None
