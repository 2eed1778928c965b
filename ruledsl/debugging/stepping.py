"""Runs a document a stage at a time, and keeps what the engine knew as well as the result."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from time import perf_counter
from typing import NamedTuple

from ruledsl.collector import collector_paused
from ruledsl.documents import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.observer import Observer
from ruledsl.engine.report import Reporter
from ruledsl.results import Result
from ruledsl.ruleset import Ruleset


class Run(NamedTuple):
    result: Result
    evaluator: Evaluator
    reporter: Reporter
    seconds: list[float]  # of tokenizing, of each stage, and of building the result


def run_stages(rules: Ruleset, document: Document, observer_of: Callable[[int], Observer | None] | None = None) -> Run:
    """`observer_of` is given each stage's index."""
    with rules.running(document) as (runner, arguments), collector_paused():
        marks = [perf_counter()]
        evaluator = runner.open(*arguments)
        for index, stage in enumerate(runner.stages):
            marks.append(perf_counter())
            evaluator.document.observer = observer_of(index) if observer_of else None
            stage.run(evaluator)
        marks.append(perf_counter())
        reporter = Reporter(evaluator.document)
        result = reporter.result(document.id)
        marks.append(perf_counter())
    return Run(result, evaluator, reporter, [end - start for start, end in pairwise(marks)])
