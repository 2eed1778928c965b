"""The errors that have an HTTP status of their own, and what the page is told of a failure."""

import sys

from ruledsl.errors import Error, UsageError


class RefusedError(UsageError):
    """The file is not one that the workbench may read, or may write."""


class ConflictError(UsageError):
    """The file is no longer as the page last saw it. `disk` is what it is now, or None if it is gone."""

    def __init__(self, message: str, disk: object = None) -> None:
        super().__init__(message)
        self.disk = disk


def message_of(error: Exception) -> str:
    """A bug's traceback is printed too."""
    if isinstance(error, Error):
        return str(error)
    sys.excepthook(type(error), error, error.__traceback__)
    return f"ruledsl has a bug ({error!r}); the terminal shows where"
