"""Writes fitted models as rules, each with what it does on the training text."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy import sparse

from ruledsl.learn.conditions import Extent
from ruledsl.learn.corpus import Corpus
from ruledsl.learn.draft import LearnedPhase, LearnedRule, Part
from ruledsl.learn.escaping import string
from ruledsl.learn.names import code_only
from ruledsl.learn.weighted.candidates import END_SHARE, Candidates, Ends, end_table
from ruledsl.learn.weighted.cues import span_pattern, token_pattern
from ruledsl.learn.weighted.labels import Labels, Mask
from ruledsl.learn.weighted.logistic import Fit, Term, rows_holding
from ruledsl.learn.weighted.model import SURE, Model, weighed
from ruledsl.learn.weighted.overlaps import Weighed, contest, rival_fields, winners
from ruledsl.learn.weighted.tables import Index, Table


def judged_rule(
    corpus: Corpus,
    pattern: str,
    actions: str,
    hits: Sequence[Extent],
    labels: Collection[Extent],
    name: str,
    is_against: bool = False,
) -> LearnedRule:
    """A rule that speaks against its hits is right about those that are no labels."""
    right = [each for each in hits if (each in labels) != is_against]
    shown = right or hits
    example = corpus.example(shown[len(shown) // 2]) if shown else ""
    return LearnedRule(pattern, actions, len(right), len(hits), example, name, "against" if is_against else "")


def weighted_parts(index: Index, models: Mapping[str, Model], thresholds: Mapping[str, float]) -> list[Part]:
    """For models that were fitted to the whole corpus."""
    corpus, names = index.corpus, index.corpus.names
    parts: list[Part] = []
    entrants: dict[str, Weighed] = {}
    candidates: dict[str, str] = {}
    for field, model in models.items():
        printer = _FieldPrinter(Labels(index, field, np.ones(len(corpus.passages), bool), is_learning=False), model)
        if heavy := [each for each in printer.weighed if each[1] > thresholds[field]]:
            entrants[field], candidates[field] = heavy, printer.candidate
            parts += printer.parts
    used = words_of(parts)
    parts = ["\n".join(source for name, source in index.definitions().items() if name in used), *parts]
    for number, fields in enumerate(rival_fields(corpus, entrants), 1):
        likely, chosen = (names.fresh(f"{each}{number if number > 1 else ''}") for each in ("Likely", "Chosen"))
        entering = [
            LearnedRule(
                f"it:{candidates[field]} where it.weight > {thresholds[field]}",
                f"{likely}{{field = {string(field)}, weight = it.weight}}",
                name=field,
            )
            for field in fields
        ]
        results = [
            judged_rule(
                corpus,
                f"it:{chosen}{{field = {string(field)}}}",
                f"{names.type(field)}{{confidence = round(logistic(it.weight), 2)}}",
                sorted(found),
                set(corpus.fields[field]),
                field,
            )
            for field, found in winners({field: entrants[field] for field in fields}).items()
        ]
        note = "Raise a threshold for precision, and lower it for recall. A weight of 0 is an even chance."
        parts += [
            f"hidden {likely}, {chosen}",
            LearnedPhase(names.fresh(f"{likely.lower()}_spans"), entering, "all", note=note),
            *contest(names, likely, chosen),
            LearnedPhase(names.fresh(f"{chosen.lower()}_spans"), results, "all"),
        ]
    return parts


class _FieldPrinter:
    def __init__(self, labels: Labels, model: Model) -> None:
        self._labels, self._model, self._corpus = labels, model, labels.index.corpus
        self._spans = spans = Candidates(labels, model.starts, model.ends)
        self._start, self._end, self.candidate = map(labels.name, ("Start", "End", "Candidate"))
        weights = weighed(spans.weights, spans.matrix, model.spans)
        is_open = weights < SURE
        table, matrix = spans.with_echoes(~is_open)
        weights = np.where(is_open, weighed(weights, matrix, model.echoes), weights)
        self.weighed: Weighed = list(zip(spans.extents, weights.tolist(), strict=True))
        ends = [*self._end_rules(model.starts, False), *self._end_rules(model.ends, True)]
        evidence = self._span_rules(model.spans, table, matrix, np.ones(len(weights), bool), [])
        echoes = self._span_rules(model.echoes, table, matrix, is_open, [f"weight < {SURE}"])
        # A list as it is written may lack what it had for one document, which leaves a rule with no hit.
        ends, evidence, echoes = ([rule for rule in each if rule.hits] for each in (ends, evidence, echoes))
        if model.echoes.bias:
            action = f"{self.candidate}{{weight = {model.echoes.bias}}}"
            echoes.append(LearnedRule(f"{self.candidate}{{weight < {SURE}}}", action, name="any"))
        phases = [
            self._phase("ends", ends, "The tokens at which it may start and end."),
            self._phase("candidates", [self._stretch()], "Each stretch from a start to an end."),
            self._phase("evidence", evidence, "The weights that one candidate gets are added."),
            *self._remembering(words_of([self._phase("echoes", echoes)])),
            self._phase("echoes", echoes, "The candidates that are not yet sure are weighed against those that are."),
        ]
        used, types = words_of(phases), f"{self._start}, {self._end}, {self.candidate}"
        self.parts: list[Part] = [
            f"# ---- {self._corpus.names.type(labels.field)} ----\n\nsummed {types}\nhidden {types}",
            *[
                f"gazetteer @{name} anycase {{ {', '.join(entries)} }}"
                for name, entries in labels.entries.items()
                if name in used
            ],
            *phases,
        ]

    def _phase(self, role: str, rules: list[LearnedRule], note: str = "") -> LearnedPhase:
        return LearnedPhase(self._corpus.names.fresh(f"{self._labels.field}_{role}"), rules, "all", note=note)

    def _end_rules(self, ends: Ends, is_last: bool) -> list[LearnedRule]:
        labels, table = self._labels, end_table(self._labels, is_last)
        rights = {(token, token + 1) for token in (labels.ends - 1 if is_last else labels.firsts).tolist()}
        rules = []
        for number, (term, weight) in enumerate(_heaviest_first(ends.fit), 1):
            tokens = table.tokens_holding(term)
            rules.append(
                judged_rule(
                    self._corpus,
                    token_pattern([table.cue(column) for column in term]),
                    f"{self._end if is_last else self._start}{{weight = {weight}}}",
                    [(token, token + 1) for token in tokens[labels.index.is_token[tokens]].tolist()],
                    rights,
                    f"{'end' if is_last else 'start'}_{number}",
                )
            )
        return rules

    def _stretch(self) -> LearnedRule:
        model, breaks = self._model, self._spans.most_breaks
        more = "(not followed by LineStart Token) t:Token"
        more = f"({more} | LineStart n:Token)" if breaks else f"({more})"
        pattern = f"c:(s:{self._start}{{weight > {model.starts.least}}} {more}{{0,{self._labels.longest - 1}}})"
        pattern += f" (preceded by {self._end}{{weight > {model.ends.least}}})"
        weight = f"{END_SHARE} * (s.weight + (c as {self._end}).weight) + {model.spans.bias}".replace("+ -", "- ")
        sizes = "1 + count(t) + count(n), line_breaks = count(n)" if breaks else "1 + count(t), line_breaks = 0"
        return LearnedRule(
            f"{pattern} where count(n) <= {breaks}" if breaks else pattern,
            f"{self.candidate}{{weight = {weight}, tokens = {sizes}}}",
            name="stretch",
        )

    def _span_rules(
        self, fit: Fit, table: Table, matrix: sparse.csr_array, among: Mask, features: Sequence[str]
    ) -> list[LearnedRule]:
        columns = matrix.tocsc()
        return [
            judged_rule(
                self._corpus,
                span_pattern([table.cue(column) for column in term], self.candidate, features),
                f"{self.candidate}{{weight = {weight}}}",
                [self._spans.extents[row] for row in rows_holding(columns, term).tolist() if among[row]],
                self._labels.extents,
                "",
                weight < 0,
            )
            for term, weight in _heaviest_first(fit)
        ]

    def _remembering(self, used: Collection[str]) -> list[Part]:
        """What the second round tests."""
        sure, seen, word = map(self._labels.name, ("Sure", "Seen", "SeenWord"))
        is_marked = sure in used or word in used
        actions = [*[sure] * is_marked, *[f"add c to @{seen}"] * (seen in used)]
        if not actions:
            return []
        declarations = [f"gazetteer @{each} anycase {{}}" for each in (seen, word) if each in used]
        pattern = f"{'c:' if seen in used else ''}{self.candidate}{{weight > {SURE}}}"
        words = LearnedRule(f"(inside {sure}) w:Word", f"add w to @{word}", name="word")
        return [
            "\n".join([*[f"hidden {sure}"] * is_marked, *declarations]),
            self._phase("sure", [LearnedRule(pattern, ", ".join(actions), name="sure")]),
            self._phase("sure_words", [words] if word in used else []),
        ]


def _heaviest_first(fit: Fit) -> list[tuple[Term, float]]:
    return sorted(fit.terms.items(), key=lambda each: -each[1])


def words_of(parts: Sequence[Part]) -> set[str]:
    patterns = [rule.pattern for part in parts if isinstance(part, LearnedPhase) for rule in part.rules]
    return set(re.findall(r"\w+", code_only("\n".join(patterns))))
