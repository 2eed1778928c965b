"""`ruledsl lsp` in a process of its own, driven by pygls's client."""

import asyncio
import json
import sys

import pytest
from editing_samples import FILES, offset_of, write_files
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from ruledsl.shipped import shipped_file

pytestmark = pytest.mark.slow

MAIN, NAMES, DEALS, FIRMS = "main.rules", "parts/names.rules", "deals.rules", "parts/firms.csv"


class Editor:
    def __init__(self, folder):
        self.folder, self.texts, self.diagnostics = folder, {}, {}
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def note(params):
            self.diagnostics[params.uri] = list(params.diagnostics)

        self.wait(self.client.start_io(sys.executable, "-P", "-m", "ruledsl", "lsp", "--stdio"))
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
        self.tell("initialized", types.InitializedParams())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 30))

    def ask(self, method, params):
        async def asking():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(asking())

    def tell(self, method, params):
        async def telling():
            self.client.protocol.notify(method, params)

        self.wait(telling())

    def uri(self, name):
        return name if name.startswith("untitled:") else (self.folder / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None):
        self.texts[name] = (self.folder / name).read_text(encoding="utf-8") if text is None else text
        item = types.TextDocumentItem(self.uri(name), "ruledsl", 1, self.texts[name])
        self.tell("textDocument/didOpen", types.DidOpenTextDocumentParams(item))

    def close(self, name):
        del self.texts[name]
        self.tell("textDocument/didClose", types.DidCloseTextDocumentParams(self.document(name)))

    def position(self, name, marked):
        lines = self.texts[name][: offset_of(self.texts[name], marked)].split("\n")
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def at(self, name, marked):
        return {"text_document": self.document(name), "position": self.position(name, marked)}

    def range(self, name, text):
        return types.Range(self.position(name, f"|{text}"), self.position(name, f"{text}|"))

    def replace(self, name, old, new):
        change = types.TextDocumentContentChangePartial(self.range(name, old), new)
        self.texts[name] = self.texts[name].replace(old, new, 1)
        versioned = types.VersionedTextDocumentIdentifier(2, self.uri(name))
        self.tell("textDocument/didChange", types.DidChangeTextDocumentParams(versioned, [change]))

    def shows(self, name, *codes):
        """Waits until the file has just these diagnostics."""
        for _ in range(600):
            found = self.diagnostics.get(self.uri(name))
            if found is not None and tuple(each.code for each in found) == codes:
                return found
            self.wait(asyncio.sleep(0.02))
        pytest.fail(f"{name} has {found}")


def edited(text, edits):
    lines = text.split("\n")

    def offset(position):
        line = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(each) + 1 for each in lines[: position.line]) + len(line)

    for edit in reversed(edits):
        text = text[: offset(edit.range.start)] + edit.new_text + text[offset(edit.range.end) :]
    return text


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    yield editor
    editor.ask("shutdown", None)
    editor.tell("exit", None)
    process = editor.client._server
    assert (editor.wait(process.wait()), editor.wait(process.stderr.read())) == (0, b"")
    editor.wait(editor.client.stop())
    editor.loop.close()


@pytest.fixture
def editor(started):
    top = started.folder
    started.folder = write_files(top / f"my règles #{len(list(top.iterdir()))}")
    yield started
    for name in list(started.texts):
        started.close(name)
    started.folder = top


def test_diagnostics_are_those_of_check_and_a_quick_fix_clears_them(editor, cli):
    text = FILES[MAIN].replace("extend @Firm", "extend @Frim")
    write_files(editor.folder, {MAIN: text})
    [checked] = json.loads(cli("check", editor.folder / MAIN, "--format", "json").stdout)
    editor.open(MAIN)
    [shown] = editor.shows(MAIN, checked["code"])
    assert shown.message == f"{checked['message']}\nhelp: {checked['help']}"
    assert shown.range == editor.range(MAIN, "@Frim")
    params = types.CodeActionParams(editor.document(MAIN), shown.range, types.CodeActionContext([shown]))
    [action] = editor.ask("textDocument/codeAction", params)
    assert edited(text, action.edit.changes[editor.uri(MAIN)]) == FILES[MAIN]
    editor.replace(MAIN, "@Frim", "@Firm")
    editor.shows(MAIN)


def test_a_part_is_checked_through_its_main_file_and_its_errors_show_on_the_use(editor):
    editor.open(DEALS)
    editor.shows(DEALS)
    editor.replace(DEALS, "t:Company", "t:Compny")
    editor.shows(DEALS, "unknown-type")
    [relayed] = editor.shows(MAIN, "unknown-type")
    assert relayed.range.start == types.Position(1, 4)
    assert relayed.related_information[0].location == types.Location(editor.uri(DEALS), editor.range(DEALS, "Compny"))
    editor.close(DEALS)
    editor.shows(MAIN)
    editor.shows(DEALS)


def test_the_project_file_chooses_among_users_and_sets_limits(editor):
    (editor.folder / MAIN).rename(editor.folder / "whole.rules")
    project = 'rules = "whole.rules"\n'
    write_files(editor.folder, {"a.rules": 'use "deals.rules"', "ruledsl.toml": project})
    editor.open(DEALS)
    editor.shows(DEALS)
    write_files(editor.folder, {"ruledsl.toml": project + "limits = { clause_goals = 1 }"})
    editor.shows(DEALS, "limit", "limit", "limit")


def test_lists_count_unsaved_and_as_they_change_on_disk(editor):
    editor.open(NAMES)
    editor.open(FIRMS, "name,land\nAcme,uk\nLark,fr\nKite,de\n")
    assert (
        "4 entries" in editor.ask("textDocument/hover", types.HoverParams(**editor.at(NAMES, "@|Firm"))).contents.value
    )
    editor.replace(FIRMS, "Kite,de", "Kite,de,x,y")
    editor.shows(FIRMS, "bad-table")
    editor.shows(NAMES, "bad-table")
    editor.close(FIRMS)
    editor.shows(NAMES)
    (editor.folder / FIRMS).unlink()
    editor.shows(NAMES, "unreadable-file")
    write_files(editor.folder, {FIRMS: FILES[FIRMS]})
    editor.shows(NAMES)


def test_an_untitled_file_with_a_bom_crlf_and_wide_characters(editor):
    name = "untitled:Untitled-1"
    editor.open(name, '\ufeffgazetteer @A {"😀"} define B = @Aa\r\n# \u2028\f\r\nphase p {rule r: "😀😀" Wrd B->X}')
    shown = editor.shows(name, "unknown-list", "unknown-type")
    assert [each.range for each in shown] == [editor.range(name, "@Aa"), editor.range(name, "Wrd")]
    editor.replace(name, "Wrd", "Word")
    editor.replace(name, "@Aa", "@")
    items = editor.ask("textDocument/completion", types.CompletionParams(**editor.at(name, "= @|"))).items
    assert '{"😀"} define B = @A\r\n' in edited(editor.texts[name], [items[0].text_edit])
    editor.replace(name, "= @", "= @A")
    editor.shows(name)
    params = types.DocumentFormattingParams(editor.document(name), types.FormattingOptions(2, True))
    formatted = edited(editor.texts[name], editor.ask("textDocument/formatting", params))
    assert formatted.startswith('\ufeffgazetteer @A { "😀" }')
    assert "B -> X" in formatted
    assert formatted.count("\n") == formatted.count("\r\n")


def test_navigation_and_symbols(editor):
    editor.open(MAIN)
    [place] = editor.ask("textDocument/definition", types.DefinitionParams(**editor.at(MAIN, "@|Firm")))
    assert (place.uri, place.range.start) == (editor.uri(NAMES), types.Position(1, 10))
    params = types.ReferenceParams(types.ReferenceContext(False), **editor.at(MAIN, "@|Firm"))
    assert [each.uri for each in editor.ask("textDocument/references", params)] == [editor.uri(MAIN), editor.uri(NAMES)]
    params = types.DocumentHighlightParams(**editor.at(MAIN, "|Gap"))
    assert [each.range.start.line for each in editor.ask("textDocument/documentHighlight", params)] == [3, 5]
    symbols = editor.ask("textDocument/documentSymbol", types.DocumentSymbolParams(editor.document(MAIN)))
    assert [each.name for each in symbols] == ["Gap", "@Firm", "naming", "a deal"]
    found = editor.ask("workspace/symbol", types.WorkspaceSymbolParams("meets"))
    assert (editor.uri(DEALS), "deals") in [(each.location.uri, each.container_name) for each in found]


def test_rename_reaches_every_ruleset_that_shares_the_file(editor):
    files = FILES | {"other.rules": 'use "parts/names.rules"\nphase p { rule r: "😀" @Firm -> Named }\n'}
    write_files(editor.folder, files)
    editor.open(MAIN)
    place = editor.at(MAIN, "@|Firm")
    assert editor.ask("textDocument/prepareRename", types.PrepareRenameParams(**place)).placeholder == "@Firm"
    changes = editor.ask("textDocument/rename", types.RenameParams(**place, new_name="House")).changes
    for name, text in files.items():
        assert edited(text, changes.get(editor.uri(name), [])) == text.replace("@Firm", "@House")
    with pytest.raises(JsonRpcException, match="is not a name"):
        editor.ask("textDocument/rename", types.RenameParams(**place, new_name="a b"))


def test_a_part_of_a_shipped_ruleset_has_no_false_errors(editor):
    name = str(shipped_file("business/acquisitions.rules"))
    editor.open(name)
    editor.shows(name)
    [place, *_] = editor.ask("textDocument/definition", types.DefinitionParams(**editor.at(name, ":|Clause")))
    assert "/std/clauses/" in place.uri


@pytest.mark.parametrize(
    "text", ["", "\0\1", 'use "\\u0000"', "define A = " + "(" * 9000 + "B" + ")" * 9000, '@."'], ids=len
)
def test_every_request_is_answered_on_any_text(editor, text):
    editor.open("odd.rules", text)
    document = editor.document("odd.rules")
    for position in (types.Position(0, 0), types.Position(0, 7), types.Position(5, 99)):
        for method in ("completion", "hover", "definition", "documentHighlight"):
            params = types.METHOD_TO_TYPES[f"textDocument/{method}"][2]
            editor.ask(f"textDocument/{method}", params(text_document=document, position=position))
    editor.ask("textDocument/documentSymbol", types.DocumentSymbolParams(document))
    editor.ask("textDocument/formatting", types.DocumentFormattingParams(document, types.FormattingOptions(2, True)))
    assert editor.ask("workspace/symbol", types.WorkspaceSymbolParams("naming"))
