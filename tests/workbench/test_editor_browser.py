"""The editor component alone, under a policy that allows no inline style, with hooks that record their calls."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

RULES = '# 😀😀\nphase names {\n  rule person: @Frist "x" -> Person\n}\n'
START = RULES.index("@Frist")
PAGE = '<!doctype html><link rel="stylesheet" href="/static/theme.css"><main></main>'
SET_UP = """async ([text, start]) => {
  const { createEditor } = await import("/static/editor/editor.js");
  window.calls = [];
  const hook = (title, answer) => async (...given) => (calls.push([title, ...given]), answer);
  window.editor = createEditor(document.querySelector("main"), {
    onChange: hook("change"),
    onSave: hook("save"),
    definition: hook("definition"),
    hover: hook("hover", { start, end: start + 6, title: "<b>list</b>", lines: ["2 entries"] }),
    complete: hook("complete", [{ label: "@Fristen", kind: "list", detail: "a list", insert: "@Fristen", start }]),
  });
  editor.open("main.rules", text);
  editor.focus();
}"""


@pytest.fixture
def page(chromium, workbench):
    page, faults = chromium.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    headers = {"Content-Type": "text/html", "Content-Security-Policy": "default-src 'self'; img-src data:"}
    page.route("**/alone", lambda route: route.fulfill(body=PAGE, headers=headers))
    page.goto(f"http://127.0.0.1:{workbench().port}/alone")
    page.evaluate(SET_UP, [RULES, START])
    yield page
    page.close()
    assert faults == []


def calls(page, title):
    return [given for name, *given in page.evaluate("calls") if name == title]


def text(page, name="main.rules"):
    return page.evaluate("(name) => editor.text(name)", name)


def test_assistance_counts_code_points(page):
    word = page.locator(".rules-list")
    expect(word).to_have_text("@Frist")
    word.click(modifiers=["ControlOrMeta"], position={"x": 1, "y": 5})
    assert calls(page, "definition") == [["main.rules", START]]
    word.hover()
    expect(page.locator(".cm-card")).to_have_text("<b>list</b>2 entries")
    word.click(position={"x": word.bounding_box()["width"] - 1, "y": 5})
    page.keyboard.type("e")
    page.get_by_role("option", name="@Fristen").click()
    assert calls(page, "complete")[0][2] == START + len("@Friste")
    assert text(page) == RULES.replace("@Frist", "@Fristen")


@pytest.mark.parametrize("by", ["mouse", "key"])
def test_a_quick_fix(page, by):
    fault = {"severity": "error", "code": "E1", "message": "unknown list", "help": "did you mean `@First`?"}
    fault |= {"start": START, "end": START + 6, "replacement": "@First"}
    page.evaluate("(fault) => { editor.setDiagnostics('main.rules', [fault]); editor.showLine(3); }", fault)
    expect(page.locator(".cm-lintRange-error")).to_have_text("@Frist")
    if by == "key":
        page.keyboard.press("ControlOrMeta+.")
    else:
        page.locator(".cm-lintRange-error").hover()
        page.get_by_role("button", name="Change to @First").click()
    assert calls(page, "change") == [["main.rules", RULES.replace("Frist", "First")]]


def test_each_file_has_its_own_history(page):
    page.evaluate("editor.showLine(2)")
    page.keyboard.press("ControlOrMeta+/")
    commented = RULES.replace("phase", "# phase")
    page.evaluate("editor.open('posts.txt', 'rule one')")
    expect(page.locator(".rules-keyword")).to_have_count(0)
    page.keyboard.type("(")
    page.evaluate("editor.replace('main.rules', 'use std.names')")
    assert calls(page, "change")[-1] == ["main.rules", "use std.names"]
    page.evaluate("editor.open('main.rules', 'use std.names')")
    for earlier in (commented, RULES):
        page.keyboard.press("ControlOrMeta+z")
        assert text(page) == earlier
    assert text(page, "posts.txt") == "(rule one"
    page.keyboard.press("ControlOrMeta+s")
    assert calls(page, "save") == [[]]


def test_a_file_that_is_read_only_takes_no_typing(page):
    page.evaluate("editor.open('library.rules', 'use a', { readOnly: true })")
    page.keyboard.type("x\n")
    assert text(page, "library.rules") == "use a"


@pytest.mark.parametrize(("typed", "left"), [("use a", "use a"), ("(", f"({RULES})")], ids=["word", "bracket"])
def test_typing_over_a_selection_makes_no_inline_style(page, typed, left):
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(typed)
    assert text(page) == left
