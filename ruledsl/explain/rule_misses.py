"""Why a rule did not match: its pattern stopped, its `where` failed, or another match took the tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from ruledsl.engine.match.actions import Match
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.explain.data import Miss, Reason, WhyNot
from ruledsl.explain.hints import Hints
from ruledsl.explain.history import MatchLog
from ruledsl.explain.probe import Attempt, Probe, Stop
from ruledsl.explain.question import Question
from ruledsl.explain.replay import Reading, Replay
from ruledsl.explain.written import lines_of
from ruledsl.syntax import tree
from ruledsl.text.folding import collapse
from ruledsl.text.lexicon import TERMINATOR

# A pattern that matched whole is nearer than any that stopped.
_FAILED_WHERE = 1_000_000
_TAKEN = 2_000_000
_MOST_READINGS = 10_000
_MOST_EXPECTED = 6
_MOST_EXAMINED = 30
_FEW_CHOICES = 3
_MOST_HINTS = 6


class _Candidate(NamedTuple):
    nearness: int
    first: int
    last: int
    describe: Callable[[], Miss]


class RuleMisses:
    def __init__(self, question: Question, runner: PhaseRunner, name: str) -> None:
        self._question = question
        self._words = words = question.words
        self._phase = runner.phase
        self._rule = next(rule for rule in runner.rules if rule.name == name)
        stage, self._node = question.written.rules[name]
        words.document.observer = log = MatchLog()
        runner.match(words.evaluator)
        words.document.observer = None
        self._own = [match for match in log.matches if match.rule is self._rule]
        rivals = log.matches if runner.phase.mode in ("longest", "first") else self._own
        self._takers = {token: match for match in rivals for token in range(match.first, match.last)}
        self._replay = Replay(runner, words.evaluator)
        self._probe = Probe(self._node, runner.phase, question.written.context, words.evaluator)
        self._hints = Hints(words, question.written, stage)

    def answer(self) -> WhyNot:
        question, words = self._question, self._words
        own = [match for match in self._own if self._is_asked(match.first, match.last)]
        found = [each for scope in self._replay.scopes if self._is_asked(*scope) for each in self._in_scope(scope)]
        found = self._distinct(sorted(found, key=lambda each: (-each.nearness, each.first)))
        matches = [
            Reason("rule", f"matched {words.tokens(each.first, each.last)}", words.between(each.first, each.last))
            for each in own[: question.most]
        ]
        misses = [each.describe() for each in found[: question.most]]
        notes = []
        if question.region.is_nowhere:
            notes.append("the text that was asked about is not in the document")
        elif isinstance(self._phase.scope, int) and not any(self._is_asked(*scope) for scope in self._replay.scopes):
            notes.append(f"the phase looks only within a {self._scope_name()}, and there is none here")
        return WhyNot(f"rule {self._rule.name}", lines_of(self._node), len(own), matches, len(found), misses, notes)

    def _is_asked(self, first: int, last: int) -> bool:
        return self._question.region.touches(self._words.document.span(first, last))

    def _in_scope(self, scope: tuple[int, int]) -> Iterator[_Candidate]:
        yield from (each for each in self._whole_matches(scope) if self._is_asked(each.first, each.last))
        for attempt in self._probe.attempts(scope):
            last = min(scope[1], max(attempt.stops[0].position + 1, attempt.repair.last if attempt.repair else 0))
            is_telling = attempt.nearness or not self._question.region.is_everywhere
            if is_telling and self._is_asked(attempt.first, last):
                yield _Candidate(attempt.nearness, attempt.first, last, partial(self._stopped, attempt))

    def _distinct(self, nearest_first: list[_Candidate]) -> list[_Candidate]:
        """Leave out those that begin in a match of the rule, or in a nearer miss."""
        covered = {token for match in self._own for token in range(match.first, match.last)}
        kept: list[_Candidate] = []
        has_matched = any(self._is_asked(match.first, match.last) for match in self._own)
        for each in nearest_first:
            is_apart = each.nearness >= _FAILED_WHERE or covered.isdisjoint((each.first, each.last - 1))
            # That the very first part failed is worth saying only once, and when there is nothing else to say.
            if is_apart and (each.nearness or not (kept or has_matched)):
                kept.append(each)
                covered.update(range(each.first, each.last))
        return kept

    def _whole_matches(self, scope: tuple[int, int]) -> Iterator[_Candidate]:
        replay, reach = self._replay, 0
        replay.enter(scope)
        for position in range(*scope):
            taker = self._takers.get(position)
            if taker and taker.rule is self._rule and (taker.first == position or self._phase.mode == "all"):
                reach = max(reach, taker.last)
                continue
            if position < reach - 1:
                continue
            readings = list(islice(replay.readings(self._rule, position), _MOST_READINGS))
            if not readings:
                continue
            best = max(readings, key=lambda each: (not each.failure, each.end, each.failure and each.failure[0]))
            if best.end <= reach:
                continue
            reach = best.end
            if best.failure:
                yield _Candidate(
                    _FAILED_WHERE + best.failure[0], position, reach, partial(self._where, scope, position, best)
                )
            elif taker:
                yield _Candidate(_TAKEN, position, reach, partial(self._taken, position, reach, taker))

    def _where(self, scope: tuple[int, int], position: int, reading: Reading) -> Miss:
        self._replay.enter(scope)
        # Reading it again gives the evaluator the counts of its captures.
        next(each for each in self._replay.readings(self._rule, position) if each.trail == reading.trail)
        assert reading.failure
        (index, row), rule, words = reading.failure, self._rule.rule, self._words
        test = collapse(self._node.conditions[index].at.text)
        values = words.values_in(rule.conditions[index], row, [capture.name for capture in rule.captures])
        says = f"the pattern matches {words.tokens(position, reading.end)}, but `where {test}` fails"
        at = words.between(position, reading.end)
        return Miss(self._question.id, "where", _FAILED_WHERE + index, says, at, expected=[test], values=values)

    def _taken(self, first: int, last: int, taker: Match) -> Miss:
        words = self._words
        if taker.first < first:
            why = "that match begins earlier, and scanning resumes after it"
        elif self._phase.mode == "first":
            why = "that rule comes first, and the phase's mode is `first`"
        else:
            why = "that match is longer" if taker.last > last else "they are equally long, and that rule comes first"
        rival = "its own match" if taker.rule is self._rule else f"rule {taker.name} ({taker.rule.rule.place})"
        says = f"it matches {words.tokens(first, last)}, but {rival} took {words.tokens(taker.first, taker.last)}"
        mode = "all" if taker.rule is self._rule else "each"
        hints = [why, f"in a phase whose mode is `{mode}`, both would fire"]
        return Miss(self._question.id, "taken", _TAKEN, says, words.between(first, last), hints=hints)

    def _stopped(self, attempt: Attempt) -> Miss:
        probe, words, stop = self._probe, self._words, attempt.stops[0]
        probe.replay.enter(attempt.scope)
        position, part = stop.position, probe.parts[stop.part]
        is_at_end = position == attempt.scope[1]
        expected = self._expected(attempt.stops)
        says = self._expected_and_found(attempt.stops)
        if is_context := isinstance(part.node, tree.Context | tree.Anchor):
            says, expected = f"`{part.spelling}` does not hold before {self._found(position)}", [part.spelling]
        if position > attempt.first:
            says = f"after {words.tokens(attempt.first, position)}, {says}"
        hints = list(dict.fromkeys(self._hints_for(attempt)))[:_MOST_HINTS]
        at, stopped_at = words.between(attempt.first, position), words.between(position, position + (not is_at_end))
        cause: Literal["context", "pattern"] = "context" if is_context else "pattern"
        return Miss(self._question.id, cause, attempt.nearness, says, at, stopped_at, expected, hints=hints)

    def _expected(self, stops: list[Stop]) -> list[str]:
        # In a long list of choices, the one after which the rest would match must not be cut off.
        ordered = stops[:1] * (len(stops) > _MOST_EXPECTED) + sorted(stops)
        return list(dict.fromkeys(self._probe.parts[each.named_as].spelling for each in ordered))

    def _found(self, position: int) -> str:
        is_at_end = position == self._probe.replay.last
        return f"the end of the {self._scope_name()}" if is_at_end else self._words.tokens(position, position + 1)

    def _expected_and_found(self, stops: list[Stop]) -> str:
        expected = self._expected(stops)
        listed = [f"`{each}`" for each in expected[:_MOST_EXPECTED]] + ["others"] * (len(expected) > _MOST_EXPECTED)
        return f"expected {' or '.join(listed)}, found {self._found(stops[0].position)}"

    def _hints_for(self, attempt: Attempt) -> Iterator[str]:
        words, repair, position, last = self._words, attempt.repair, attempt.stops[0].position, attempt.scope[1]
        if forbidden := self._probe.forbidden_at(attempt.stops[0]):
            yield f"what it forbids is there: {words.tokens(*forbidden)}"
        if repair and repair.has_part:
            yield f"it would match if {words.tokens(position, repair.first)} were not in the way"
        elif repair:
            end, _ = next(self._probe.replay.ends(repair.node, repair.first))
            yield f"the rest of the pattern does match {words.tokens(repair.first, end)}"
        elif onward := self._probe.next_fault(attempt):
            first, stops = onward
            fitting = words.tokens(first, stops[0].position)
            yield f"past that, {fitting} would fit, but there is a second fault: {self._expected_and_found(stops)}"
        tokens = words.document.tokens
        takes_tokens = not self._probe.parts[attempt.stops[0].part].term.may_be_empty
        is_at_stop = position == last - 1 and tokens.has_shape(position, TERMINATOR)
        if takes_tokens and last < tokens.count and (position == last or is_at_stop):
            following = words.tokens(last, min(last + 4, tokens.count))
            yield f"{following} lies beyond the {self._scope_name()}; `within` gives a phase a wider scope"
        if position == last:
            return
        if not repair or not repair.has_part:
            for stop in attempt.stops[:_MOST_EXAMINED]:
                is_suspect = stop is attempt.stops[0] if repair else len(attempt.stops) <= _FEW_CHOICES
                yield from self._hints.about(self._probe.parts[stop.part], position, last, is_suspect)
        if others := self._hints.annotations_at(position):
            yield f"what begins here: {', '.join(others[:_MOST_HINTS])}"

    def _scope_name(self) -> str:
        scope = self._phase.scope
        return scope if isinstance(scope, str) else f"`{self._words.program.types[scope].name}`"
