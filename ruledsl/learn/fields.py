"""What the methods that learn from marked fields have in common."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ruledsl.diagnostics import listing
from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import inventory_of_labels, inventory_of_rules
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.checking import check_labels
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import Draft, LearnedPhase, Part, made_by
from ruledsl.learn.forms import Form, forms_of
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.passages import PassageReader
from ruledsl.learn.whisk.records import record_parts
from ruledsl.wording import counted

_COREF = "use `--method coref`"
_RELATIONS = "`whisk` learns several slots together"


class FieldLearner:
    """A `Method`, once it has a `title` and `learn_field`."""

    title = ""
    takes_pending = True  # whether it can count the results that an audit has not judged neither way
    links_slots = False  # whether it leaves relations and repeated records to multi-slot rules

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        self.task = task
        if task.tolerance is not None:
            raise UsageError(f"{self.title} takes no tolerance, which is for the methods that learn from clauses")
        labels = inventory_of_labels(gold)
        if not labels.annotations and not any(labels.templates.values()):
            if any(each.chains or each.pairs for each in gold):
                raise UsageError(
                    f"{self.title} learns from spans or slots, and the gold has only coreference: {_COREF}"
                )
            raise UsageError("the gold has no labels: mark what is to be found, as annotations or templates' slots")
        base = task.base.load()
        given = inventory_of_rules(base.program).only_given if base else []
        types = [name for name in labels.annotations if name not in given]
        self.reader = PassageReader(task.base, types, labels.templates)
        self.rules = self.reader.rules
        self.reader.left_out.update(given)
        self._is_checked = False

    def learn_field(self, corpus: Corpus, field: str) -> list[Part]:
        """The statements that make `corpus.names.type(field)` on the extents `corpus.fields[field]`."""
        raise NotImplementedError

    def learn(self, corpus: Corpus) -> list[Part]:
        parts: list[Part] = []
        for field, extents in corpus.fields.items():
            self.task.progress(f"{self.title}: {field}, from {counted(len(extents), 'label')}")
            parts += self.learn_field(corpus, field)
        return parts

    def takes_whole(self, form: Form, is_relation: bool) -> bool:
        """Whether the template is learned as multi-slot rules, and not a slot at a time."""
        return self.links_slots and form.is_compact and (is_relation or form.repeats)

    def fit(self, examples: Sequence[Example]) -> Draft:
        corpus = self._corpus(examples)
        labels = counted(sum(map(len, corpus.fields.values())), "label")
        whole: list[Part] = []
        by_slot: list[Form] = []
        for form in forms_of(corpus):
            if (found := self._whole(corpus, form)) is None:
                by_slot.append(form)
            else:
                whole += found
                _drop_fields(corpus, form.fields.values())
        parts = self._fields(corpus, by_slot) + whole
        self._is_checked = True
        rules = sum(bool(rule.hits) for part in parts if isinstance(part, LearnedPhase) for rule in part.rules)
        summary = f"{counted(rules, 'rule')} by {self.title}, from {labels} in {counted(len(examples), 'document')}"
        return Draft(corpus.names, parts, summary)

    def _whole(self, corpus: Corpus, form: Form) -> list[Part] | None:
        """None if the template is to be learned a slot at a time."""
        has_spans = any(each.fields for each in corpus.passages)
        is_relation = form.is_compact and (has_spans or len(corpus.names.templates) > 1)
        if self.takes_whole(form, is_relation):
            self.task.progress(f"WHISK: {form.label}, from {counted(len(form.records), 'template')}")
            parts = record_parts(corpus, form)
            if is_relation and not parts:
                self._warn_unlearned([form.label])
            return parts if parts or is_relation else None
        if is_relation and has_spans and form.repeats:
            self.task.warn(f"{self.title} learns one field at a time, so `{form.label}` is left out: {_RELATIONS}")
            return []
        return None

    def _fields(self, corpus: Corpus, forms: list[Form]) -> list[Part]:
        parts = self.learn(corpus) if corpus.fields else []
        made = made_by(parts)
        if unlearned := [field for field in corpus.fields if corpus.names.type(field) not in made]:
            self._warn_unlearned(unlearned)
        for form in forms:
            if slots := [slot for slot, field in form.fields.items() if field not in unlearned]:
                parts += form.filled_from(slots)
        return parts if len(unlearned) < len(corpus.fields) else []

    def _warn_unlearned(self, names: list[str]) -> None:
        if not self._is_checked:
            self.task.warn(f"no rule for {listing(names)} was right often enough to keep")

    def _corpus(self, examples: Sequence[Example]) -> Corpus:
        """The first is all the gold. Its labels are checked, and the verdict holds for the folds."""
        if not self._is_checked:
            self.task.progress(f"reading {counted(len(examples), 'document')}")
        corpus = Corpus(self.reader, [self.reader.read(each) for each in examples])
        if not self._is_checked:
            self.reader.left_out |= check_labels(corpus, self.task.warn)
            _drop_fields(corpus, self.reader.left_out)
            for label, name in corpus.names.changed():
                self.task.warn(f"the gold's `{label}` cannot be a name in these rules, so it is `{name}`")
        return corpus


def _drop_fields(corpus: Corpus, names: Collection[str]) -> None:
    corpus.fields = {name: each for name, each in corpus.fields.items() if name not in names}
