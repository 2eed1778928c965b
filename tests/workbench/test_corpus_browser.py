import json

import pytest
from corpus_samples import EDITED, GOLD, RULES, TEXTS
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def panel_of(page, title):
    page.get_by_role("tab", name=title).click()
    return page.get_by_role("tabpanel", name=title)


def edit(page, text):
    page.get_by_role("textbox", name="Rules editor").press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(text)


def test_searching(workbench, browser_page):
    page = browser_page(workbench(RULES, [*TEXTS, *["The <b>new</b> treasurer."] * 120]))
    panel = panel_of(page, "Search")
    panel.get_by_label("Pattern").fill("post:@Psot")
    page.keyboard.press("Enter")
    panel.get_by_role("button", name="Use @Post").click()
    expect(panel.get_by_role("status")).to_have_text("122 matches in 122 of 123 documents")
    expect(panel.get_by_role("listitem").nth(2)).to_contain_text("<b>new</b>")
    panel.get_by_role("button", name="Show more").click()
    expect(panel.get_by_role("listitem")).to_have_count(122)
    panel.get_by_role("button", name="Omar Haddad").click()
    expect(page.locator("#text .pointed")).to_have_text("chairman")
    panel.get_by_label("Show").select_option(label="Tally of post")
    expect(panel.get_by_role("row", name="121 treasurer")).to_be_visible()


def test_changes_follow_an_edit_until_it_is_saved(workbench, browser_page):
    page = browser_page(workbench(RULES, TEXTS))
    panel = panel_of(page, "Changes")
    expect(panel.get_by_text("no unsaved edit")).to_be_visible()
    edit(page, EDITED)
    expect(panel.get_by_role("status")).to_have_text("1 gained in 1 of 3 documents")
    panel.get_by_role("button", name='post = "chairman"').click()
    expect(page.locator("#text")).to_contain_text("Omar Haddad")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(panel.get_by_text("no unsaved edit")).to_be_visible()
    expect(panel.get_by_role("listitem")).to_have_count(0)


def test_scores_follow_an_edit(workbench, browser_page):
    page = browser_page(workbench(RULES, GOLD))
    panel = panel_of(page, "Scores")
    expect(panel.get_by_role("row", name="Job.post")).to_contain_text("66.7")
    edit(page, EDITED)
    expect(panel.get_by_role("row", name="Job.post")).to_contain_text("100.0 +33.3")
    panel.get_by_role("button", name="1 spurious", exact=True).click()
    expect(panel.get_by_role("list", name="names.person").get_by_role("listitem")).to_have_count(1)
    panel.get_by_role("button", name='spurious Person "New York"').click()
    expect(page.locator("#text .pointed").first).to_contain_text("New York")
    panel.get_by_role("button", name="main.rules:4").click()
    expect(page.locator(".cm-activeLine")).to_contain_text("rule person")


def test_gold_that_is_not_among_the_documents_opens_in_a_dialog(workbench, browser_page):
    files = {"gold.jsonl": "\n".join(map(json.dumps, GOLD))}
    page = browser_page(workbench(RULES, ["Another."], files, gold=["gold.jsonl"]))
    panel_of(page, "Scores").get_by_role("button", name='spurious Person "New York"').click()
    dialog = page.get_by_role("dialog", name="Gold document d1")
    expect(dialog.locator("mark")).to_have_text("New York")
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)
