"""The built-in cues of `merge ... by probability`, and the weights that they have unless the rules give others."""

from __future__ import annotations

from ruledsl.program.program import TemplateType

GREATEST_WEIGHT = 100
ANY_PAIR = "any pair"
IDENTICAL, ADDS_NOTHING, REPEATS_ALL = "identical", "adds nothing", "repeats all"
DEFINITE, INDEFINITE = FORMS = "definite", "indefinite"
# Each with the greatest distance that it covers, and its weight.
DISTANCES = {
    "0 sentences apart": (0, 0.5),
    "1 sentence apart": (1, 0.5),
    "2-3 sentences apart": (3, 0.0),
    "4-7 sentences apart": (7, -0.5),
    "8+ sentences apart": (2**62, -1.0),
}


def same(slot: str) -> str:
    return f"same {slot}"


def different(slot: str) -> str:
    return f"different {slot}"


def default_weights(template: TemplateType) -> dict[str, float]:
    weights = {ANY_PAIR: -0.25, IDENTICAL: 0.5, ADDS_NOTHING: 0.5, REPEATS_ALL: 0.25, DEFINITE: 1.0, INDEFINITE: -1.5}
    weights |= {cue: weight for cue, (_, weight) in DISTANCES.items()}
    for slot in template.slots:
        weights[same(slot.name)] = 0.25 if slot.kind == "choice" else 1.5  # set fills often agree by chance
        if slot.is_many:
            weights[different(slot.name)] = -0.5
    return weights
