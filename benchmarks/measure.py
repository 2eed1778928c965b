"""What the benchmarks share: corpora, timing and tables."""

import gc
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

import ruledsl
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

Subject = TypeVar("Subject")
Outcome = TypeVar("Outcome")

# A child's peak memory starts at its parent's, so a small process in between does the measuring.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def read_texts(path: str, most: int | None = None) -> list[str]:
    texts = []
    for document in islice(read_documents(find_inputs([path]), ruledsl.Limits(), print), most):
        if isinstance(document, ruledsl.Error):
            sys.exit(str(document))
        texts.append(document.text)
    return texts


def count_tokens(texts: list[str]) -> int:
    lexicon = Lexicon()
    return sum(tokenize(text, lexicon).count for text in texts)


def first_pass(load: Callable[[], Subject], run: Callable[[Subject], Outcome], repeats: int) -> tuple[float, Outcome]:
    """The median CPU seconds of `run` on something freshly loaded, and what it gave."""
    seconds = []
    for _ in range(repeats):
        subject = load()
        gc.collect()
        started = time.process_time()
        outcome = run(subject)
        seconds.append(time.process_time() - started)
    return statistics.median(seconds), outcome


def process_cost(arguments: list[str], repeats: int) -> tuple[float, int]:
    """The median seconds by the clock, and the peak megabytes of any one process."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        kilobytes = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-P", *arguments])
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), int(kilobytes) // 1024


def print_header(*columns: str) -> None:
    engine = "compiled" if ruledsl.IS_COMPILED else "UNCOMPILED"
    print(f"ruledsl {ruledsl.__version__} ({engine}), Python {platform.python_version()}, {platform.machine()}\n")
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
