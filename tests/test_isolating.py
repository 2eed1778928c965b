import pytest

import ruledsl
from ruledsl.debugging.isolating import isolated
from ruledsl.debugging.search import Search
from ruledsl.debugging.search_rules import compile_search

RULES = """
gazetteer @Post { "treasurer" }
gazetteer @Seen { "Omar" }
define Role = "the" @Post
phase names { rule person: n:(CapitalizedWord CapitalizedWord) -> Person, add n to @Seen }
phase aliases { rule alias: who:Person "or" nick:CapitalizedWord -> link nick to who }
"""
DOCUMENT = ruledsl.Document("d", "Ana Reyes or Annie, the treasurer, met Omar.")


@pytest.mark.parametrize(
    ("pattern", "scope", "needs_rules"),
    [
        ('"met" Word', "sentence", False),
        ("Role", "sentence", False),
        ('w:Word where w.text = "met"', "document", False),
        ("Word", "Person", True),
        ("Person", "sentence", True),
        ("@Seen", "sentence", True),
        ("Word (inside Person)", "sentence", True),
        ("Word (preceded by Person)", "sentence", True),
        ('w:Word where w = "Ana Reyes"', "sentence", True),
    ],
)
def test_a_search_finds_the_same_without_stages_that_it_does_not_need(pattern, scope, needs_rules):
    whole = compile_search(pattern, ruledsl.compile(RULES), ruledsl.Limits(), scope=scope)
    alone = ruledsl.load(isolated(whole).to_bytes())
    assert (len(alone.program.stages) > 1) == needs_rules
    assert Search(alone)(DOCUMENT) == Search(whole)(DOCUMENT) != []
