"""The main flows of the page, in a browser."""

import re

import pytest

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

SELECT = """(words) => {
  const walker = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const start = walker.currentNode.data.indexOf(words);
  getSelection().setBaseAndExtent(walker.currentNode, start, walker.currentNode, start + words.length);
}"""


def append(page, text):
    page.get_by_role("textbox", name="Rules editor").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def marks(page, kind):
    return page.locator(f"#text mark[data-label={kind}]")


def test_results_follow_typing_and_only_saving_writes(workbench, browser_page):
    w = workbench()
    page, before = browser_page(w), (w.folder / "main.rules").read_text()
    expect(page.get_by_role("article", name="Job-1")).to_contain_text("treasurer")
    append(page, "phase more { rule post: @Psot -> Office }")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("there is no list @Psot")
    expect(page.locator(".cm-lintRange-error")).to_have_text("@Psot")
    expect(marks(page, "Person")).to_have_text("Ana Reyes")
    page.get_by_role("button", name="Fix").click()
    expect(marks(page, "Office")).to_have_text("treasurer")
    assert (w.folder / "main.rules").read_text() == before

    page.once("dialog", lambda leaving: leaving.accept())
    page.reload()
    expect(marks(page, "Office")).to_have_text("treasurer")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved main.rules")).to_be_visible()
    assert (w.folder / "main.rules").read_text() == before + "phase more { rule post: @Post -> Office }"


def test_a_slot_is_explained_down_to_its_line(workbench, browser_page):
    page = browser_page(workbench())
    page.get_by_role("article", name="Job-1").get_by_role("button", name="treasurer").click()
    trace = page.get_by_role("tabpanel", name="Explain")
    trace.get_by_role("button", name="main.rules:13").click()
    expect(page.locator(".cm-activeLine")).to_contain_text("rule hired")
    marks(page, "Person").click()
    expect(trace).to_contain_text("rule names.person")


def test_why_not_follows_the_edit_that_mends_it(workbench, browser_page):
    page = browser_page(workbench(documents=["😀😀 so Omar Haddad was made chairman.\r\nThe end."]))
    page.evaluate(SELECT, "was made chairman")
    page.get_by_role("button", name="Why not?").click()
    trace = page.get_by_role("tabpanel", name="Explain")
    expect(trace.locator("q")).to_have_text("was made chairman")
    trace.get_by_role("button", name="Job", exact=True).click()
    expect(trace.locator(".stopped")).to_have_text("made")
    append(page, 'extend phase jobs { rule made: who:Person "was made" post:@Post -> Job{person = who, post} }')
    expect(trace).to_contain_text("1 match")


def test_document_text_is_never_markup(workbench, browser_page):
    text = '<img src=x onerror="document.title=1"> Ana Reyes was named treasurer. </div><script>alert(1)</script> &amp;'
    page = browser_page(workbench(documents=[{"id": "<b>id</b>", "text": text}]))
    expect(marks(page, "Person")).to_have_text("Ana Reyes")
    assert page.locator("#text").text_content() == text
    page.keyboard.press("/")
    expect(page.get_by_role("dialog")).to_contain_text("<b>id</b><img src=x")
    expect(page.locator("main img, main script, dialog img, b")).to_have_count(0)


def test_crossing_marks_and_a_long_text_are_drawn_whole(workbench, browser_page):
    rules = 'phase p each { rule a: "a b" -> A rule b: "b c" -> B rule c: "b" -> C }'
    text = "😀 a b c\n" * 5_000
    page = browser_page(workbench(rules, [text]))
    expect(page.locator("#text mark").first).to_have_text("a b")
    page.locator("#text").press("End")
    expect(page.locator("#text > div").last.locator("mark").last).to_have_text(" c")
    assert page.locator("#text").text_content() == text
    page.get_by_role("button", name="A 5,000").click()
    expect(page.locator("#text > div").last.locator("mark[data-label=B]").last).to_have_text("b c")


def test_a_chain_lights_up(workbench, browser_page):
    rules = 'phase p { rule r: "Ms." n:TitleWord+ -> Person on n }\ncoref Person'
    page = browser_page(workbench(rules, ["Ms. Ana Vik left. She waved. Ms. Eva Paz stayed."]))
    marks(page, "Person").first.hover()
    expect(page.locator("#text .lit")).to_have_text(["Ana Vik", "She"])


def test_a_change_on_disk_is_followed_and_never_overwritten(workbench, browser_page):
    w = workbench()
    page, file = browser_page(w), w.folder / "main.rules"
    editor = page.get_by_role("textbox", name="Rules editor")
    file.write_text(file.read_text() + "# first\n")
    expect(editor).to_contain_text("# first")
    (w.folder / "posts.txt").write_text("chairman\n")
    expect(page.get_by_role("article", name="Job-1")).to_have_count(0)

    append(page, "# mine")
    file.write_text(theirs := file.read_text() + "# theirs\n")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Load the version on disk").click()
    expect(editor).to_contain_text("# theirs")
    assert file.read_text() == theirs
    editor.press("Control+z")
    expect(editor).to_contain_text("# mine")


def test_one_of_ten_thousand_documents_is_found(workbench, browser_page):
    w = workbench(documents=[f"Item {number} is with Ana Reyes." for number in range(10_000)])
    page = browser_page(w)
    page.get_by_role("button", name="Choose a document").click()
    page.get_by_role("searchbox").fill("item 9876 ")
    expect(page.get_by_role("dialog")).to_contain_text("1 document")
    page.keyboard.press("Enter")
    expect(page.locator("#position")).to_have_text("9,877 of 10,000")
    page.keyboard.press("]")
    expect(page.locator("#text")).to_contain_text("Item 9877")
    expect(page).to_have_url(re.compile("#9878$"))

    w.server.stop()
    expect(page.get_by_text("The workbench has stopped.")).to_be_visible()


def test_a_selection_becomes_a_test_and_an_entry(workbench, browser_page):
    page = browser_page(workbench(documents=["Ana Reyes was named auditor."]))
    page.evaluate(SELECT, "auditor")
    page.get_by_role("button", name="Add to a list").click()
    page.get_by_role("combobox", name="List").press_sequentially("@Post\n")
    expect(page.get_by_role("article", name="Job-1")).to_contain_text("auditor")
    page.evaluate(SELECT, "auditor")
    page.get_by_role("button", name="Make a test").click()
    page.get_by_role("button", name="Add test").click()
    expect(page.get_by_role("textbox", name="Rules editor")).to_contain_text('expect Job{person = "Ana Reyes"')
    expect(page.get_by_role("tabpanel", name="Tests")).to_contain_text("1 test passed, 0 failed")


def test_marked_examples_become_a_rule(workbench, browser_page):
    page = browser_page(workbench(documents=["Take 20 mg for 30 days.\nThen 5 mg at 8.\nOr 75 mg.\nLast, 10 mg."]))
    for dose in ("20 mg", "5 mg", "75 mg"):
        page.evaluate(SELECT, dose)
        page.get_by_role("button", name="Mark as").click()
        page.keyboard.type("Dose\n")
        expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("button", name="Propose rules").click()
    expect(page.get_by_role("tabpanel", name="Learn")).to_contain_text("Support 3, precision 100%, 1 not yet judged")
    page.keyboard.press("a")
    expect(marks(page, "Dose")).to_have_text(["20 mg", "5 mg", "75 mg", "10 mg"])
