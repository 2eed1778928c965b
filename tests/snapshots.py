"""Reads and writes the files of tests/diagnostics: faulty rules, each with what the compiler says about them.

    === the mistake
    the text of main.rules
    --- file NAME            (any number)
    --- limits NAME=N ...    (optional)
    --- says
    the rendered diagnostics

`UPDATE_SNAPSHOTS=1 pytest tests/test_diagnostics.py` rewrites what each case says.
"""

import re
from pathlib import Path
from typing import NamedTuple

from ruledsl.compiler.driver import attempt_ruleset
from ruledsl.compiler.sources import SourceStore
from ruledsl.limits import as_limits

FILES = sorted((Path(__file__).parent / "diagnostics").glob("*.txt"))


class Case(NamedTuple):
    name: str
    given: str
    says: str

    def diagnostics(self, source=None):
        main, *parts = re.split(r"(?m)^--- (file|limits) (.*)\n", self.given)
        files, limits = {"main.rules": source or main}, {}
        for kind, heading, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if kind == "file":
                files[heading] = text
            else:
                limits = dict(setting.split("=") for setting in heading.split())
        return diagnostics_of(files, limits)

    def rendered(self):
        shown = [each.render() for each in self.diagnostics()]
        if len(shown) > 20:
            shown[1:-1] = [f"({len(shown) - 2} more)\n"]
        text = "\n".join(shown)
        return re.sub(r"(?<=the shipped ones are ).*?;", "(their names);", text)


def diagnostics_of(files, limits=None):
    """Of main.rules, which may be given alone. No file is read from a folder."""
    files = {"main.rules": files} if isinstance(files, str) else files
    limits = as_limits(limits)
    store = SourceStore(None, {name: text.encode("utf-8-sig") for name, text in files.items()}, limits.source_bytes)
    return attempt_ruleset(store, "main.rules", limits).diagnostics


def read_cases(file):
    parts = re.split(r"(?m)^=== (.*)\n", file.read_text(encoding="utf-8"))
    cases = [(name, *body.partition("--- says\n")) for name, body in zip(parts[1::2], parts[2::2], strict=True)]
    return [Case(name, given, says.strip("\n") + "\n") for name, given, _, says in cases]


def refresh(file):
    cases = [f"=== {case.name}\n{case.given}--- says\n{case.rendered()}" for case in read_cases(file)]
    file.write_text("\n".join(cases), encoding="utf-8")
