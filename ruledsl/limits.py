"""Bounds on what rules and documents may cost, each far above real use."""

from collections.abc import Mapping

import msgspec

from ruledsl.errors import UsageError


class Limits(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # When compiling.
    repeat_count: int = 1_000
    nesting: int = 100
    rule_states: int = 100_000
    total_states: int = 2_000_000
    clause_goals: int = 100
    source_bytes: int = 500_000_000

    # When running. A document is allowed the next five once, and again for each `SCALE` tokens.
    annotations: int = 1_000_000
    facts: int = 1_000_000
    steps: int = 50_000_000
    regex_seconds: float = 2.0
    live_states: int = 30_000_000
    document_characters: int = 100_000_000


SCALE = 100_000


def as_limits(settings: Limits | Mapping[str, object] | None) -> Limits:
    """Limits from names and numbers, such as a project file or the command line gives."""
    try:
        limits = settings if isinstance(settings, Limits) else msgspec.convert(settings or {}, Limits, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad limit: {error}. The limits are {', '.join(Limits.__struct_fields__)}") from None
    for name, value in msgspec.structs.asdict(limits).items():
        if not 0 < value <= 10**12:
            raise UsageError(f"bad limit: `{name}` must be above 0 and at most 10^12, not {value}")
    return limits


def how_to_raise(name: str) -> str:
    return f"if this is intended, raise the limit with `--limit {name}=N` or `limits={{'{name}': N}}`"
