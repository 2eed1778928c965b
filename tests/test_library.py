"""Each shipped ruleset compiles without a warning, and passes the tests in its files."""

from pathlib import Path

import pytest

RULESETS = Path(__file__).parent.parent / "rulesets"


@pytest.mark.parametrize("main", sorted(RULESETS.rglob("main.rules")), ids=lambda file: file.parent.name)
def test_a_ruleset_passes(cli, main):
    result = cli("test", main)
    assert (result.exit_code, "warning" in result.stderr) == (0, False), result.output


OWN_RULES = """
gazetteer @Title { "Captain" }
gazetteer @Month { "Brumaire" }
gazetteer @Suffix { "Esq" }
gazetteer @Honorific { "Dame" }
define Initial = CapitalLetter "."
define Name = [Initial] TitleWord

phase events {
  rule signed: (@Title | @Honorific) n:Name @Suffix "signed in" @Month -> signed(n)
}

test "the libraries and the author's rules all work" {
  text "Captain R. Vik Esq signed in Brumaire. Heron Corp did not pay $5 yesterday. Write to ana@example.org."
  expect signed("R. Vik")
  expect Organization "Heron Corp"
  expect Money{value = 5}
  expect Email "ana@example.org"
  expect Negated{cue = "not"}
  expect Clause{verb = "pay", negated = true, date = "yesterday"}
}
"""


@pytest.mark.slow
def test_every_library_can_be_used_at_once_beside_common_names(cli, tmp_path):
    uses = [f"use std.{main.parent.name}" for main in sorted(RULESETS.glob("std/*/main.rules"))]
    own = tmp_path / "own.rules"
    own.write_text("\n".join([*uses, OWN_RULES]))
    result = cli("test", own)
    assert (result.exit_code, "warning" in result.stderr) == (0, False), result.output
