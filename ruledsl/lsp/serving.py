"""Joins the protocol's methods to their handlers, and serves them."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from lsprotocol import types

from ruledsl.lsp import features, renaming
from ruledsl.lsp.rulesets import ProjectFinder
from ruledsl.lsp.server import Refusal, RulesServer

_HANDLERS: dict[str, Callable[[RulesServer, Any], object]] = {
    types.INITIALIZE: RulesServer.begin,
    types.SHUTDOWN: RulesServer.wind_down,
    types.EXIT: RulesServer.leave,
    types.TEXT_DOCUMENT_DID_OPEN: RulesServer.open,
    types.TEXT_DOCUMENT_DID_SAVE: RulesServer.save,
    types.TEXT_DOCUMENT_DID_CLOSE: RulesServer.close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: RulesServer.note_disk,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: RulesServer.note_folders,
    types.WORKSPACE_SYMBOL: features.search_symbols,
    types.TEXT_DOCUMENT_COMPLETION: features.complete,
    types.TEXT_DOCUMENT_HOVER: features.describe,
    types.TEXT_DOCUMENT_DEFINITION: features.definition,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: features.highlight,
    types.TEXT_DOCUMENT_CODE_ACTION: features.quick_fixes,
    types.TEXT_DOCUMENT_FORMATTING: features.formatting,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: features.outline,
    types.TEXT_DOCUMENT_REFERENCES: renaming.references,
    types.TEXT_DOCUMENT_PREPARE_RENAME: renaming.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: renaming.rename,
}
_OPTIONS = {
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["@", ".", '"', "/"]),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
}


def serve(find_project: ProjectFinder) -> int:
    """On standard input and output, until the editor says to exit or closes them. Gives the exit code."""
    server = RulesServer(find_project)
    for method, handler in _HANDLERS.items():
        server.feature(method, _OPTIONS.get(method))(partial(handler, server))
    log = logging.StreamHandler()
    log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], Refusal)))
    logging.basicConfig(level=logging.ERROR, handlers=[log])
    protocol = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, protocol)
    return server.exit_code
