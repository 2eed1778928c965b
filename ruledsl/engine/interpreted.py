"""The one engine module that is never compiled."""


def allow_interrupt() -> None:
    """Python handles Ctrl-C only in interpreted code, so long compiled loops call this now and then."""
