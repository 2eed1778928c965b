"""Groups the examples into templates, and sets the threshold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ruledsl.layout.items import Extent
from ruledsl.layout.mapping import SAME_LAYOUT, Guess, Mapper
from ruledsl.layout.sheet import Sheet
from ruledsl.program.layout_model import MOST_EXAMPLES, LayoutExample, LayoutField, LayoutModel

_ALWAYS_KEPT = 8  # examples of a template; a further one is kept only if those before get it wrong
_MOST_TRIALS = 300
_THRESHOLDS = [step / 100 for step in range(35, 61)]  # lower ones would admit documents of any other kind


class Lesson(NamedTuple):
    example: LayoutExample
    sheet: Sheet
    extents: dict[str, list[Extent]]  # by the field's type; empty if the record has no value, absent if none was found


def model_of(fields: list[LayoutField], lessons: Sequence[Lesson], has_templates: bool) -> LayoutModel:
    """Without templates each example stands alone, so that fields come from the most similar document."""
    model = LayoutModel(0.0, fields, [])
    mapper = Mapper(model)
    numbers: list[int | None] = []  # of each lesson's example, if it is kept
    for lesson in lessons:
        similar = mapper.similar_templates(lesson.example.signature) if has_templates else []
        template = similar[0][1] if similar and similar[0][0] >= SAME_LAYOUT else len(mapper.templates)
        size = len(mapper.templates[template]) if template < len(mapper.templates) else 0
        is_kept = size < _ALWAYS_KEPT or (size < MOST_EXAMPLES and not _is_known(mapper, lesson))
        numbers.append(len(mapper.examples) if is_kept else None)
        if is_kept:
            mapper.add(lesson.example, template)
    trials = list(zip(lessons, numbers, strict=True))[:: len(lessons) // _MOST_TRIALS + 1]
    outcomes = [it for lesson, number in trials for it in _outcomes(mapper, lesson, number) if it[0] is not None]
    templates = [[mapper.examples[number] for number in each] for each in mapper.templates]
    return replace(model, threshold=_threshold(outcomes), templates=templates)


def _is_known(mapper: Mapper, lesson: Lesson) -> bool:
    return all(is_right for _, is_right in _outcomes(mapper, lesson, None))


def _outcomes(mapper: Mapper, lesson: Lesson, without: int | None) -> Iterator[tuple[Guess | None, bool]]:
    guesses = mapper.guesses_in(lesson.sheet, lesson.example.signature, without)
    for field, extents in lesson.extents.items():
        own = [it for it in guesses if it.type == field]
        yield own[0] if own else None, {(it.start, it.end) for it in own} == set(extents)


def _threshold(outcomes: Sequence[tuple[Guess | None, bool]]) -> float:
    """Of those under which right guesses most outnumber wrong ones, the one a third of the way up."""
    gains = {
        threshold: sum(1 if is_right else -1 for guess, is_right in outcomes if guess and guess.confidence >= threshold)
        for threshold in _THRESHOLDS
    }
    best = [threshold for threshold, gain in gains.items() if gain == max(gains.values())]
    return best[len(best) // 3]
