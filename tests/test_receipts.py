"""The `receipts` ruleset on OCR files, alone and with a learned layout; and the page that a test's text makes."""

import json
import shutil
from pathlib import Path

import pytest

import ruledsl
from ruledsl.testing import run_tests

EXAMPLE = Path(__file__).parent.parent / "examples" / "receipts"


def records(output):
    return [
        [fill["value"] for fill in template["slots"].values()]
        for result in map(json.loads, output.splitlines())
        for template in result["templates"]
    ]


@pytest.mark.slow
def test_the_example_reads_its_scans(cli):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    assert cli("test", "--min-coverage", 100).exit_code == 0
    assert records(cli("run", "--format", "jsonl").stdout) == [
        ["Heron Chandlery Ltd", "23/04/2024", "14 Quay Street Whitby YO21 1AB", "£17.75", 2.96],
        ["Blue Wren Diner", "03/29/24", "410 Harbor Ave Salem, MA 01970", "75.13", 4.13],
        ["Lark Ferry Kiosk", "7 May 2024", "2 Pier Road Oban PA34 4DB", "6.50"],
    ]


def scan(day, total):
    """Of a shop whose address the rules cannot tell."""
    lines = ["Wren Stores Ltd", "Behind the old mill", "Tel 01632 960142", f"Date {day}", "Rope", f"Total {total}"]
    return {"boxes": [{"text": text, "box": [0, 30 * n, 12 * len(text), 30 * n + 24]} for n, text in enumerate(lines)]}


@pytest.mark.slow
def test_a_learned_layout_supplies_what_the_rules_miss(cli):
    examples = []
    for name, day, total in [("a", "13/01/2024", "4.50"), ("b", "14/02/2024", "12.00"), ("c", "15/03/2024", "7.25")]:
        Path(f"{name}.json").write_text(json.dumps(scan(day, total)))
        fields = {"company": "Wren Stores Ltd", "date": day, "address": "Behind the old mill", "total": total}
        examples.append(json.dumps({"file": f"{name}.json", "fields": fields}))
    Path("train.jsonl").write_text("\n".join(examples[:2]))
    assert cli("learn", "train.jsonl", "--method", "layout", "-o", "shops.rules").exit_code == 0
    Path("both.rules").write_text(
        'use std.layout\nlayout Company, Date, Address, Total from "shops.layout.json"\nuse receipts.learned'
    )
    alone, both = (
        records(cli("run", rules, "c.json", "--format", "jsonl").stdout) for rules in ("receipts", "both.rules")
    )
    assert alone == [["Wren Stores Ltd", "15/03/2024", "7.25"]]
    assert both == [["Wren Stores Ltd", "15/03/2024", "Behind the old mill", "7.25"]]


@pytest.mark.parametrize(
    ("lines", "has_passed"),
    [
        ('text "Net   Tax" "10    2" expect Found "2"', True),
        ('text "Tax   Net" "10    2" expect Found "2"', False),
        ('text "Tax\\f7" expect no Found', True),
        ('text "Net\\tTax" "10\\t2" expect Found "2"', True),
        ('text "a  Tax" expect Line{left = 18, top = 0, width = 18, size = 10} "Tax"', True),
        ('text "Tax" "2" given Line "Tax" expect no Found', True),
        ('text "" expect no Page', True),
    ],
)
def test_the_text_of_a_test_is_typed_on_a_page(lines, has_passed):
    rules = ruledsl.compile(
        f'use std.layout\nphase p {{ rule r: t:"Tax" -> Found on Number below t }}\ntest "t" {{ {lines} }}'
    )
    assert [verdict.has_passed for verdict in run_tests(rules)] == [has_passed]
