"""A ruleset applied to a column of an Apache Spark DataFrame: the driver's part."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

from ruledsl.errors import UsageError
from ruledsl.extras import import_extra
from ruledsl.integrations.frames import choose_sources, keeps_errors, output_names
from ruledsl.integrations.input_types import InputTypes, Labels
from ruledsl.integrations.spark_task import Layout, Task
from ruledsl.ruleset import Ruleset


def extract_spark(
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
    errors: str = "keep",
) -> Any:
    """A DataFrame of what the rules find in a column. As ever in Spark, nothing runs until it is asked for."""
    sql, functions, conversions, _, _ = (
        import_extra(module, "spark", "running on Spark")
        for module in ("pyspark.sql", "pyspark.sql.functions", "pyspark.sql.pandas.types", "pyarrow", "pandas")
    )
    InputTypes(rules, labels)  # so that a wrong label fails here, and not on an executor
    if not hasattr(frame, "mapInArrow"):  # Spark Connect has a class of its own
        raise UsageError(f"`frame` must be a Spark DataFrame, not {type(frame).__module__}.{type(frame).__name__}")
    sources = choose_sources(rules, frame.columns, text, id, keep, metadata, annotations)
    text_type = frame.schema[text].dataType
    if text_type.typeName() not in ("string", "varchar", "char", "void"):
        raise UsageError(f"`text`: the column {text!r} holds {text_type.simpleString()}, not strings")

    # Within the task, columns go by their positions, so that no name needs quoting.
    columns = {name: frame["`" + name.replace("`", "``") + "`"] for name in [*sources.read(), *sources.carried]}
    columns[text] = columns[text].cast("string")
    if sources.id is None:
        number = "document_id" if "document_id" not in columns else uuid.uuid4().hex
        columns[number] = functions.monotonically_increasing_id()
        sources = sources._replace(id=number, carried=sources.carried or [number])
    selected = frame.select([column.alias(f"c{index}") for index, column in enumerate(columns.values())])

    layout, has_errors = Layout(rules.program, table), keeps_errors(errors)
    own = conversions.from_arrow_schema(layout.schema()).fields
    types = [selected.schema[list(columns).index(name)].dataType for name in sources.carried]
    types += [field.dataType for field in own] + [sql.types.StringType()] * has_errors
    schema = sql.types.StructType([sql.types.StructField(f"c{index}", each) for index, each in enumerate(types)])
    task = Task(
        key=uuid.uuid4().hex,
        compiled=rules.to_bytes(),
        functions=rules.functions,
        limits=rules.limits,
        labels=labels,
        table=table,
        columns=list(columns),
        sources=sources,
        keeps_errors=has_errors,
    )
    names = output_names(sources.carried, [field.name for field in own], has_errors)
    return selected.mapInArrow(task.run, schema).toDF(*names)
