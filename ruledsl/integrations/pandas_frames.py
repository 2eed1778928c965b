"""Results as pandas DataFrames, and a ruleset applied to a DataFrame's column."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ruledsl.errors import DocumentError, UsageError
from ruledsl.extras import import_extra
from ruledsl.formats.arrow import as_double
from ruledsl.formats.encoding import encodable
from ruledsl.formats.rows import Column, Row, Table, table_of
from ruledsl.integrations.frames import choose_sources, keeps_errors, output_names
from ruledsl.integrations.input_types import InputTypes, Labels, checked_ruleset
from ruledsl.integrations.observed import observed_program
from ruledsl.program.program import Program
from ruledsl.results import Result
from ruledsl.ruleset import Ruleset


def to_pandas(results: Result | Iterable[Result], table: str | None = None, *, rules: Ruleset | None = None) -> Any:
    """One table of the results. With `rules`, it has the columns of all their slots, filled or not."""
    pandas = _import_pandas()
    found = list(results) if isinstance(results, Iterable) else [results]
    for each in found:
        if not isinstance(each, Result):
            raise UsageError(f"`to_pandas` takes a Result or several, not {type(each).__name__}")
    chosen = _table(observed_program(found, table) if rules is None else checked_ruleset(rules).program, table)
    rows = [[result.id, *row[1:]] for result in found for row in chosen.rows(result)]
    are_numbered = found and all(type(result.id) is int and abs(result.id) < 2**63 for result in found)
    columns = [chosen.columns[0]._replace(kind="integer" if are_numbered else "text"), *chosen.columns[1:]]
    return pandas.DataFrame(dict(zip([column.name for column in columns], _arrays(columns, rows), strict=True)))


def extract_pandas(
    rules: Ruleset,
    frame: Any,
    text: str = "text",
    *,
    table: str | None = None,
    id: str | None = None,
    keep: str | Iterable[str] = (),
    metadata: Mapping[str, str] | None = None,
    annotations: str | None = None,
    labels: Labels | None = None,
    errors: str = "raise",
    jobs: int = 1,
) -> Any:
    """Run the rules over a column, or a Series. Each row that comes out has the index of the row that it came from."""
    from ruledsl.parallel import process_all

    pandas = _import_pandas()
    types, has_errors = InputTypes(rules, labels), keeps_errors(errors)
    if isinstance(frame, pandas.Series):
        frame = frame.to_frame(text)
    if not isinstance(frame, pandas.DataFrame):
        raise UsageError(f"`frame` must be a pandas DataFrame or Series, not {type(frame).__name__}")
    sources = choose_sources(rules, list(frame.columns), text, id, keep, metadata, annotations)
    chosen = _table(rules.program, table)
    columns = chosen.columns[1:]

    values = {name: _values(frame[name]) for name in sources.read()}
    present = [position for position, each in enumerate(values[text]) if each is not None]
    index = frame.index.tolist()
    documents = (
        sources.document({name: column[position] for name, column in values.items()}, index[position], types)
        for position in present
    )
    positions: list[int] = []
    rows: list[Row] = []
    for position, outcome in zip(present, process_all(rules.process, documents, jobs), strict=True):
        if not isinstance(outcome, DocumentError):
            made = [[*row[1:], None] for row in chosen.rows(outcome)]
        elif has_errors:
            made = [[*[None] * len(columns), str(outcome)]]
        else:
            raise outcome
        rows += made
        positions += [position] * len(made)

    carried = [frame[name].take(positions).reset_index(drop=True) for name in sources.carried]
    own = _arrays([*columns, Column("error", "text")] if has_errors else columns, rows)
    names = output_names(sources.carried, [column.name for column in columns], has_errors)
    return pandas.DataFrame(dict(zip(names, [*carried, *own], strict=True))).set_axis(frame.index.take(positions))


def _import_pandas() -> Any:
    return import_extra("pandas", "pandas", "making a DataFrame")


def _table(program: Program, name: str | None) -> Table:
    table = table_of(program, name)
    if table.name != "documents":
        return table
    return Table(table.name, [table.columns[0], Column("result", "mixed")], lambda result: [[result.id, result]])


def _values(series: Any) -> list[Any]:
    """None stands for NaN, NA and NaT too."""
    return [None if is_missing else value for value, is_missing in zip(series.tolist(), series.isna(), strict=True)]


def _arrays(columns: Sequence[Column], rows: Sequence[Row]) -> list[Any]:
    return [_series(column, [row[index] for row in rows]) for index, column in enumerate(columns)]


def _series(column: Column, values: list[Any]) -> Any:
    series = _import_pandas().Series
    if column.kind == "json":
        return series([value and json.loads(value) for value in values], dtype=object)
    if column.is_list or column.kind == "mixed":
        return series(values, dtype=object)
    if column.kind == "integer":
        return series(values, dtype="Int64")
    if column.kind == "number":  # a double would alter an integer of more than 15 digits
        return series(values, dtype="Float64" if all(as_double(value) == value for value in values) else object)
    try:
        return series(values, dtype="string")
    except UnicodeEncodeError:
        return series(encodable(values), dtype="string")
