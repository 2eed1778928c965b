"""How soon the workbench's search, changes and scores answer, and what typing costs meanwhile."""

import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from itertools import count
from pathlib import Path
from statistics import median

from measure import print_header, print_row

STORY = ((Path(__file__).parent.parent / "examples/news/succession.txt").read_text() * 20)[:2_000]
CASES = [("starter.hires", 10_000), ("business", 300)]
RULES = 'use {base}\nphase mine {{ rule word: "{word}" -> Mine }}\n'


def measure(base: str, documents: int, folder: Path) -> None:
    rules, corpus = folder / "main.rules", folder / "corpus.jsonl"
    rules.write_text(RULES.format(base=base, word="said"))
    labels = [{"type": "Mine", "start": 0, "end": len(STORY.split()[0])}]
    records = ({"id": n, "text": f"{STORY} item{n}", "annotations": labels} for n in range(documents))
    corpus.write_text("".join(json.dumps(each) + "\n" for each in records))
    command = [sys.executable, "-P", "-m", "ruledsl", "workbench", str(rules), str(corpus), "--no-browser"]
    opener, keystrokes = urllib.request.build_opener(urllib.request.ProxyHandler({})), count()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        url = server.stdout.readline().strip()

        def call(name: str, **ask: object) -> dict:
            return json.load(opener.open(url.replace("/?", f"/api/{name}?"), json.dumps(ask).encode()))

        def edit(word: str) -> dict[str, str]:
            return {"main.rules": RULES.format(base=base, word=word)}

        def keystroke() -> float:
            started = time.perf_counter()
            call("run", index=0, drafts=edit(f"word{next(keystrokes)}"))
            return 1000 * (time.perf_counter() - started)

        def time_job(title: str, kind: str, **ask: object) -> None:
            started, first, typing = time.perf_counter(), 0.0, []
            job = call(kind, **ask)["job"]
            while True:
                status = call(f"{kind}-status", job=job)["status"]
                seconds = time.perf_counter() - started
                first = first or seconds * bool(status["done"])
                if status["state"] != "running":
                    break
                if first and len(typing) < 5:
                    typing.append(keystroke())
            assert (status["state"], status["failed"]) == ("done", 0), status
            figures = [f"{first:.1f}", f"{seconds:.1f}", f"{median(typing):.0f}" if typing else ""]
            print_row([f"`{base}`, {documents:,}", title, *figures])

        try:
            while not call("documents")["is_complete"]:
                time.sleep(0.2)
            print_row([f"`{base}`, {documents:,}", "none", "", "", f"{median(keystroke() for _ in range(7)):.0f}"])
            time_job("search for words", "search", pattern='"chief" Word')
            time_job("search for `Person`", "search", pattern="Person")
            time_job("changes, first edit", "changes", drafts=edit("chief"))
            time_job("changes, second edit", "changes", drafts=edit("named"))
            time_job("scores", "scores")
        finally:
            server.terminate()


if __name__ == "__main__":
    print_header("Rules, documents", "Job", "First results, s", "All, s", "A keystroke meanwhile, ms")
    for base, documents in CASES:
        with tempfile.TemporaryDirectory() as folder:
            measure(base, documents, Path(folder))
