"""References and rename. They follow a name into every ruleset that shares one of its files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsprotocol import types

from ruledsl.editing import navigation
from ruledsl.editing import rename as renames
from ruledsl.errors import Error
from ruledsl.lsp.server import Cursor, Refusal, RulesServer
from ruledsl.shipped import SHIPPED

_PACKAGE = Path(__file__).parent.parent


def references(server: RulesServer, params: types.ReferenceParams) -> list[types.Location]:
    found: dict[tuple[Path, int], types.Location] = {}
    for ruleset, build, name, offset in _everywhere(server, server.cursor(params.text_document.uri, params.position)):
        for each in navigation.references(build, name, offset):
            if params.context.include_declaration or not each.declares:
                found[ruleset.path_of(each.at.source.name), each.at.start] = server.location(ruleset, each.at)
    return list(found.values())


def prepare_rename(server: RulesServer, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    if not (cursor := server.cursor(params.text_document.uri, params.position)):
        return None
    with _refusing(cursor):
        found = renames.renamable(cursor.build, cursor.name, cursor.offset)
    return found and types.PrepareRenamePlaceholder(server.location(cursor.ruleset, found.at).range, found.at.text)


def rename(server: RulesServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    first = server.cursor(params.text_document.uri, params.position)
    if not first or not (found := navigation.occurrence_at(first.build, first.name, first.offset)):
        return None
    edits: dict[str, dict[int, types.TextEdit]] = defaultdict(dict)
    for cursor in _everywhere(server, first):
        ruleset, build, name, offset = cursor
        with _refusing(cursor):
            for at, text in renames.rename(build, name, offset, params.new_name, ruleset.compile):
                location = server.location(ruleset, at)
                edits[location.uri][at.start] = types.TextEdit(location.range, text)
    if edits and (caution := renames.caution(first.build, found.symbol)):
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, caution))
    return types.WorkspaceEdit(changes={uri: [each[start] for start in sorted(each)] for uri, each in edits.items()})


@contextmanager
def _refusing(cursor: Cursor) -> Iterator[None]:
    if cursor.ruleset.main.is_relative_to(_PACKAGE):
        raise Refusal("cannot rename in a shipped file: adapt it with `extend` and `disable`, or copy it")
    try:
        yield
    except Error as error:
        raise Refusal(str(error)) from None


def _everywhere(server: RulesServer, first: Cursor | None) -> list[Cursor]:
    """A cursor on the name in each of those rulesets."""
    server.files.search_again()
    cursors, seen = [first] if first else [], set()
    for ruleset, build, name, offset in cursors:
        for each in navigation.references(build, name, offset):
            file, path = each.at.source.name, ruleset.path_of(each.at.source.name)
            is_shorthand = navigation.occurrence_at(build, file, each.at.start) is not each
            if path in seen or file.startswith(SHIPPED) or is_shorthand:
                continue
            seen.add(path)
            for other in server.rulesets.all_with(path):
                if all(other.main != cursor.ruleset.main for cursor in cursors):
                    cursors.append(Cursor(other, other.build(), other.name_of(path), each.at.start))
    return cursors
