"""What the learners over clause structure have in common."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.errors import UsageError
from ruledsl.evaluate.inventory import inventory_of_labels, inventory_of_rules
from ruledsl.evaluate.labels import Labelled
from ruledsl.learn.base import DRAFT
from ruledsl.learn.clauses.answers import Answer
from ruledsl.learn.clauses.instances import Parser
from ruledsl.learn.clauses.printing import Printer
from ruledsl.learn.clauses.table import Definition, Table
from ruledsl.learn.clauses.vocabulary import LIBRARY, Vocabulary
from ruledsl.learn.draft import Draft
from ruledsl.learn.methods import Example, Task
from ruledsl.learn.names import Names
from ruledsl.loading import load
from ruledsl.wording import counted

_SMALL_GOLD = 50  # with fewer answers for a field, a rule that is right once is worth keeping
_REPORT_EVERY = 500


class ClauseLearner:
    """A `Method`, once it has a `title` and `definitions`."""

    title = ""
    usual_tolerance = 0.2

    def __init__(self, task: Task, gold: Sequence[Labelled]) -> None:
        labels = inventory_of_labels(gold)
        if not labels.annotations and not labels.templates:
            raise UsageError(f"the gold has no spans or templates, from which {self.title} learns")
        self.task = task
        self.tolerance = self.usual_tolerance if task.tolerance is None else task.tolerance
        use = task.base.use()
        self.rules = (
            task.base.compile({DRAFT: f"{use}\nuse {LIBRARY}"}) if use else load(LIBRARY, limits=task.base.limits)
        )
        given = inventory_of_rules(self.rules.program).only_given
        self.names = Names(self.rules, [each for each in labels.annotations if each not in given], labels.templates)
        self.vocabulary = Vocabulary(self.rules, self.names)
        self.names.base_types = {}  # which a `Draft` would rename before the library is in use
        self._parser = Parser(self.rules, self.vocabulary)

    def definitions(self, table: Table) -> list[Definition]:
        raise NotImplementedError

    def table_of(self, examples: Sequence[Example]) -> Table:
        parses = []
        for number, example in enumerate(examples, 1):
            parses.append(self._parser.parse(example))
            if number % _REPORT_EVERY == 0:
                self.task.progress(f"{self.title}: parsed {number:,} of {counted(len(examples), 'document')}")
        return Table(parses, self.vocabulary.given, self.vocabulary.classes)

    def fit(self, examples: Sequence[Example]) -> Draft:
        table = self.table_of(examples)
        fields = table.fields
        labels = counted(sum(len(each) for it, each in fields.answers.items() if it not in fields.set_fills), "label")
        if not fields.ways:
            raise UsageError(
                f"none of the gold's {labels} is a noun phrase of its text, which is what {self.title} extracts; "
                "the methods that learn from tagged spans take any text"
            )
        self.task.progress(f"{self.title}: learning from {labels}")
        if not (definitions := self.definitions(table)):
            return Draft(self.names, [], "")  # which is an error, unless it is only one fold
        learned = {field for each in definitions for field, _ in each.frame}
        if missing := sorted({str(it) for it in fields.answers if it not in learned and it not in fields.set_fills}):
            self.task.warn(f"{self.title} learned no rule for {', '.join(missing)}")
        summary = f"{counted(len(definitions), 'rule')} by {self.title}, from {labels}"
        parts = Printer(table, self.names, self.vocabulary).parts(definitions, self.title)
        return Draft(self.names, parts, f"{summary} in {counted(len(examples), 'document')}")


def is_supported(table: Table, definition: Definition) -> bool:
    """Whether it rests on more than one label, where the gold is big enough to ask that."""
    if len(table.fields.answers[definition.frame[0][0]]) < _SMALL_GOLD:
        return True
    return len({(hit.instance.parse, hit.answers) for hit in table.hits(definition, only_right=True)}) > 1


def fewest(table: Table, definitions: Sequence[Definition]) -> list[Definition]:
    """Without those that give only what fuller or better supported ones do."""
    given: set[frozenset[Answer]] = set()
    kept = []
    for each in sorted(dict.fromkeys(definitions), key=lambda it: (-len(it.frame), -table.count(it)[0])):
        found = {frozenset(hit.answers) for hit in table.hits(each, only_right=True)}
        if not found <= given and is_supported(table, each):
            kept.append(each)
            given |= found | {frozenset([answer]) for answers in found for answer in answers}
    return kept
