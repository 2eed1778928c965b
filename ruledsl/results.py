"""What a ruleset finds in one document. Offsets count code points, and ends are exclusive."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec

if TYPE_CHECKING:
    from ruledsl.report import Report

Scalar: TypeAlias = str | int | float | bool


class Annotation(msgspec.Struct, gc=False):
    type: str
    start: int
    end: int
    text: str
    rule: str
    features: dict[str, Scalar]


class Entity(msgspec.Struct, gc=False):
    """Mentions that corefer. `name` is None if none of them is a name."""

    type: str
    name: str | None
    mentions: list[tuple[int, int]]


class Fact(msgspec.Struct, gc=False):
    relation: str
    args: list[Scalar]


class Fill(msgspec.Struct, omit_defaults=True):
    """One value of a slot, and the text that is its evidence.

    A nested template has its `id` as `value`, with its `type` and `slots`.
    """

    value: Scalar
    start: int | None = None
    end: int | None = None
    type: str | None = None
    slots: dict[str, Fill | list[Fill]] | None = None


class Template(msgspec.Struct):
    type: str
    id: str
    slots: dict[str, Fill | list[Fill]]


class Result(msgspec.Struct, omit_defaults=True, dict=True):
    id: str | int
    annotations: list[Annotation]
    entities: list[Entity]
    facts: list[Fact]
    templates: list[Template]
    dropped_templates: int = 0  # those that lacked a required slot
    unfit_values: int = 0  # those that a `number`, `one of` or template slot could not take

    # The document's text, or None in a result that was read from JSON, and the objects of its pages if it has any.
    # Being no fields, they are not written or compared.
    if TYPE_CHECKING:
        text: str | None = None
        layout: Iterable[Any] = ()
    else:
        text = None
        layout = ()

    def to_dict(self) -> dict[str, Any]:
        """The same data as a line of `--format jsonl`."""
        data: dict[str, Any] = msgspec.to_builtins(self)
        for entity in data["entities"]:
            entity["mentions"] = [list(mention) for mention in entity["mentions"]]
        return data

    def to_html(self) -> str:
        """The same page as `--format html`."""
        return self._report().to_html()

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def _report(self) -> Report:
        from ruledsl.report import Report

        return Report(self)

    def to_pandas(self, table: str | None = None) -> Any:
        """A DataFrame of its templates, or of another table. See `ruledsl.integrations.to_pandas`."""
        # By name, or mypyc would find the engine in an import cycle with the whole package.
        return import_module("ruledsl.integrations").to_pandas(self, table)

    def __reduce__(self) -> tuple[type[Result], tuple[Any, ...], dict[str, Any]]:
        return type(self), msgspec.structs.astuple(self), self.__dict__

    def __copy__(self) -> Result:
        twin = msgspec.structs.replace(self)
        twin.__dict__.update(self.__dict__)
        return twin


def fills_of(slot: Fill | list[Fill]) -> list[Fill]:
    """The values of a slot, whether or not it is declared `many`."""
    return slot if isinstance(slot, list) else [slot]
