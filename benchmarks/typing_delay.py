"""How long the workbench's page takes to show what a keystroke did to `business`, on a news story, in Chromium."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import print_header, print_row, read_texts
from playwright.sync_api import Page, sync_playwright

from ruledsl.shipped import shipped_file

# What is typed at the end of a file: `before` at once, and then `keys` one at a time.
EDITS = [
    ("A word of a rule", "appointments.rules", 'phase mine { rule mine: Person "x" -> Mine }', 11, "steppeddown"),
    ("A whole rule", "acquisitions.rules", "phase yours {  }", 2, "rule sold: c:Company Word -> Seller on c"),
    ("A list entry", "names.rules", 'extend @FirstName { "Z" }', 3, "acharias"),
    ("A rule in the first file", "names.rules", 'phase first { rule first: "x" -> First }', 12, "quarterly"),
]
# From the key going down to the frame after the page has taken the answer.
WATCH = """() => { window.delay = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
  const watcher = new MutationObserver(() => {
    if (document.querySelector("#status").className === "busy") return;
    watcher.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - timeStamp));
  });
  watcher.observe(document.querySelector("#status"), { childList: true });
}, { once: true, capture: true })); }"""


def delays(page: Page, file: str, before: str, back: int, keys: str) -> list[float]:
    page.get_by_label("File").select_option(file)
    page.get_by_role("textbox", name=file).press("Control+End")
    page.keyboard.insert_text(f"\n{before}")
    for _ in range(back):
        page.keyboard.press("ArrowLeft")
    page.wait_for_timeout(3_000)
    found = []
    for key in keys:
        page.evaluate(WATCH)
        page.keyboard.press(key)
        found.append(page.evaluate("delay"))
        page.wait_for_timeout(150)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    story = next(
        text for text in read_texts(parser.parse_args().corpus) if 2_500 < len(text) < 3_500 and "acquir" in text
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(shipped_file("business"), folder, dirs_exist_ok=True)
        Path(folder, "story.jsonl").write_text(json.dumps({"text": story}))
        command = [sys.executable, "-P", "-m", "ruledsl", "workbench", "main.rules", "story.jsonl", "--no-browser"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(server.stdout.readline())
                page.get_by_text("Updated in").wait_for()
                print_header("Typing", "Keys", "Median, ms", "Slowest, ms")
                for title, *edit in EDITS:
                    found = delays(page, *edit)
                    print_row([title, len(found), round(statistics.median(found)), round(max(found))])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
