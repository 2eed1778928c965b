"""The jobs that suite.py times, each with its rules and its peer."""

from workloads.base import Workload
from workloads.chunking import AnnotationPatterns, Chunking
from workloads.inference import Closure, Join
from workloads.library import Shipped, Startup, Tokenizing
from workloads.lists import LongList, RawSearch
from workloads.patterns import Patterns

_LIBRARY = "values contact negation chunks clauses coref"

WORKLOADS: dict[str, Workload] = {
    **{f"rules-{count}": Patterns(count) for count in (10, 100, 1_000)},
    "list-100k": LongList(100_000),
    "list-100k-raw": RawSearch(100_000),
    "list-1m": LongList(1_000_000),
    "tokens": Tokenizing(),
    "closure": Closure(),
    "join": Join(),
    "start": Startup(),
    "chunking": Chunking(),
    "annotations": AnnotationPatterns(),
    **{name: Shipped(name) for name in ("std.names", "business", "disasters", "microelectronics", "terrorism")},
    **{f"std.{name}": Shipped(f"std.{name}") for name in _LIBRARY.split()},
}
