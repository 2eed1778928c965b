"""Scores by trying every assignment. Each function gives (correct, missed)."""


def best(golds, founds, paired, unpaired):
    """The most correct, and then the fewest missed. `paired` gives None for two that may not be paired."""
    if not golds:
        return 0, 0
    gold, *rest = golds
    choices = [((0, unpaired(gold)), founds)]
    choices += [(paired(gold, found), founds[:n] + founds[n + 1 :]) for n, found in enumerate(founds)]
    totals = []
    for here, others in choices:
        if here is not None:
            there = best(rest, others, paired, unpaired)
            totals.append((here[0] + there[0], here[1] + there[1]))
    return max(totals, key=lambda each: (each[0], -each[1]))


def spans(golds, founds, match):
    def fits(gold, found):
        ours, theirs = set(range(gold["start"], gold["end"])), set(range(found["start"], found["end"]))
        is_near = {"exact": ours == theirs, "contained": ours <= theirs, "overlap": ours & theirs}[match]
        return (1, 0) if is_near and gold["type"] == found["type"] else None

    return best(golds, founds, fits, lambda gold: int(not gold.get("optional")))


def templates(golds, founds, match):
    """A fill is a nested template, or has `any_of`."""

    def required(gold):
        if gold.get("optional"):
            return 0
        return sum(required(fill) for fills in gold["slots"].values() for fill in fills) if "slots" in gold else 1

    def is_right(ours, theirs):
        if match == "overlap":
            return set(ours.split()) & set(theirs.split())
        return f" {ours} " in f" {theirs} " if match == "contained" else ours == theirs

    def paired(gold, found):
        if "slots" not in gold:
            return (1, 0) if any(is_right(a, b) for a in gold["any_of"] for b in found["any_of"]) else None
        slots = [best(fills, found["slots"].get(name, []), paired, required) for name, fills in gold["slots"].items()]
        correct, missed = map(sum, zip(*slots, strict=True))
        return (correct, missed) if correct and gold["type"] == found["type"] else None

    return best(golds, founds, paired, required)


def fills_in(found):
    return sum(fills_in(fill) for fills in found["slots"].values() for fill in fills) if "slots" in found else 1
