"""Maps the fields of a learned model on to a document, from the template that it is most like."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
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


class _Place(NamedTuple):
    type: str
    extents: Sequence[tuple[int, int]]
    likeness: float  # to the field in the example
    example: LayoutExample
    template: int
    similarity: float  # of the page to the template

    def guesses(self, likeness_of_all: float) -> list[Guess]:
        # On a strange page one place can fit by chance, so it is trusted only as far as the other fields fit too.
        likeness = self.likeness if self.similarity >= SAME_LAYOUT else min(self.likeness, likeness_of_all)
        familiarity = min(max((self.similarity - _UNRELATED) / (SAME_LAYOUT - _UNRELATED), 0.05), 1)
        if self.similarity > _UNRELATED and self.example.samples[self.type].look.style.font:
            # One long field can crowd out the rest of a page, while its own font and place still prove the layout.
            familiarity = max(familiarity, min((likeness - _STRIKING) / 0.15, 0.8))
        confidence = round(likeness * familiarity, 2)
        reason = (
            f"confidence {confidence:g}, as the page is {self.similarity:.0%} like template {self.template + 1} "
            f"and this place {self.likeness:.0%} like the field in {self.example.name}"
        )
        if likeness < self.likeness:
            reason += f", but all the fields' places only {likeness:.0%}"
        features: dict[str, object] = {"likeness": round(self.similarity, 2)}
        return [Guess(self.type, *it, confidence, {**features}, reason) for it in self.extents]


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
        places = [it for field in self.fields if (it := self._place(field, sheet, templates, without))]
        if not places:
            return []
        likeness_of_all = fmean(it.likeness for it in places)
        return [guess for it in places for guess in it.guesses(likeness_of_all)]

    def similar_templates(self, signature: Signature, without: int | None = None) -> list[tuple[float, int]]:
        """Similarities with the templates' numbers, the best first."""
        similarities = defaultdict(list)
        for similarity, number in self._signatures.nearest(signature, without):
            similarities[self._template_of[number]].append(similarity)
        means = [(fmean(each[:_NEAREST]), template) for template, each in similarities.items()]
        return sorted(means, key=lambda it: -it[0])

    def _place(
        self, field: LayoutField, sheet: Sheet, templates: list[tuple[float, int]], without: int | None
    ) -> _Place | None:
        # A layout's examples may fall into several templates, not all of which have the field.
        for similarity, template in templates:
            numbers = [it for it in self.templates[template] if it != without]
            if not (numbers := [it for it in numbers if field.type in self.examples[it].samples]):
                continue
            if (key := (field.type, tuple(numbers))) not in self._profiles:
                self._profiles[key] = Profile(field, [self.examples[it].samples[field.type] for it in numbers])
            if (found := self._profiles[key].find(sheet)) is None:
                return None
            example = self.examples[numbers[found.sample]]
            return _Place(field.type, found.extents, found.likeness, example, template, similarity)
        return None
