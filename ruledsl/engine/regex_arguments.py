"""The regexes that rules pass to built-in functions."""

from __future__ import annotations

from functools import lru_cache

from ruledsl.engine.match.regexes import TimedRegex
from ruledsl.errors import DocumentError
from ruledsl.limits import Limits
from ruledsl.program.regexes import regex_fault


@lru_cache(maxsize=1024)
def regex_argument(pattern: str, culprit: str, limits: Limits) -> TimedRegex:
    if fault := regex_fault(pattern, limits):  # the compiler has checked it, unless the compiled file was forged
        raise DocumentError(f"a regex in {culprit} is faulty: {fault[0]}")
    return TimedRegex(pattern, culprit, limits.regex_seconds)
