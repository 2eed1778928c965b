"""What the workbench was started on. The page keeps all that is being edited."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from ruledsl.documents import Document
from ruledsl.errors import DocumentError, UsageError
from ruledsl.formats.inputs import InputOptions, find_inputs
from ruledsl.limits import Limits
from ruledsl.ruleset import Ruleset, runnable
from ruledsl.session import Build, Session
from ruledsl.workbench.project.documents import Documents
from ruledsl.workbench.project.fence import Fence
from ruledsl.workbench.project.files import Files
from ruledsl.workbench.project.labelled_inputs import gold_among

Part = TypeVar("Part")

MOST_CHARACTERS = 500_000  # of a document that is shown, and run again at each keystroke


class Bench:
    """`root` is the project's folder, if that is not the folder of the rules."""

    def __init__(
        self,
        rules: str,
        inputs: Sequence[str],
        *,
        limits: Limits | None = None,
        options: InputOptions | None = None,
        gold: Sequence[str] = (),
        audit_path: Path | None = None,
        root: Path | None = None,
    ) -> None:
        self.rules, self.inputs = rules, list(inputs)
        self.limits = limits or Limits()
        self.session = Session(rules, self.limits)
        self.fence = Fence(self.session, root or self.session.folder)
        self.session.cause_to_refuse = self.fence.cause_to_refuse
        self.files = Files(self.session, self.fence)
        self.audit_path = audit_path or (self.session.folder or Path()) / "audit.jsonl"
        self.is_audit_named = audit_path is not None
        found = find_inputs(inputs).without(self.audit_path)
        self.gold = list(gold) or gold_among(found)
        self.documents = Documents(found, self.limits, options or InputOptions())
        self.after_build: Callable[[Build], None] = lambda build: None
        self._parts: dict[object, Any] = {}
        self._parts_lock = threading.RLock()

    def build(self, drafts: Mapping[str, str]) -> Build:
        build = self.session.compile(drafts)
        self.files.admit(build.sources)
        self.after_build(build)
        return build

    def saved_build(self) -> Build:
        return self.build({})

    def ruleset(self, drafts: Mapping[str, str]) -> Ruleset:
        """For a question that has no answer unless the rules can run."""
        rules = self.build(drafts).ruleset
        if rules is None:
            raise UsageError("the rules have errors: mend those first")
        return runnable(rules)

    def document_to_show(self, index: int) -> Document:
        document = self.documents[index]
        if len(document.text) > MOST_CHARACTERS:
            raise DocumentError(
                f"{document.label()} has {len(document.text):,} characters, and the workbench shows results "
                f"for at most {MOST_CHARACTERS:,}; `ruledsl run` takes it whole"
            )
        return document

    def part(self, make: Callable[[Bench], Part]) -> Part:
        """The one `make(bench)` of this bench, for endpoints that keep something. Its `close`, if any, ends it."""
        with self._parts_lock:
            if make not in self._parts:
                self._parts[make] = make(self)
            return cast("Part", self._parts[make])

    def close(self) -> None:
        for part in [*self._parts.values(), self.documents]:
            if hasattr(part, "close"):
                part.close()
