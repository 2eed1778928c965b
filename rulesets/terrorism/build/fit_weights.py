"""Fits ../weights.csv to the MUC-4 training keys: one logistic regression for events, and one for each role.

    python rulesets/terrorism/build/fit_weights.py DATA

DATA holds dev/ (the training messages) and gtt/train.jsonl.gz. Run it again after any change to the cues.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

import ruledsl
from ruledsl.evaluate.forms.roles import normalized
from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.labels import LabelledTemplate

FOLDER = Path(__file__).parent.parent
RULES = FOLDER / "build" / "training.rules"
SLOTS = {
    "perpetrator": "perp_individual_id",
    "organization": "perp_organization_id",
    "target": "phys_tgt_id",
    "victim": "hum_tgt_name",
    "weapon": "incident_instrument_id",
}
# The keys are noisy and few, so the weights are kept small, and a cue must recur to have one.
FREEDOM = {"event": 0.1} | dict.fromkeys(SLOTS, 0.2)
LEAST_COUNT = 5
LEAST_WEIGHT = 0.02
# The organisers made the keys of the first hundred messages, and each participating site those of the next 75. Each
# has its own habits, which get weights of their own; only the organisers' are kept, as part of `always`.
ORGANISERS = "site 0"


def site_of(message: str) -> str:
    return f"site {max(0, (int(message[-4:]) - 26) // 75)}"


@dataclass
class Candidate:
    role: str
    words: str = ""
    cues: set[str] = field(default_factory=set)


@dataclass
class Event:
    type: str = ""
    site: str = ""
    cues: set[str] = field(default_factory=set)
    candidates: dict[tuple[str, str], Candidate] = field(default_factory=dict)
    gold: LabelledTemplate | None = None


def events_in(result: ruledsl.Result) -> list[Event]:
    events: dict[object, Event] = defaultdict(Event)
    for fact in result.facts:
        match fact.relation, [str(each) for each in fact.args]:
            case "type_of", [event, kind]:
                events[event].type = kind.lower()
            case "event_cue", [event, cue]:
                events[event].cues.add(cue.lower())
            case "candidate", [event, role, key, words]:
                _candidate(events[event], role, key).words = normalized(words)
            case "cue", [event, role, key, cue]:
                _candidate(events[event], role, key).cues.add(cue.lower())
    for each in events.values():
        each.site = site_of(str(result.id))
    return list(events.values())


def _candidate(event: Event, role: str, key: str) -> Candidate:
    role = role.lower()
    return event.candidates.setdefault((role, key.lower()), Candidate(role))


def is_right(candidate: Candidate, gold: LabelledTemplate) -> bool:
    fills = gold.slots.get(SLOTS[candidate.role], [])
    return any(normalized(str(each.value)) == candidate.words for fill in fills for each in fill.alternatives)


def align(events: list[Event], golds: list[LabelledTemplate]) -> None:
    """Give each of the key's templates to the event of its type that has most of its fills."""
    if events and golds:
        likeness = np.array([[_likeness(event, gold) for gold in golds] for event in events])
        for row, column in zip(*linear_sum_assignment(likeness, maximize=True), strict=True):
            if likeness[row, column]:
                events[row].gold = golds[column]


def _likeness(event: Event, gold: LabelledTemplate) -> float:
    if all(event.type != str(each.value).lower() for each in gold.slots["incident_type"][0].alternatives):
        return 0
    right = [each for each in event.candidates.values() if is_right(each, gold)]
    # Victims and targets tell incidents apart, and of events that are equally like, the fullest is meant.
    shared = sum((2 if each.role in ("victim", "target") else 1) * _nearness(each) for each in right)
    return 1 + shared + len(event.cues) / 200 + 0.1 * ("not the first of its type" not in event.cues)


def _nearness(candidate: Candidate) -> float:
    return 1 if "sentence in" in candidate.cues else 0.4


def examples(events: list[Event]) -> dict[str, list[tuple[set[str], bool]]]:
    """A fill is judged only in a real incident, since the rules multiply its chance by the event's."""
    found: dict[str, list[tuple[set[str], bool]]] = defaultdict(list)
    for event in events:
        found["event"].append((event.cues | {event.site}, event.gold is not None))
        for candidate in event.candidates.values():
            if event.gold is not None:
                found[candidate.role].append((candidate.cues | {event.site}, is_right(candidate, event.gold)))
    return found


def weights(events: list[Event]) -> Iterator[tuple[str, str, float]]:
    for decision, rows in sorted(examples(events).items()):
        counts = Counter(cue for cues, _ in rows for cue in cues)
        kept = sorted(cue for cue, count in counts.items() if count >= LEAST_COUNT and cue != "always")
        matrix = MultiLabelBinarizer(classes=kept, sparse_output=True).fit_transform(
            [cues.intersection(kept) for cues, _ in rows]
        )
        model = LogisticRegression(C=FREEDOM[decision], max_iter=1000).fit(matrix, [label for _, label in rows])
        fitted = dict(zip(kept, map(float, model.coef_[0]), strict=True))
        yield decision, "always", round(float(model.intercept_[0]) + fitted.get(ORGANISERS, 0), 2)
        for cue in sorted(fitted, key=lambda cue: -fitted[cue]):
            if abs(fitted[cue]) >= LEAST_WEIGHT and not re.fullmatch(r"site \d+", cue):
                yield decision, cue, round(fitted[cue], 2)


def write(events: list[Event]) -> None:
    rows = [("decision", "cue", "weight"), *weights(events)]
    with (FOLDER / "weights.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    golds = {each.id: each.templates or [] for each in read_gold(data / "gtt" / "train.jsonl.gz")}
    messages = [each.as_document() for each in read_gold(data / "dev")]
    events: list[Event] = []
    for result in ruledsl.compile_file(RULES).extract_many(messages):
        found = events_in(result)
        align(found, golds[result.id])
        events += found
    write(events)


if __name__ == "__main__":
    main()
