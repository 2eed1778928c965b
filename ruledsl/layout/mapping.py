"""Maps the fields of a learned model on to a document, from the template that it is most like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from ruledsl.layout.profiles import Profile
from ruledsl.layout.sheet import Object, Sheet
from ruledsl.layout.signatures import Signatures, signature_of
from ruledsl.program.layout_model import LayoutExample, LayoutField, LayoutModel, Signature

SAME_LAYOUT = 0.55  # the similarity from which two documents are taken to have one layout
_UNRELATED = 0.2  # the similarity of any two pages
_STRIKING = 0.72  # the likeness from which a place speaks for itself
_NEAREST = 3  # examples of a template whose similarity is averaged


class Guess(NamedTuple):
    type: str
    start: int
    end: int
    confidence: float
    features: dict[str, object]
    reason: str


class Mapper:
    def __init__(self, model: LayoutModel) -> None:
        self.fields = model.fields
        self.examples: list[LayoutExample] = []
        self.templates: list[list[int]] = []  # the numbers of their examples
        self._template_of: list[int] = []
        self._signatures = Signatures()
        self._profiles: dict[tuple[str, tuple[int, ...]], Profile] = {}
        for number, template in enumerate(model.templates):
            for example in template:
                self.add(example, number)

    def add(self, example: LayoutExample, template: int) -> None:
        """To a template that there is, or to the next."""
        if template == len(self.templates):
            self.templates.append([])
        self.templates[template].append(len(self.examples))
        self._template_of.append(template)
        self.examples.append(example)
        self._signatures.add(example.signature)

    def guesses(self, text: str, objects: Iterable[Object]) -> list[Guess]:
        """The best for each field, however poor; for a list, one for each item."""
        sheet = Sheet(text, objects)
        signature = signature_of(sheet)
        return self.guesses_in(sheet, signature) if signature else []

    def guesses_in(self, sheet: Sheet, signature: Signature, without: int | None = None) -> list[Guess]:
        """`without` is an example to leave out."""
        templates = self.similar_templates(signature, without)
        guesses = []
        for field in self.fields:
            # A layout's examples may fall into several templates, not all of which have the field.
            for similarity, template in templates:
                numbers = [it for it in self.templates[template] if it != without]
                numbers = [it for it in numbers if field.type in self.examples[it].samples]
                if numbers:
                    guesses += self._mapped(field, sheet, numbers, template, similarity)
                    break
        return guesses

    def similar_templates(self, signature: Signature, without: int | None = None) -> list[tuple[float, int]]:
        """Similarities with the templates' numbers, the best first."""
        similarities = defaultdict(list)
        for similarity, number in self._signatures.nearest(signature, without):
            similarities[self._template_of[number]].append(similarity)
        means = [(fmean(each[:_NEAREST]), template) for template, each in similarities.items()]
        return sorted(means, key=lambda it: -it[0])

    def _mapped(
        self, field: LayoutField, sheet: Sheet, numbers: list[int], template: int, similarity: float
    ) -> list[Guess]:
        if (key := (field.type, tuple(numbers))) not in self._profiles:
            self._profiles[key] = Profile(field, [self.examples[it].samples[field.type] for it in numbers])
        if (found := self._profiles[key].find(sheet)) is None:
            return []
        familiarity = min(max((similarity - _UNRELATED) / (SAME_LAYOUT - _UNRELATED), 0.05), 1)
        if similarity > _UNRELATED and self.examples[numbers[found.sample]].samples[field.type].look.style.font:
            # One long field can crowd out the rest of a page, while its own font and place still prove the layout.
            familiarity = max(familiarity, min((found.likeness - _STRIKING) / 0.15, 0.8))
        confidence = round(found.likeness * familiarity, 2)
        reason = (
            f"confidence {confidence:g}, as the page is {similarity:.0%} like template {template + 1} "
            f"and this place {found.likeness:.0%} like the field in {self.examples[numbers[found.sample]].name}"
        )
        return [Guess(field.type, *it, confidence, {"likeness": round(similarity, 2)}, reason) for it in found.extents]
