"""`merge` by comparing each template with every earlier one. A value is text, a set (`many`) or a dict (nested)."""

from typing import NamedTuple

BROADER = {"BOMBING": "ATTACK", "ARSON": "ATTACK", "CARBOMB": "BOMBING"}


class Event(NamedTuple):
    sentences: list
    slots: dict


class ClashError(Exception):
    pass


def merge(events, on, within):
    """The events that are left, in document order."""
    kept = []  # the one that was mentioned last is last
    for number, event in enumerate(events):
        for index in reversed(range(len(kept))):
            first, earlier = kept[index]
            if (slots := merged_slots(earlier, event, on, within)) is not None:
                del kept[index]
                kept.append((first, Event(earlier.sentences + event.sentences, slots)))
                break
        else:
            kept.append((number, event))
    return [event for _, event in sorted(kept)]


def merged_slots(earlier, later, on, within):
    distance = min(abs(ours - theirs) for ours in earlier.sentences for theirs in later.sentences)
    if within is not None and distance > within:
        return None
    for name in on:
        if name not in earlier.slots or name not in later.slots:
            return None
        if isinstance(earlier.slots[name], set) and earlier.slots[name] != later.slots[name]:
            return None
    try:
        return unified(earlier.slots, later.slots)
    except ClashError:
        return None


def unified(ours, theirs):
    if isinstance(ours, dict):
        return ours | theirs | {name: unified(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()}
    if isinstance(ours, set):
        return ours | theirs
    if is_kind_of(ours, theirs):
        return ours
    if is_kind_of(theirs, ours):
        return theirs
    raise ClashError


def is_kind_of(value, other):
    return value == other or (value in BROADER and is_kind_of(BROADER[value], other))
