"""Scores forms by trying every alignment. A template is a dict of slots; a gold fill is a set of strings."""

from itertools import permutations


def pairings(golds, founds):
    """Every way to pair some of them one to one."""
    for chosen in set(permutations([*range(len(founds)), *[None] * len(golds)], len(golds))):
        yield [(gold, founds[index]) for gold, index in zip(golds, chosen, strict=True) if index is not None]


def best(golds, founds, worth):
    return max(sum(worth(gold, found) for gold, found in pairs) for pairs in pairings(golds, founds))


def right_fills(gold, found, slot):
    return best(gold[slot], found[slot], lambda strings, string: string in strings)


def size(templates):
    return sum(1 + len(each["perpetrators"]) + len(each["weapons"]) for each in templates)


def five_roles(golds, founds):
    """Correct, possible and actual."""

    def worth(gold, found):
        if found["type"] not in gold["type"]:
            return 0
        return 1 + right_fills(gold, found, "perpetrators") + right_fills(gold, found, "weapons")

    return best(golds, founds, worth), size(golds), size(founds)


def all_slots(golds, founds):
    """Points, possible and actual."""

    def worth(gold, found):
        kind = 1 if found["type"] in gold["type"] else 0.5 if found["type"] == "ATTACK" else 0
        perpetrators = right_fills(gold, found, "perpetrators")
        if not kind or (not perpetrators and (gold["perpetrators"] or found["perpetrators"])):
            return 0
        return kind + perpetrators + right_fills(gold, found, "weapons")

    return best(golds, founds, worth), size(golds), size(founds)
