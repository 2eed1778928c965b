"""What `lemma`, `unaccented` and `fuzzy` mean, by comparing every entry with every stretch of lower-case words."""

import unicodedata
from functools import cache

from ruledsl.text.inflection import other_forms

forms_of = cache(other_forms)


@cache
def edit_distance(left, right):
    if not left or not right:
        return len(left + right)
    ways = [
        edit_distance(left[1:], right) + 1,
        edit_distance(left, right[1:]) + 1,
        edit_distance(left[1:], right[1:]) + (left[0] != right[0]),
    ]
    if len(left) > 1 and left[:2] == right[:2][::-1]:
        ways.append(edit_distance(left[2:], right[2:]) + 1)
    return min(ways)


def edits_allowed(word, listed, most):
    if min(len(word), len(listed)) < 5 or not (word + listed).isalpha():
        return 0
    return min(most, 2 if len(listed) >= 8 else 1)


def word_cost(word, listed, lemma, unaccented, most):
    """Its edits, and whether it differs in accents alone; or None."""

    def bare(text):
        return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode() if unaccented else text

    costs = []
    for form in [listed, *(forms_of(listed) if lemma else [])]:
        edits = edit_distance(bare(word), bare(form))
        if edits <= edits_allowed(bare(word), bare(form), most):
            costs.append((edits, edits == 0 and word != form))
    return min(costs, default=None)


def hits(entries, words, lemma, unaccented, most):
    """A set of (first word, last word, entry, distance)."""
    found = set()
    for first in range(len(words)):
        for last in range(first + 1, len(words) + 1):
            totals = {}
            for entry in entries:
                if len(entry.split()) == last - first:
                    pairs = zip(words[first:last], entry.split(), strict=True)
                    costs = [word_cost(word, listed, lemma, unaccented, most) for word, listed in pairs]
                    if None not in costs and sum(edits for edits, _ in costs) <= most:
                        totals[entry] = (sum(edits for edits, _ in costs), any(accents for _, accents in costs))
            found |= {(first, last, entry, cost[0]) for entry, cost in totals.items() if cost == min(totals.values())}
    return found
