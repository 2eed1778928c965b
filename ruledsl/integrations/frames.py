"""What pandas and Spark share: which columns of a frame make a document, and which come along with its rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.rows import Names
from ruledsl.inspecting import metadata_names
from ruledsl.integrations.input_types import InputTypes
from ruledsl.integrations.model_output import entities_of, plain
from ruledsl.ruleset import Ruleset


class Sources(NamedTuple):
    """The names of a frame's columns, by their use."""

    text: str
    id: str | None
    annotations: str | None
    metadata: dict[str, str]  # by the NAME of `document.NAME`
    carried: list[str]

    def read(self) -> list[str]:
        names = [self.text, self.id, self.annotations, *self.metadata.values()]
        return [name for name in dict.fromkeys(names) if name is not None]

    def document(self, row: Mapping[str, Any], default_id: object, types: InputTypes) -> Document | DocumentError:
        """From a row in which a missing value is None, and the text is not missing."""
        given_id = plain(default_id if self.id is None or row[self.id] is None else row[self.id])
        metadata = {name: plain(row[column]) for name, column in self.metadata.items()}
        document = Document(given_id if isinstance(given_id, int) else str(given_id), row[self.text], metadata)
        try:
            if not isinstance(document.text, str):
                raise DocumentError(f"the text must be a str, not {type(document.text).__name__}")
            if self.annotations is not None and row[self.annotations] is not None:
                document.annotations = entities_of(types, document.text, row[self.annotations])
        except DocumentError as error:
            return DocumentError(f"{document.label()}: {error}")
        return document


def choose_sources(
    rules: Ruleset,
    columns: Sequence[str],
    text: str,
    id: str | None,
    keep: str | Iterable[str],
    metadata: Mapping[str, str] | None,
    annotations: str | None,
) -> Sources:
    """Columns called `id` and `annotations`, and those that the rules name as `document.NAME`, need no mention."""

    def checked(argument: str, name: str) -> str:
        count = columns.count(name) if isinstance(name, str | int | tuple) else 0
        if count != 1:
            cause = "is the name of several columns" if count else "is not the name of a column"
            raise UsageError(f"`{argument}`: {name!r} {cause}; the columns are {', '.join(map(repr, columns))}")
        return name

    if not isinstance(metadata, Mapping | None):
        raise UsageError('`metadata` must map the NAME of `document.NAME` to a column, as in {"date": "published"}')
    checked("text", text)
    if id is not None or "id" in columns:
        id = checked("id", "id" if id is None else id)
    if annotations is not None or ("annotations" in columns and InputTypes(rules).declared):
        annotations = checked("annotations", "annotations" if annotations is None else annotations)
    named = {name: name for name in metadata_names(rules.program) if name in columns} | dict(metadata or {})
    kept = [
        checked("keep", name) for name in (keep if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep])
    ]
    carried = list(dict.fromkeys(kept if id is None else [id, *kept]))
    return Sources(text, id, annotations, {name: checked("metadata", each) for name, each in named.items()}, carried)


def output_names(carried: Sequence[str], own: Sequence[str], keeps_errors: bool) -> list[str]:
    """The carried columns, the table's and `error`. A carried one gives way to a namesake: `document_text`."""
    names = Names(own)
    last = [names.claim("error")] if keeps_errors else []
    taken = {name.casefold() for name in [*own, *last]}
    first = [names.claim(f"document_{name}" if str(name).casefold() in taken else str(name)) for name in carried]
    return [*first, *own, *last]


def keeps_errors(errors: str) -> bool:
    if errors not in ("raise", "keep"):
        raise UsageError(f'`errors` must be "raise" or "keep", not {errors!r}')
    return errors == "keep"
