import json

import pytest

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

TEXT = "😀 Ana Reyes was named treasurer in New York. Dr. Omar Haddad Jr agreed, said <b>the board</b>."


def test_an_audit_by_keyboard_alone(workbench, browser_page):
    w = workbench(documents=[TEXT, "Kai Lund was named chairman."])
    page = browser_page(w)
    items, keys = page.get_by_role("listbox", name="Items to audit").get_by_role("option"), page.keyboard

    def press(*names, then):
        for name in names:
            keys.press(name)
        expect(page.get_by_text(then)).to_be_visible()

    page.get_by_role("tab", name="Audit").press("Enter")
    expect(items).to_have_count(4)
    press("a", "a", "u", "r", then="2 of 4 judged")
    press("c", then="Correct the span")
    press("ArrowRight", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter", then="4 of 5 judged")

    press("s", then="Add a span")
    keys.type("The Board")
    keys.press("Tab")
    keys.type("Group")
    press("Enter", then="5 of 6 judged")

    press("j", "c", then="Correct the template")
    for _ in range(3):
        keys.press("Tab")
    keys.type("chief treasurer")
    press("Enter", then="7 of 7 judged")

    press("f", then="1 of 2 documents finished")
    expect(items.first).to_contain_text("Kai Lund")
    press("f", then="2 results have no decision yet")
    press("Enter", then="2 of 2 documents finished")
    press("u", then="0 of 2 judged")

    first, second = map(json.loads, w.bench.audit_path.read_text(encoding="utf-8").splitlines())
    assert [(each["type"], TEXT[each["start"] : each["end"]]) for each in first["annotations"]] == [
        ("Person", "Ana Reyes"),
        ("Person", "Dr. Omar Haddad Jr"),
        ("Group", "the board"),
    ]
    assert [each["slots"] for each in first["templates"]] == [
        {"person": {"value": "Ana Reyes", "start": 2, "end": 11}, "post": {"value": "chief treasurer"}}
    ]
    assert [each["text"] for each in first["ruledsl_audit"]["rejected"]["annotations"]] == ["New York", "Omar Haddad"]
    assert (first["ruledsl_audit"]["finished"], second["ruledsl_audit"]["finished"]) == (True, False)


def test_an_audit_by_mouse(workbench, browser_page):
    w = workbench(documents=["Ana Reyes met Kai Lund, the cook"])
    page = browser_page(w)

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.get_by_role("tab", name="Audit").click()
    expect(page.get_by_text("0 of 2 judged")).to_be_visible()
    page.locator("#text").get_by_text("Kai Lund").last.click()
    click("Accept")
    expect(page.get_by_text("1 of 2 judged")).to_be_visible()
    page.locator("#text").get_by_text("Kai Lund").last.select_text()
    click("Add as a span")
    page.get_by_label("Type", exact=True).fill("Cook")
    click("Save decision")
    click("Add template")
    click("Use selection for person")
    page.get_by_label("post", exact=True).fill("cook")
    click("Save decision")
    expect(page.get_by_text("3 of 4 judged")).to_be_visible()

    line = json.loads(w.bench.audit_path.read_text())
    assert [(each["type"], each["text"]) for each in line["annotations"]] == [
        ("Cook", "Kai Lund"),
        ("Person", "Kai Lund"),
    ]
    assert line["templates"] == [
        {"type": "Job", "slots": {"person": {"value": "Kai Lund", "start": 14, "end": 22}, "post": {"value": "cook"}}}
    ]
