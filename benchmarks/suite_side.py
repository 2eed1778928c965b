"""One side of one workload on one input, in a process of its own, for suite.py. It prints its figures as JSON."""

import gc
import hashlib
import json
import re
import sys
import time
from pathlib import Path

from workloads import WORKLOADS

SLOWEST_REPEATED = 4.0  # seconds


def peak_megabytes() -> int:
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def compiling(folder: Path) -> dict[str, object]:
    import ruledsl

    ruledsl.compile_file(folder / "main.rules").save(folder / "main.rulec")
    return {"load": time.process_time(), "peak": peak_megabytes()}


def reading(name: str, side: str, folder: Path, file: Path) -> dict[str, object]:
    workload, is_ours = WORKLOADS[name], side == "ours"
    started = time.process_time()
    reader = workload.load_ours(folder) if is_ours else workload.load_peer(folder)
    figures: dict[str, object] = {"load": time.process_time() - started, "process": time.process_time()}
    records = [json.loads(line) for line in file.open()][: None if is_ours else workload.peer_documents]
    figures["characters"] = sum(len(record["text"]) for record in records)
    gc.freeze()  # the input is no part of either side's work
    for title in ("first", "warm"):
        started = time.process_time()
        outcomes = workload.read_all(reader, records)
        figures[title] = seconds = time.process_time() - started
        figures.setdefault("peak", peak_megabytes())
        if title == "first" and workload.is_comparable:
            found = list(map(workload.ours_found if is_ours else workload.peer_found, outcomes))
            figures |= {"found": sum(map(len, found)), "digest": hashlib.sha256(json.dumps(found).encode()).hexdigest()}
            del found
        del outcomes
        if seconds > SLOWEST_REPEATED:
            break
    return figures


if __name__ == "__main__":
    name, side, *paths = sys.argv[1:]
    print(json.dumps(compiling(Path(paths[0])) if side == "compile" else reading(name, side, *map(Path, paths))))
