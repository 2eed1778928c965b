"""The progress bar that long runs show on a terminal."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from ruledsl.formats.inputs import Inputs, Progress

if TYPE_CHECKING:
    import rich.progress

Outcome = TypeVar("Outcome")

_DELAY_SECONDS = 0.4  # a quick run shows no bar, and does not pay for importing one
_REDRAW_SECONDS = 0.1


def with_progress_bar(outcomes: Iterable[Outcome], files: Inputs, progress: Progress) -> Iterator[Outcome]:
    """The bar is drawn between outcomes, since a thread to draw it would make forking workers unsafe."""
    started = time.monotonic()
    due, bar = started + _DELAY_SECONDS, None
    try:
        for count, outcome in enumerate(outcomes, 1):
            yield outcome
            if (now := time.monotonic()) > due:
                bar, due = bar or _started_bar(files.total_bytes()), now + _REDRAW_SECONDS
                label = f"{count:,} documents, {count / (now - started):,.0f} a second"
                bar.update(bar.task_ids[0], completed=progress.bytes_read, description=label, refresh=True)
    finally:
        if bar:
            bar.stop()


def _started_bar(total: int | None) -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = [BarColumn(), *([TaskProgressColumn(), TimeRemainingColumn()] if total else [])]
    bar = Progress(
        *columns,
        "{task.description}",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=total)
    bar.start()
    bar.console.show_cursor()  # or a killed run would leave the terminal without one
    return bar
