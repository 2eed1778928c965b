"""Run where a wheel has been installed: it must hold all that its build makes or fetches."""

import sys

import ruledsl
from ruledsl.workbench import vendor

assert ruledsl.IS_COMPILED, "the engine is not compiled"
assert vendor.is_fetched(), "the workbench's editor is missing"
[job, *_] = ruledsl.load("business").extract("Wren Tool Ltd. named Imani Cole chief executive.").templates
assert "lark" not in sys.modules, "the shipped rulesets are not precompiled"
assert job.slots
assert ruledsl.compile('phase p { rule r: lemma "go" -> Go }').extract("She went.").annotations
