"""The method `whisk`."""

from __future__ import annotations

from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.fields import FieldLearner
from ruledsl.learn.forms import Form
from ruledsl.learn.locating import Fill, Record
from ruledsl.learn.whisk.search import Search


class Learner(FieldLearner):
    title = "WHISK"

    def takes_whole(self, form: Form, is_relation: bool) -> bool:
        return form.is_compact

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        names, extents = corpus.names, corpus.fields[field]
        records = [Record(field, [Fill(field, [extent], None, False)]) for extent in extents]
        neutral = sorted({*corpus.optional.get(field, ())} - {*extents})
        name = names.type(field)
        found = Search(corpus, records, neutral).rules(range(len(records)))
        if not found:
            return []
        rules = [rule.printed(corpus, ["it"], f"{name} on it") for rule in found]
        inner = LearnedRule(f"it:{name} where {name} around it", "remove it", name="inner")
        note = "Of two that nest, the outer stays."
        return [
            LearnedPhase(names.fresh(f"whisk_{name}"), rules, "all"),
            LearnedPhase(names.fresh(f"whisk_{name}_nested"), [inner], "all", note=note),
        ]
