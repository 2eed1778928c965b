"""The table of built-in functions."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from ruledsl.results import Scalar

Kind: TypeAlias = Literal["text", "number", "any"]
Function = TypeVar("Function", bound=Callable[..., Scalar | None])


class Builtin(NamedTuple):
    """Arguments arrive converted to their kinds. If one is absent or will not convert, so is the result."""

    function: Callable[..., Scalar | None]
    kinds: tuple[Kind, ...]
    least: int
    is_variadic: bool  # the last kind repeats
    takes_absent: bool  # absent arguments arrive as None

    def accepts(self, count: int) -> bool:
        return count >= self.least and (self.is_variadic or count <= len(self.kinds))


BUILTINS: dict[str, Builtin] = {}


def builtin(
    name: str, *kinds: Kind, optional: int = 0, variadic: bool = False, takes_absent: bool = False
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        BUILTINS[name] = Builtin(function, kinds, len(kinds) - optional, variadic, takes_absent)
        return function

    return register
