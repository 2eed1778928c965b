"""The contract's matching rules, by plain backtracking over patterns written as nested tuples."""

from dataclasses import dataclass


@dataclass
class Scope:
    words: list
    glued: list  # by position: no white space there
    edges: dict  # by source: (start, end, tag), the preferred of equal length first
    start: int
    end: int


@dataclass
class Rule:
    pattern: tuple
    where: tuple | None = None  # (capture, attribute, operator, value)


def readings(pattern, scope, at):
    """Each way to match from `at`, in Perl's order, as (end, captures, the edge if it was just one)."""
    kind, *parts = pattern
    if kind in ("word", "any"):
        if at < scope.end and (kind == "any" or scope.words[at] == parts[0]):
            yield at + 1, (), None
    elif kind == "edge":
        source, wanted = parts
        here = [edge for edge in scope.edges[source] if edge[0] == at and edge[1] <= scope.end]
        for edge in sorted(here, key=lambda edge: -edge[1]):
            if wanted in (None, edge[2]):
                yield edge[1], (), edge
    elif kind == "sequence":
        for middle, early, first in readings(parts[0], scope, at):
            for end, late, second in readings(parts[1], scope, middle):
                yield end, early + late, first if end == middle else second if middle == at else None
    elif kind == "choice":
        yield from readings(parts[0], scope, at)
        yield from readings(parts[1], scope, at)
    elif kind == "repeat":
        item, least, most = parts
        if most != 0:
            rest = ("repeat", item, max(0, least - 1), most and most - 1)
            yield from readings(("sequence", item, rest), scope, at)
        if least == 0:
            yield at, (), None
    elif kind == "capture":
        for end, captures, edge in readings(parts[1], scope, at):
            yield end, captures + ((parts[0], at, end, edge and edge[2]),) * (end > at), edge
    elif kind == "not":
        if at < scope.end and not matches(parts[0], scope, at):
            yield at + 1, (), None
    elif kind == "gap":
        yield from readings(("sequence", ("repeat", ("not", parts[0]), 0, parts[1]), parts[0]), scope, at)
    elif holds_at(pattern, scope, at):
        yield at, (), None


def matches(pattern, scope, at):
    return any(True for _ in readings(pattern, scope, at))


def holds_at(pattern, scope, at):
    kind, *parts = pattern
    if kind == "anchor":
        return {"^": at == scope.start, "$": at == scope.end, "~": scope.glued[at]}[parts[0]]
    item, is_negated = parts
    if kind == "followed":
        return matches(item, scope, at) != is_negated
    if kind == "inside":
        return any(start <= at < end for start, end, _ in scope.edges[item]) != is_negated
    ends = (end for start in range(scope.start, at + 1) for end, _, _ in readings(item, scope, start))
    return (at in ends) != is_negated


def passes(where, captures):
    if where is None:
        return True
    name, attribute, operator, value = where
    found = [tag if attribute == "tag" else end - start for each, start, end, tag in captures if each == name]
    return bool(found) and all(each is not None and (each == value) == (operator == "=") for each in found)


def spans(rule, scope, at):
    """Each end, with the captures of the first reading that passes `where`."""
    first = {}
    for end, captures, _ in readings(rule.pattern, scope, at):
        if passes(rule.where, captures):
            first.setdefault(end, captures)
    return first


def scan(rules, mode, scope):
    """The matches, as (rule number, start, end, captures)."""
    if mode == "all":
        positions = range(scope.start, scope.end)
        return [(n, at, *found) for n, rule in rules for at in positions for found in spans(rule, scope, at).items()]
    if mode == "each":
        return [match for numbered in rules for match in scan([numbered], "longest", scope)]
    winners, at = [], scope.start
    while at < scope.end:
        longest = [(n, at, *max(found.items())) for n, rule in rules if (found := spans(rule, scope, at))]
        if longest:
            winners.append(longest[0] if mode == "first" else max(longest, key=lambda match: match[2]))
        at = winners[-1][2] if longest else at + 1
    return winners
