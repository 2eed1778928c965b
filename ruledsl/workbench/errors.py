"""The errors that have an HTTP status of their own."""

from ruledsl.errors import UsageError


class RefusedError(UsageError):
    """The file is not one that the workbench may read, or may write."""


class ConflictError(UsageError):
    """The file is no longer as the page last saw it. `disk` is what it is now, or None if it is gone."""

    def __init__(self, message: str, disk: object = None) -> None:
        super().__init__(message)
        self.disk = disk
