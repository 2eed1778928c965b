"""Answers the requests that concern one file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lsprotocol import types

from ruledsl.compiler.driver import deep_stack
from ruledsl.diagnostics import Location
from ruledsl.editing import completion, hover, navigation
from ruledsl.editing.index import index_of
from ruledsl.editing.occurrences import occurrences_in
from ruledsl.editing.outline import Heading
from ruledsl.errors import CompileError, Error
from ruledsl.lsp.server import Refusal, RulesServer
from ruledsl.syntax.formatter import format_rules

_MOST_SYMBOLS = 1_000
# By their names in both of the protocol's tables of kinds, if they are not given apart.
_KINDS = {
    "list": "Enum",
    "define": "Constant",
    "template": "Struct",
    "type": "Class",
    "shape": "Class",
    "slot": "Field",
    "feature": "Property",
    "choice": "EnumMember",
    "function": "Function",
    "relation": "Interface",
    "phase": "Module",
    "sieve": "Module",
    "stage": "Module",
    "ruleset": "Module",
    "rule": "Method",
    "test": "Event",
    "keyword": "Keyword",
    "file": "File",
    "folder": "Folder",
}


def complete(server: RulesServer, params: types.CompletionParams) -> types.CompletionList:
    items: list[types.CompletionItem] = []
    if cursor := server.cursor(params.text_document.uri, params.position):
        path, source = server.path_of(params.text_document.uri), server.source_of(params.text_document.uri)
        for place, each in enumerate(completion.complete(cursor.build, cursor.name, source.text, cursor.offset)):
            edit = types.TextEdit(server.range_in(path, Location(source, each.start, cursor.offset)), each.insert)
            kind = types.CompletionItemKind[_KINDS.get(each.kind, "Variable")]
            items.append(
                types.CompletionItem(
                    each.label, kind=kind, detail=each.detail or None, sort_text=f"{place:05}", text_edit=edit
                )
            )
    return types.CompletionList(is_incomplete=False, items=items)


def describe(server: RulesServer, params: types.HoverParams) -> types.Hover | None:
    cursor = server.cursor(params.text_document.uri, params.position)
    if not cursor or not (said := hover.hover(cursor.build, cursor.name, cursor.offset)):
        return None
    at = Location(cursor.build.sources[cursor.name], said.start, said.end)
    abilities = server.client_capabilities.text_document
    formats = abilities.hover.content_format if abilities and abilities.hover else None
    if types.MarkupKind.Markdown in (formats or []):
        # In fences, entries and comments stay text, whatever marks they hold.
        body = "\n".join(said.lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", said.title + body))])
        text = f"{fence}ruledsl\n{said.title}\n{fence}" + f"\n{fence}text\n{body}\n{fence}" * bool(body)
        content = types.MarkupContent(types.MarkupKind.Markdown, text)
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join([said.title, *said.lines]))
    return types.Hover(content, server.location(cursor.ruleset, at).range)


def definition(server: RulesServer, params: types.DefinitionParams) -> list[types.Location] | None:
    if not (cursor := server.cursor(params.text_document.uri, params.position)):
        return None
    places = navigation.definitions(cursor.build, cursor.name, cursor.offset)
    return [server.location(cursor.ruleset, at) for at in places] or None


def highlight(server: RulesServer, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    cursor = server.cursor(params.text_document.uri, params.position)
    if not cursor or not (found := navigation.occurrence_at(cursor.build, cursor.name, cursor.offset)):
        return None
    kinds = types.DocumentHighlightKind
    return [
        types.DocumentHighlight(server.location(cursor.ruleset, at).range, kinds.Write if declares else kinds.Read)
        for symbol, at, declares, _ in occurrences_in(index_of(cursor.build), cursor.name)
        if symbol == found.symbol
    ]


def quick_fixes(server: RulesServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, quick_fix = params.text_document.uri, types.CodeActionKind.QuickFix
    ruleset = server.rulesets.of(server.path_of(uri))
    if ruleset is None or not {quick_fix, ""} & set(params.context.only or [""]):
        return []
    name, actions = ruleset.name_of(server.path_of(uri)), []
    for fault in ruleset.build().diagnostics:
        if fault.replacement is None or fault.at.source.name != name:
            continue
        shown = server.diagnostic(ruleset, fault)
        if shown.range.start.line <= params.range.end.line and params.range.start.line <= shown.range.end.line:
            text = fault.replacement.replace("\n", _newline_of(server, uri))
            edit = types.WorkspaceEdit(changes={uri: [types.TextEdit(shown.range, text)]})
            is_touched = shown.range.start <= params.range.end and params.range.start <= shown.range.end
            title = _fix_title(fault.at.text, fault.replacement)
            actions.append(types.CodeAction(title, quick_fix, [shown], is_preferred=is_touched, edit=edit))
    return [each for each in actions if each.is_preferred] or actions


def formatting(server: RulesServer, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    """A file with syntax errors is left as it is: its diagnostics say why."""
    uri = params.text_document.uri
    path, source = server.path_of(uri), server.source_of(uri)
    try:
        with deep_stack():
            formatted = format_rules(source) if server.holds_rules(path) else source.text
    except (CompileError, RecursionError):
        return None
    except Error as error:
        raise Refusal(str(error)) from None
    whole = server.range_in(path, Location(source, 0, len(source.text)))
    return [types.TextEdit(whole, formatted.replace("\n", _newline_of(server, uri)))] * (formatted != source.text)


def outline(server: RulesServer, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    path = server.path_of(params.text_document.uri)

    def symbol(heading: Heading) -> types.DocumentSymbol:
        ranges = server.range_in(path, heading.whole), server.range_in(path, heading.at)
        kind, children = types.SymbolKind[_KINDS[heading.kind]], [symbol(each) for each in heading.children]
        return types.DocumentSymbol(heading.name, kind, *ranges, detail=heading.detail or None, children=children)

    return [symbol(heading) for heading in server.files.read(path).headings] if server.holds_rules(path) else []


def search_symbols(server: RulesServer, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    """A name fits if it has the query's letters in their order. Those that have them together come first."""
    query, found = params.query.casefold(), []
    server.files.search_again()
    for path in sorted(server.files.all_rules()):
        for heading, container in _flat(server.files.read(path).headings, None):
            letters = iter(heading.name.casefold())
            if all(letter in letters for letter in query):
                location = types.Location(server.uri_of(path), server.range_in(path, heading.at))
                kind = types.SymbolKind[_KINDS[heading.kind]]
                found.append(
                    types.SymbolInformation(name=heading.name, kind=kind, location=location, container_name=container)
                )
    return sorted(found, key=lambda each: query not in each.name.casefold())[:_MOST_SYMBOLS]


def _flat(headings: list[Heading], container: str | None) -> Iterator[tuple[Heading, str | None]]:
    for heading in headings:
        yield heading, container
        yield from _flat(heading.children, heading.name)


def _newline_of(server: RulesServer, uri: str) -> str:
    buffer = server.files.buffers.get(server.path_of(uri))
    return "\r\n" if buffer and "\r\n" in buffer.text else "\n"


def _fix_title(old: str, new: str) -> str:
    old, new = (" ".join(text.split()) for text in (old, new))
    return f"Change to `{new}`" if old and new else f"Insert `{new}`" if new else f"Remove `{old}`"
