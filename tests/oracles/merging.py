"""`merge` by comparing each template with every earlier one. A value is text, a set (`many`) or a dict (nested)."""

from itertools import combinations
from math import prod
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


def merge_by_facts(events, within, may_join):
    """The groups, as lists of numbers. `may_join(group, number)` stands for `where` and `unless`."""
    kept = []
    for number, event in enumerate(events):
        for index in reversed(range(len(kept))):
            group, earlier = kept[index]
            if may_join(group, number) and (slots := merged_slots(earlier, event, (), within)) is not None:
                del kept[index]
                kept.append(([*group, number], Event(earlier.sentences + event.sentences, slots)))
                break
        else:
            kept.append(([number], event))
    return sorted(group for group, _ in kept)


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for index, group in enumerate(rest):
            yield [[items[0], *group], *rest[:index], *rest[index + 1 :]]


def distribution(count, probability_of):
    """Kehler's evidential model, as he gives it. `probability_of(earlier, later)` is 0 for an impossible pair."""
    products = {}
    for groups in partitions(list(range(count))):
        joined = {pair for group in groups for pair in combinations(group, 2)}
        factors = [
            probability_of(*pair) if pair in joined else 1 - probability_of(*pair)
            for pair in combinations(range(count), 2)
        ]
        products[tuple(sorted(map(tuple, groups)))] = prod(factors)
    total = sum(products.values())
    return {groups: product / total for groups, product in products.items() if product}
