"""The ways to anchor a seed's slots, and to add one term to a pattern."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.learn.conditions import Condition, Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.whisk.patterns import Matcher, Pattern, Run, Term

_WINDOW = 6  # how far from a slot a term may lie
_SKIPS = (0, 3, 8, 20, 50, 120)
_WIDTHS = (8, 16, 40, 100)  # of a wildcard in a slot
_LONGEST_SPELT = 12
_USUAL_SHAPES = ("Number", "TitleWord", "UpperWord", "CapitalLetter", "LowerWord")


def anchors(matcher: Matcher, extent: Extent, room: Extent) -> Iterator[Run]:
    """By terms inside the slot, or by those at its boundaries, and all within `room`. The earlier wins a tie."""
    corpus, (first, last) = matcher.corpus, extent
    yield from (Run((Term(each, first, last),), 0, 1) for each, end in corpus.classes_from(first) if end == last)
    lines, words = corpus.points["LineEnd"], corpus.words
    if lines in corpus.points_at(last) and not any(lines in corpus.points_at(it) for it in range(first + 1, last)):
        yield from _delimited(matcher, first, Term(lines, last, last, True), room[0])
    if last - first <= _LONGEST_SPELT:
        terms = tuple(Term(_general(corpus, token), token, token + 1) for token in range(first, last))
        yield Run(terms, 0, len(terms))
    if last < room[1] and (word := words.at(last)) and words.values[last] not in words.values[first + 1 : last]:
        yield from _delimited(matcher, first, Term(word, last, last + 1, True), room[0])


def _delimited(matcher: Matcher, first: int, delimiter: Term, low: int) -> Iterator[Run]:
    """The word before the slot, and then anything up to the delimiter."""
    corpus, last = matcher.corpus, delimiter.first
    word = corpus.words.at(first - 1) if first > low else None
    before = [Term(word, first - 1, first)] if word else []
    for width in [each for each in _WIDTHS if each > last - first][:1]:
        wildcard = Term(matcher.wildcard(delimiter.condition, width), first + 1, last, True)
        yield Run((*before, Term(corpus.any, first, first + 1), wildcard, delimiter), len(before), len(before) + 2)


def joined(pattern: Pattern, run: Run) -> Pattern | None:
    """With a loose skip to the run, which comes later in the seed. None if no skip is long enough."""
    if not pattern:
        return (run,)
    distance = run.first - pattern[-1].last
    if not 0 <= distance <= _SKIPS[-1]:
        return None
    return (*pattern, run._replace(skip=next((it for it in _SKIPS if it >= 2 * distance + 4), _SKIPS[-1])))


def extensions(corpus: Corpus, pattern: Pattern) -> Iterator[Pattern]:
    """Those nearest the slots come first, and so win ties."""
    document = corpus.document_of(pattern[0].first)
    edges = [int(corpus.offsets[document]), *[it for run in pattern for it in (run.first, run.last)]]
    edges.append(int(corpus.offsets[document + 1]) - 1)
    for index, run in enumerate(pattern):
        for changed in _longer(corpus, run, edges[2 * index], edges[2 * index + 3]):
            yield (*pattern[:index], changed, *pattern[index + 1 :])
    for index, run in enumerate(pattern):
        for changed in _narrower(corpus, run, run.first - edges[2 * index]):
            yield (*pattern[:index], changed, *pattern[index + 1 :])
    for index in range(len(pattern) + 1):
        yield from _with_distant_term(corpus, pattern, index, edges[2 * index], edges[2 * index + 1])


def _general(corpus: Corpus, token: int) -> Condition:
    tests = corpus.conditions_at(token)
    return next((each for each in tests if each.source in _USUAL_SHAPES), tests[0])


def _tests(corpus: Corpus, token: int) -> list[Condition]:
    return [each for each in corpus.conditions_at(token) if each.kind in ("word", "shape", "class")]


def _longer(corpus: Corpus, run: Run, low: int, high: int) -> Iterator[Run]:
    first, last = run.first, run.last
    before = [Term(each, start, first) for each, start in corpus.classes_to(first) if start >= low]
    before += [Term(each, first - 1, first) for each in _tests(corpus, first - 1) if first > low]
    after = [Term(each, last, end) for each, end in corpus.classes_from(last) if end <= high]
    after += [Term(each, last, last + 1) for each in _tests(corpus, last) if last < high]
    if run.terms[0].condition.kind != "point":
        before += [Term(it, first, first) for it in corpus.points_at(first) if it.source in ("LineStart", "^")]
    if run.terms[-1].condition.kind != "point":
        after += [Term(it, last, last) for it in corpus.points_at(last) if it.source in ("LineEnd", "$")]
    shift = bool(run.closes)
    yield from (Run((term, *run.terms), run.opens + shift, run.closes + shift, run.skip) for term in before)
    yield from (run._replace(terms=(*run.terms, term)) for term in after)


def _narrower(corpus: Corpus, run: Run, distance: int) -> Iterator[Run]:
    for index, term in enumerate(run.terms):
        if term.last == term.first + 1 and not term.is_fixed:
            for condition in corpus.conditions_at(term.first):
                if condition.count < term.condition.count:
                    terms = (*run.terms[:index], term._replace(condition=condition), *run.terms[index + 1 :])
                    yield run._replace(terms=terms)
    yield from (run._replace(skip=skip) for skip in _SKIPS if distance <= skip < run.skip)


def _with_distant_term(corpus: Corpus, pattern: Pattern, index: int, low: int, high: int) -> Iterator[Pattern]:
    """A word or class between `low` and `high`, as a run of its own before that of this index."""
    near = {*range(high - 1, high - _WINDOW - 1, -1)} if index < len(pattern) else set()
    near |= {*range(low, low + _WINDOW)} if index else set()
    for token in sorted(near):
        terms = [Term(each, token, end) for each, end in corpus.classes_from(token)]
        terms += [Term(word, token, token + 1)] if low <= token < high and (word := corpus.words.at(token)) else []
        for term in terms:
            if low <= token and term.last <= high and (longer := joined(pattern[:index], Run((term,)))):
                if index == len(pattern):
                    yield longer
                elif whole := joined(longer, pattern[index]):
                    yield (*whole, *pattern[index + 1 :])
