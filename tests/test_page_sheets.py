"""The report's drawing of pages."""

import json

import pytest

import ruledsl

HTMLParser = pytest.importorskip("selectolax.lexbor").LexborHTMLParser

RULES = 'use std.layout\nphase p { rule r: t:"Total" -> Sum on Number right of t }'
BOXES = [
    {"text": "<b>Shop</b>", "box": [10, 10, 120, 30]},
    {"text": "Total", "box": [10, 50, 60, 70]},
    {"text": "EUR 9.50", "box": [200, 50, 280, 70]},
    {"text": "Thanks", "box": [10, 10, 70, 30], "page": 2},
]


@pytest.mark.parametrize("interface", ["command", "python"])
def test_an_annotation_is_boxed_where_it_lies(cli, tmp_path, interface):
    (tmp_path / "r.rules").write_text(RULES)
    (tmp_path / "a.json").write_text(json.dumps({"boxes": BOXES}))
    if interface == "command":
        html = cli("run", "r.rules", "a.json", "--format", "html").stdout
    else:
        html = ruledsl.Report(ruledsl.compile(RULES).extract_many(ruledsl.read("a.json"))).to_html()
    [sheet] = HTMLParser(html).css("svg")
    assert [each.text() for each in sheet.css("svg > text")] == ["<b>Shop</b>", "Total", "EUR 9.50"]
    [box] = sheet.css(".field rect")
    x, y, width, height = (float(box.attributes[name]) for name in ("x", "y", "width", "height"))
    assert (x, y, x + width, y + height) == pytest.approx((240, 50, 280, 70), abs=1)


def test_plain_text_has_no_pages():
    assert "<svg" not in ruledsl.compile(RULES).extract("Total 9.50").to_html()
