"""Checks a regex before it is compiled for use."""

import re

from ruledsl.limits import Limits, how_to_raise

# The `regex` module writes out counted repeats as it compiles, so nested ones can exhaust memory.
_PARTS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d{1,18})[\d\s,]*\}|.", re.DOTALL)


def regex_fault(pattern: str, limits: Limits) -> tuple[str, int | None] | None:
    """What is wrong with the pattern and, if that has one, its offset."""
    import regex

    if _unrolled_size(pattern) > limits.rule_states:
        return f"its counts need more states than the limit `rule_states`; {how_to_raise('rule_states')}", None
    try:
        regex.compile(pattern)
    except regex.error as error:
        return error.msg, error.pos  # type: ignore[attr-defined]
    except Exception as error:  # the module raises several other kinds for odd flags and deep nesting
        return str(error), None
    return None


def _unrolled_size(pattern: str) -> int:
    groups, latest = [0], 0
    for part in _PARTS.finditer(pattern):
        if part.group(1):
            repeated = min(latest * max(1, int(part.group(1))), 10**18)
            groups[-1] += repeated - latest
            latest = repeated
        elif part.group() == "(":
            groups.append(0)
        else:
            latest = groups.pop() if part.group() == ")" and len(groups) > 1 else 1
            groups[-1] += latest
    return sum(groups)
