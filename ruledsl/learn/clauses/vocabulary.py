"""The classes that learned rules can test a phrase for, and the ways in which they can take its text."""

from __future__ import annotations

import re

from ruledsl.evaluate.inventory import inventory_of_rules
from ruledsl.learn.names import Names, code_only
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import SHIPPED

LIBRARY = "std.constituents"
BARE = "BareNoun"
# Each way is an expression, with a gap for the phrase.
CORE, HEAD, PHRASE = "{}", "{}.head", "NounPhrase around {}"

_STRUCTURE = {"Clause", "NounGroup", "VerbGroup", "NounPhrase", "PrepositionalPhrase", "Apposition", "Conjunction"}
_LIBRARY_FILES = (f"{SHIPPED}std/", f"{SHIPPED}prelude/")


def of_type(name: str) -> str:
    return f"{{}} as {name}"


class Vocabulary:
    def __init__(self, rules: Ruleset, names: Names) -> None:
        texts = {
            name: data.decode(errors="replace") for name, data in rules.sources().files.items() if ".rules" in name
        }
        own = "\n".join(text for name, text in texts.items() if not name.startswith(_LIBRARY_FILES))
        own_lists = names.lists.intersection(re.findall(r"\b(?:gazetteer|extend)\s+@(\w+)", own))
        hierarchy = dict.fromkeys(
            re.findall(r"\b\w+Noun\b", code_only(texts[f"{SHIPPED}std/constituents/classes.rules"]))
        )
        types = inventory_of_rules(rules.program)
        self.shown = [name for name in names.base_types if name not in types.hidden]
        self.relearned = [name for name, other in names.base_types.items() if name != other]  # the gold has them too
        self.given = types.only_given
        self.extents = {name for name in self.shown if name not in _STRUCTURE}  # names, values and the author's types
        self.classes = [*hierarchy, *sorted(self.extents)]  # the library declares each before those below it
        lists = [each.name.removeprefix("@") for each in rules.program.gazetteers]
        self.lists = {n: f"@{name}" for n, name in enumerate(lists) if name in own_lists and lists.count(name) == 1}
