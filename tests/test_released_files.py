"""A file compiled by an earlier release still opens and works. Never compile these fixtures again."""

from pathlib import Path

import pytest
from layout_samples import paper

import ruledsl
from ruledsl.formats.inputs import find_inputs, read_documents
from ruledsl.limits import Limits
from ruledsl.program import rulec
from ruledsl.testing import run_tests

RELEASED = Path(__file__).parent / "fixtures" / "starter-0.1.0.rulec"


@pytest.mark.parametrize("later_formats", [0, 1])
def test_a_released_file_passes_its_own_tests(later_formats, monkeypatch):
    monkeypatch.setattr(rulec, "PROGRAM_FORMAT", rulec.PROGRAM_FORMAT + later_formats)
    rules = ruledsl.load(RELEASED)
    assert [verdict.has_passed for verdict in run_tests(rules)] == [True]
    [job] = rules.extract("Wren Ltd. named Imani Cole chief engineer.").templates
    assert job.slots["person"].value == "Imani Cole"


def test_a_released_file_with_votes_sieves_and_a_weighted_merge_passes_its_own_tests():
    assert [verdict.has_passed for verdict in run_tests(ruledsl.load(RELEASED.with_name("votes-0.3.0.rulec")))] == [
        True
    ]


def test_a_released_file_with_a_coref_stage_gives_its_results():
    rules = ruledsl.load(RELEASED.with_name("coref-0.2.0.rulec"))
    assert [verdict.has_passed for verdict in run_tests(rules)] == [True]
    result = rules.extract(
        "Lark Estates lets a flat to Ana Ruiz. She pays the lessor. Ana Ruiz left. Rain fell. Snow fell. "
        "She pays the owner."
    )
    assert [(each.type, each.name, each.mentions) for each in result.entities] == [
        ("Landlord", "Lark Estates", [(0, 12), (47, 57), (105, 114)]),
        ("Tenant", "Ana Ruiz", [(28, 36), (38, 41), (59, 67)]),
    ]
    assert [(fact.relation, fact.args) for fact in result.facts] == [("mentions", ["Ana Ruiz", "Lark Estates"])]


@pytest.mark.parametrize("later_formats", [0, 1])
def test_a_released_file_with_a_layout_model_gives_its_results(later_formats, monkeypatch, tmp_path):
    monkeypatch.setattr(rulec, "PROGRAM_FORMAT", rulec.PROGRAM_FORMAT + later_formats)
    rules = ruledsl.load(RELEASED.with_name("layout-0.4.0.rulec"))
    assert [verdict.has_passed for verdict in run_tests(rules)] == [True]
    (tmp_path / "new.pdf").write_bytes(paper(["Fog"], ["Mia Roth", "Li Wen"])[0])
    [document] = read_documents(find_inputs([str(tmp_path / "new.pdf")]), Limits(), print)
    found = [(it.type, it.text) for it in rules.process(document).annotations if it.type in ("Title", "Authors")]
    assert found == [("Title", "Fog"), ("Authors", "Mia Roth"), ("Authors", "Li Wen")]
