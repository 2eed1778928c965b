"""Each shipped ruleset compiles without a warning, and passes the tests in its files."""

from pathlib import Path

import pytest

RULESETS = Path(__file__).parent.parent / "rulesets"


@pytest.mark.parametrize("main", sorted(RULESETS.rglob("main.rules")), ids=lambda file: file.parent.name)
def test_a_ruleset_passes(cli, main):
    result = cli("test", main)
    assert (result.exit_code, "warning" in result.stderr) == (0, False), result.output
