"""Keeps the editor's files, and publishes diagnostics when they, or the files on disk, change.

Everything runs in one thread, in the order received, so a request always sees the edits that came before it.
"""

from __future__ import annotations

import asyncio
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import from_fs_path, to_fs_path

from ruledsl.diagnostics import Diagnostic, Location, Source
from ruledsl.lsp.faults import faults_of
from ruledsl.lsp.files import Buffer, Files, is_rules
from ruledsl.lsp.positions import BOM, Columns
from ruledsl.lsp.rulesets import OpenRuleset, ProjectFinder, Rulesets
from ruledsl.session import Build
from ruledsl.version import __version__

_PAUSE_SECONDS = 0.15  # in typing, after which the rules are checked
_POLL_SECONDS = 1.0  # not every editor reports changes on disk
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Refusal(JsonRpcException):
    """The editor shows it as the answer to its request."""

    CODE = types.LSPErrorCodes.RequestFailed


class Cursor(NamedTuple):
    ruleset: OpenRuleset
    build: Build
    name: str
    offset: int


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls would first fit the ranges to its own copy, where form feeds and U+2028 break lines too."""
        assert isinstance(self._server, RulesServer)
        self._server.change(params)


class RulesServer(LanguageServer):
    def __init__(self, find_project: ProjectFinder) -> None:
        super().__init__("ruledsl", __version__, protocol_cls=_Protocol)
        self.files = Files()
        self.rulesets = Rulesets(self.files, find_project)
        self.columns = Columns()
        self.exit_code = 0
        self._is_wound_down = False
        self._timer: asyncio.TimerHandle | None = None
        self._builds: list[Build] = []
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._edited: set[str] = set()  # these are told their diagnostics even if nothing is new

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has logged it, and a request has had it as its answer: it needs no pop-up too."""

    def path_of(self, uri: str) -> Path:
        if path := to_fs_path(uri):
            return Path(os.path.abspath(path))
        return Path(self.files.folders[0] if self.files.folders else Path.cwd(), quote(uri, safe=""))

    def uri_of(self, path: Path) -> str:
        return self.files.buffers[path].uri if path in self.files.buffers else from_fs_path(str(path)) or ""

    def range_in(self, path: Path, at: Location) -> types.Range:
        lead = self.lead_of(path)
        return types.Range(*(self.columns.position(at.source, offset, lead) for offset in (at.start, at.end)))

    def lead_of(self, path: Path) -> str:
        return BOM * (path in self.files.buffers and self.files.buffers[path].text.startswith(BOM))

    def location(self, ruleset: OpenRuleset, at: Location) -> types.Location:
        path = ruleset.path_of(at.source.name)
        return types.Location(self.uri_of(path), self.range_in(path, at))

    def source_of(self, uri: str) -> Source:
        return self.files.read(self.path_of(uri)).source

    def cursor(self, uri: str, position: types.Position) -> Cursor | None:
        path = self.path_of(uri)
        if not self.holds_rules(path) or (ruleset := self.rulesets.of(path)) is None:
            return None
        offset = self.columns.offset(self.source_of(uri), position, self.lead_of(path))
        return Cursor(ruleset, ruleset.build(), ruleset.name_of(path), offset)

    def holds_rules(self, path: Path) -> bool:
        return self.files.buffers[path].is_rules if path in self.files.buffers else is_rules(path.name)

    def diagnostic(self, ruleset: OpenRuleset, fault: Diagnostic) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(ruleset, label.at), label.message)
            for label in fault.related
        ]
        return types.Diagnostic(
            range=self.location(ruleset, fault.at).range,
            message=f"{fault.message}\nhelp: {fault.help}",
            severity=_SEVERITIES[fault.severity],
            code=fault.code,
            source="ruledsl",
            tags=[types.DiagnosticTag.Unnecessary] if fault.code.startswith("unused-") else None,
            related_information=related or None,
        )

    def begin(self, params: types.InitializeParams) -> None:
        encoding = self.workspace.position_encoding or "utf-16"
        self.columns = Columns(getattr(encoding, "value", encoding))
        self.note_folders()

    def note_folders(self, params: object = None) -> None:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        self.files.folders = [self.path_of(uri) for uri in uris if to_fs_path(uri)]
        self.note_disk()

    def note_disk(self, params: object = None) -> None:
        self.files.search_again()
        self._check_in(0)

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item, path = params.text_document, self.path_of(params.text_document.uri)
        is_list = path.suffix.lower() in (".txt", ".csv", ".tsv", ".json")
        holds_rules = is_rules(path.name) or (item.language_id in ("ruledsl", "rules") and not is_list)
        self.files.buffers[path] = Buffer(item.uri, path, item.text, item.version, holds_rules or not path.suffix)
        self._edited.add(item.uri)
        self.note_disk()

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if buffer := self.files.buffers.get(self.path_of(params.text_document.uri)):
            for change in params.content_changes:
                buffer.text = self.columns.changed(buffer.text, change)
            buffer.version = params.text_document.version
            self._edited.add(buffer.uri)
            self._check_in(_PAUSE_SECONDS)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        self._edited.add(params.text_document.uri)
        self.note_disk()

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.files.buffers.pop(self.path_of(params.text_document.uri), None)
        self._edited.add(params.text_document.uri)
        self._check_in(0)

    def wind_down(self, params: object = None) -> None:
        self._is_wound_down = True
        self._stop_checking()

    def leave(self, params: object = None) -> None:
        self.exit_code = 0 if self._is_wound_down else 1  # as the protocol asks

    def _stop_checking(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _check_in(self, seconds: float) -> None:
        self._stop_checking()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._check)

    def _check(self) -> None:
        rulesets = self.rulesets.of_open_files()
        builds = [ruleset.build() for ruleset in rulesets]
        if self._edited or builds != self._builds:
            self._publish(list(zip(rulesets, builds, strict=True)))
            self._builds, self._edited = builds, set()
        self._check_in(_POLL_SECONDS)

    def _publish(self, checked: list[tuple[OpenRuleset, Build]]) -> None:
        found: dict[str, list[types.Diagnostic]] = defaultdict(list)
        for ruleset, build in checked:
            earlier = {uri: each.copy() for uri, each in found.items()}  # two rulesets may share a file
            for fault in faults_of(build):
                uri = self.uri_of(ruleset.path_of(fault.at.source.name))
                if (diagnostic := self.diagnostic(ruleset, fault)) not in earlier.get(uri, []):
                    found[uri].append(diagnostic)
        for uri in sorted({*found, *self._published, *self._edited}):
            if uri in self._edited or found.get(uri) != self._published.get(uri):
                buffer = self.files.buffers.get(self.path_of(uri))
                params = types.PublishDiagnosticsParams(uri, found.get(uri, []), buffer.version if buffer else None)
                self.text_document_publish_diagnostics(params)
        self._published = dict(found)
