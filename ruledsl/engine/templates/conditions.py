"""The facts that a `merge` reads: those of its `where` and `unless`, and those that it weighs."""

from __future__ import annotations

from typing import final

from ruledsl.engine.document import Document
from ruledsl.engine.values import Template
from ruledsl.program.program import Merge


@final
class Related:
    """A relation over one template or two, as it stood when the stage began. The order of two does not matter."""

    def __init__(self, relation: int, document: Document) -> None:
        self.name: str = document.program.relations[relation].name
        self.is_of_pairs: bool = document.program.relations[relation].arity == 2
        self.partners: dict[Template, set[Template]] = {}  # in a relation over one, each is its own
        for fact in document.facts:
            if fact.relation == relation:
                first, last = fact.values[0], fact.values[-1]
                if isinstance(first, Template) and isinstance(last, Template):
                    self.partners.setdefault(first.survivor(), set()).add(last.survivor())
                    self.partners.setdefault(last.survivor(), set()).add(first.survivor())

    def holds(self, earlier: Template, later: Template) -> bool:
        """A relation over one template is asked about the later."""
        return later in self.partners and (not self.is_of_pairs or earlier in self.partners[later])

    def survivors_with(self, template: Template) -> set[Template]:
        """What its partners have become by now."""
        return {each.survivor() for each in self.partners.get(template, set())}


@final
class Conditions:
    def __init__(self, stage: Merge, document: Document) -> None:
        self.where = [Related(relation, document) for relation in stage.where]
        self.unless = [Related(relation, document) for relation in stage.unless]

    def opens(self, template: Template) -> bool:
        """Whether it may join no earlier template."""
        for related in self.where:
            if template not in related.partners and not related.is_of_pairs:
                return True
        return any(template in related.partners and not related.is_of_pairs for related in self.unless)

    def wanted_by(self, template: Template) -> set[Template] | None:
        """The only ones that it may join. None if any will do."""
        wanted: set[Template] | None = None
        for related in self.where:
            if related.is_of_pairs:
                partners = related.survivors_with(template)
                wanted = partners if wanted is None else wanted & partners
        return wanted

    def barred_from(self, template: Template) -> set[Template]:
        barred: set[Template] = set()
        for related in self.unless:
            if related.is_of_pairs:
                barred |= related.survivors_with(template)
        return barred
