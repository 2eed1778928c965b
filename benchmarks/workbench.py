"""How soon the workbench opens, lists and filters a large corpus. It reads /proc, so it needs Linux."""

import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from measure import print_header, print_row

EXAMPLES = Path(__file__).parent.parent / "examples/news"
CHARACTERS = 2_000
CORPORA = [(10_000, "JSONL"), (100_000, "JSONL"), (10_000, "folder")]


def write_corpus(folder: Path, count: int, kind: str) -> Path:
    story = ((EXAMPLES / "succession.txt").read_text() * 20)[:CHARACTERS]
    if kind == "folder":
        for number in range(count):
            (folder / f"d{number}.txt").write_text(f"{story} item{number}")
        return folder
    with (folder / "corpus.jsonl").open("w") as file:
        file.writelines(json.dumps({"id": number, "text": f"{story} item{number}"}) + "\n" for number in range(count))
    return folder / "corpus.jsonl"


def measure(corpus: Path) -> list[str]:
    command = [sys.executable, "-P", "-m", "ruledsl", "workbench", "starter.hires", str(corpus), "--no-browser"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        url = server.stdout.readline().strip()

        def seconds_until(is_whole: bool, since: float, pause: float = 0, **ask: object) -> float:
            address, body = url.replace("/?", "/api/documents?"), json.dumps(ask).encode()
            while not json.load(opener.open(address, body))["is_complete"] and is_whole:
                time.sleep(pause)
            return time.perf_counter() - since

        try:
            seconds = [seconds_until(False, started), seconds_until(True, started, pause=0.2)]
            seconds.append(seconds_until(True, time.perf_counter(), offset=9_000))
            seconds.append(seconds_until(True, time.perf_counter(), query="item9999"))
            kilobytes = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
        finally:
            server.terminate()
    return [*(f"{each:.2f}" for each in seconds), f"{int(kilobytes) // 1024}"]


if __name__ == "__main__":
    print_header("Documents", "First list, s", "All read, s", "A page of 100, s", "Filter all, s", "Peak MB")
    for count, kind in CORPORA:
        with tempfile.TemporaryDirectory() as folder:
            print_row([f"{count:,}, {kind}", *measure(write_corpus(Path(folder), count, kind))])
