"""The HTML page in Chromium."""

import re
import shutil

import pytest
from page_samples import MARKUP, STORY, marked, markup_everywhere, rules

from ruledsl import Report

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need chromium on the PATH")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. A script's error, a breach of the page's policy or a request for another file fails the test."""
    faults = []

    def open_page(html, **options):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def test_slots_and_their_evidence_lead_to_each_other(show):
    page = show(rules().extract("Nothing yet.\n" * 3000 + STORY).to_html())
    expect(page.locator("mark").first).not_to_be_in_viewport()
    page.click("dd > a:text('Norra')")
    expect(page.locator("mark.lit")).to_have_text("Norra")
    expect(page.locator("mark.lit")).to_be_in_viewport()
    page.click("mark:text('Bo Lind')")
    expect(page.locator("dd > a.lit")).to_have_text("Bo Lind")
    expect(page.locator("dd > a.lit")).to_be_in_viewport()


def test_keys_reach_a_mention_its_rule_and_its_chain(show):
    page = show(rules().extract(STORY).to_html())
    for key in ["Tab", "ArrowRight", "ArrowRight", "Enter"]:  # the first mark is the evidence of a whole template
        page.keyboard.press(key)
    expect(page.locator("#tip")).to_contain_text(re.compile(r"Person 3–11\s+rule: "))
    expect(page.locator("mark.chained")).to_have_text(["Ana Roig", "Ana Roig"])
    page.keyboard.press("Escape")
    expect(page.locator(".chained, .lit")).to_have_count(0)


def test_filters_and_navigation(show):
    page = show(Report(rules().extract_many(["Sudo (C++) fell."] * 200 + [STORY, "Bo\nLind left."])).to_html())
    page.click("nav button:has(bdi:text-is('150'))")
    page.keyboard.press("j")
    expect(page.locator("h2:text-is('151')")).to_be_in_viewport()
    expect(page.locator("nav [aria-current]")).to_have_text("151")
    page.fill("#search", "(c++")
    expect(page.locator("#count")).to_have_text("200 of 202 documents")
    page.fill("#search", "bo lind")
    expect(page.locator("article:not([hidden]) h2")).to_have_text(["201", "202"])
    page.check("#only")
    expect(page.locator("article:not([hidden]) h2")).to_have_text(["201"])
    page.click("#legend button:has-text('Person')")
    expect(page.locator("mark:text('Ana Roig')").first).to_have_css("box-shadow", "none")
    expect(page.locator("mark:text('Norra')")).not_to_have_css("box-shadow", "none")


def test_search_goes_to_a_match_far_down_a_text(show):
    page = show(rules().extract("Nothing yet.\n" * 3000 + STORY).to_html())
    page.keyboard.type("/bought norra\n")
    expect(page.locator("mark:text('Norra')")).to_be_in_viewport()


def test_a_span_too_deep_to_draw_is_selected(show):
    page = show(marked("😀bcdefghijklmnopqrst", [(n, 20 - n) for n in range(9)]).to_html())
    page.click(".findings a")
    assert page.evaluate("getSelection().toString()") == "ijkl"


def test_markup_in_a_notebook_stays_text_and_cells_stay_apart(show):
    cells = markup_everywhere()._repr_html_() + rules().extract(STORY)._repr_html_()
    page = show(f"<meta charset=utf-8>{cells}<mark id=own>notebook</mark>")
    first, second = page.frames[1:]
    first.click(".facts a")
    first.locator("mark").last.click()
    first.locator("mark[data-type]").last.hover()
    expect(first.locator("#tip")).to_contain_text(MARKUP)
    assert (first.title(), first.locator("img").count(), page.title()) == (MARKUP, 0, "")
    expect(second.locator(".chained")).to_have_count(0)
    expect(page.locator("#own")).to_have_css("background-color", "rgb(255, 255, 0)")


def test_a_narrow_window_without_scripts_shows_everything(show):
    page = show(rules().extract(STORY).to_html(), java_script_enabled=False, viewport={"width": 360, "height": 900})
    for selector in ["mark:text('Norra')", ".template >> nth=0", ".facts"]:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#search")).to_be_hidden()
