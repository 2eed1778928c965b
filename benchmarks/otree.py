"""What building the O-tree adds to PDFium's own time for reading the characters. The least CPU time of three passes."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pypdfium2
from measure import print_header, print_row

import ruledsl


def with_pdfium(read_page: Callable[[Any], object]) -> Callable[[Path], None]:
    def read(file: Path) -> None:
        with pypdfium2.PdfDocument(file) as pdf:
            for page in pdf:
                read_page(page.get_textpage())

    return read


def characters(page: Any) -> None:
    page.get_text_range()
    for index in range(page.count_chars()):
        page.get_charbox(index)
        pypdfium2.raw.FPDFText_GetFontSize(page, index)


READERS: dict[str, Callable[[Path], object]] = {
    "pypdfium2: each character, with its box and size": with_pdfium(characters),
    "pypdfium2: the bare text": with_pdfium(lambda page: page.get_text_range()),
    "ruledsl: the text in reading order, and the O-tree": lambda file: list(ruledsl.read(file)),
}


def seconds(read: Callable[[Path], object], file: Path) -> float:
    started = time.process_time()
    read(file)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    options = parser.parse_args()
    files = sorted(options.folder.rglob("*.pdf"))[:: options.every]
    totals = dict.fromkeys(READERS, 0.0)
    for file in files:
        for name, read in READERS.items():
            totals[name] += min(seconds(read, file) for _ in range(3))
    ours = list(totals.values())[-1]
    print_header(f"Reading {len(files)} files", "ms a file", "ruledsl's time, as a multiple")
    for name, total in totals.items():
        print_row([name, f"{1000 * total / len(files):.0f}", f"{ours / total:.2f}"])


if __name__ == "__main__":
    main()
