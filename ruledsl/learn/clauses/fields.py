"""Works out from the gold how each field is filled: by which part of a phrase, or by a constant."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from ruledsl.learn.clauses.answers import Answer, Field
from ruledsl.learn.clauses.instances import Parse, Phrase
from ruledsl.learn.clauses.vocabulary import BARE, CORE, HEAD, PHRASE, of_type

Ways: TypeAlias = tuple[str, ...]  # of taking a phrase's text; the first that applies is used

_PLAIN_WAYS = (of_type(BARE), CORE, PHRASE, HEAD)
_MOST_CHOICES = 12  # of a set fill
_NEARLY_ALL = 0.8
_AS_GOOD = 0.97


class Fields:
    def __init__(self, parses: Sequence[Parse]) -> None:
        self.answers: defaultdict[Field, list[Answer]] = defaultdict(list)
        self.phrases: defaultdict[Field, list[Phrase]] = defaultdict(list)  # those that can give one of its answers
        self._records: defaultdict[str, list[list[Answer]]] = defaultdict(list)
        self._documents: Counter[str] = Counter()
        self._sentences: defaultdict[Answer, set[int]] = defaultdict(set)
        for parse in parses:
            for answer in parse.answers.all:
                self.answers[answer.field].append(answer)
            records = list(filter(None, parse.answers.records))
            self._documents.update({record[0].field.type for record in records})
            for record in records:
                self._records[record[0].field.type].append(record)
            for phrase in parse.answering:
                given = [answer for answers in phrase.answers.values() for answer in answers]
                for answer in given:
                    self._sentences[answer].add(phrase.sentence)
                for field in dict.fromkeys(answer.field for answer in given):
                    self.phrases[field].append(phrase)
        self.set_fills = [field for field in self.answers if self._is_set_fill(field)]
        self.ways = {field: self._best_ways(field) for field in sorted(self.phrases) if field not in self.set_fills}
        self.relations = {kind for kind in self._records if self._is_relation(kind)}

    def given_by(self, phrase: Phrase, field: Field) -> list[Answer]:
        return _given(phrase, field, self.ways[field])

    def all_given_by(self, phrase: Phrase) -> list[Answer]:
        fields = dict.fromkeys(answer.field for answers in phrase.answers.values() for answer in answers)
        return [answer for field in fields if field in self.ways for answer in self.given_by(phrase, field)]

    def slots(self, kind: str) -> list[Field]:
        return [field for field in self.answers if field.slot and field.type == kind]

    def is_many(self, field: Field) -> bool:
        return any(sum(each.field == field for each in record) > 1 for record in self._records[field.type])

    def share_documents(self, kind: str) -> bool:
        """Whether a document often has several such templates."""
        return self._documents[kind] < _NEARLY_ALL * len(self._records[kind])

    def lie_in_sentences(self, kind: str) -> bool:
        """Whether nearly every such template has all its text in one sentence."""
        places = [[self._sentences[each] for each in self._located(record)] for record in self._records[kind]]
        whole = [bool(set.intersection(*each)) for each in places if each]
        return sum(whole) >= _NEARLY_ALL * len(whole)

    def _located(self, record: list[Answer]) -> list[Answer]:
        return [each for each in record if each in self._sentences and each.field in self.ways]

    def _is_relation(self, kind: str) -> bool:
        """Whether it is a pair, of which half says nothing."""
        slots = [field for field in self.slots(kind) if field in self.ways]
        pairs = sum(
            sorted(it.field for it in each if it.field in slots) == sorted(slots) for each in self._records[kind]
        )
        return len(slots) == 2 and pairs >= _NEARLY_ALL * len(self._records[kind]) and self.lie_in_sentences(kind)

    def _is_set_fill(self, field: Field) -> bool:
        answers = self.answers[field]
        if not field.slot or 2 * sum(each in self._sentences for each in answers) > len(answers):
            return False
        choices = len({each.value for each in answers})
        return all(each.is_set_fill for each in answers) or choices <= min(_MOST_CHOICES, len(answers) / 2)

    def _best_ways(self, field: Field) -> Ways:
        """Where it makes little difference, a name is taken if there is one, and otherwise the phrase."""
        phrases = self.phrases[field]
        counts = Counter(way for phrase in phrases for way in phrase.answers if way not in _PLAIN_WAYS)
        named = sorted(way for way, count in counts.items() if 2 * count >= len(phrases))
        rare = sorted(counts.keys() - named)
        options: list[Ways] = [(name, way) for name in named for way in _PLAIN_WAYS]
        options += [(way,) for way in _PLAIN_WAYS] + [(name, way) for name in rare for way in _PLAIN_WAYS]
        given = {ways: len({each for phrase in phrases for each in _given(phrase, field, ways)}) for ways in options}
        return next(ways for ways in options if given[ways] >= _AS_GOOD * max(given.values()))


def way_of(phrase: Phrase, ways: Ways) -> str | None:
    return next((way for way in ways if way in phrase.extents), None)


def _given(phrase: Phrase, field: Field, ways: Ways) -> list[Answer]:
    return [each for each in phrase.answers.get(way_of(phrase, ways) or "", ()) if each.field == field]
