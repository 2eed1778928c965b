"""The features of a mention alone, worked out when it is first an anaphor or a candidate."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.learned.rows import Row, Vocabulary
from ruledsl.engine.coref.markables import (
    CONJUNCTION,
    DEFINITE,
    DEMONSTRATIVE,
    FORMS,
    PRONOUN,
    PROPER,
    ROLES,
    SUBJECT,
    Markable,
)
from ruledsl.engine.document import Document
from ruledsl.program.model_features import MENTION_NUMBERS, MENTION_WORDS
from ruledsl.text.english import english

PROFILE_SIZE: Final = len(MENTION_WORDS) + len(MENTION_NUMBERS)
_DEEPEST: Final = 6


@final
class Profiles:
    def __init__(self, discourse: Discourse, vocabularies: list[Vocabulary]) -> None:
        """`vocabularies` has one for each of `MENTION_WORDS`."""
        self._document = discourse.document
        self._vocabularies = vocabularies
        self._rows: list[Row | None] = [None] * len(discourse.markables)
        self._tags = _tags_of(discourse.document)
        # How many come before each token.
        self.commas, self.verbs, self._open_brackets = vec[i64](), vec[i64](), vec[i64]()
        # How many come before each markable.
        self._places, self._subjects, self._heads_before = vec[i64](), vec[i64](), vec[i64]()
        self._heads: dict[str, int] = {}
        self._count_tokens()
        self._count_markables(discourse.markables)

    def of(self, markable: Markable) -> vec[i64]:
        row = self._rows[markable.index]
        if row is None:
            row = self._rows[markable.index] = Row(PROFILE_SIZE)
            self.write(markable, row)
        return row.values

    def key(self, token: i64) -> str:
        tokens = self._document.tokens
        return tokens.key(token) if 0 <= token < tokens.count else ""

    def write(self, markable: Markable, row: Row) -> None:
        phrase, parent, index = markable.phrase, markable.parent, markable.index
        start, end = self._document.sentences[markable.sentence], self._document.sentences[markable.sentence + 1]
        has_before, has_after, is_name = phrase.first > start, phrase.last < end, markable.form == PROPER
        self._word(row, "form", FORMS[markable.form])
        self._word(row, "role", ROLES[markable.role])
        self._word(row, "first_word", "" if is_name and len(markable.words) == 1 else self.key(phrase.first))
        self._word(row, "head", "" if is_name else markable.lemma)
        self._word(row, "head_tag", self._tags[markable.head])
        self._word(row, "word_before", self.key(phrase.first - 1) if has_before else "")
        self._word(row, "word_after", self.key(phrase.last) if has_after else "")
        self._word(row, "tag_before", self._tags[phrase.first - 1] if has_before else "")
        self._word(row, "tag_after", self._tags[phrase.last] if has_after else "")
        self._word(row, "word_after_core", self.key(markable.core.last) if markable.core.last < end else "")
        self._word(row, "verb", markable.verb_lemma)
        self._word(row, "class", class_of(markable))
        self._word(row, "number", markable.traits.get("number", ""))
        self._word(row, "parent_role", "" if parent is None else ROLES[parent.role])
        self._word(row, "parent_class", "" if parent is None else class_of(parent))
        animate = markable.traits.get("animate")
        row.put("is_pronoun", markable.form == PRONOUN)
        row.put("is_definite", markable.form == DEFINITE)
        row.put("is_demonstrative", markable.form == DEMONSTRATIVE)
        row.put("person", markable.person)
        row.put("has_gender", "gender" in markable.traits)
        row.put("animacy", 1 if animate is None else 2 if animate == "yes" else 0)
        row.put("words", len(markable.words))
        row.put("tail", max(0, phrase.last - markable.core.last))
        row.put("depth", _depth(markable))
        row.put("is_conjunct", parent is not None and parent.form == CONJUNCTION)
        row.put("position", max(0, phrase.first - start))
        row.put("place", self._places[index])
        row.put("subjects_before", self._subjects[index])
        row.put("is_finite", markable.is_finite)
        row.put("reports", markable.reports)
        row.put("is_quoted", markable.speech is not None)
        row.put("is_bracketed", self._open_brackets[markable.head] > self._open_brackets[start])
        row.put("is_in_heading", markable.is_in_heading)
        row.put("heads_before", self._heads_before[index])
        row.put("heads_after", self._heads[markable.lemma] - self._heads_before[index] - 1)

    def _word(self, row: Row, name: str, word: str) -> None:
        row.put_word(name, self._vocabularies[row.at].number_of(word))

    def _count_tokens(self) -> None:
        tokens = self._document.tokens
        commas: i64 = 0
        verbs: i64 = 0
        brackets: i64 = 0
        for token in range(tokens.count):
            self.commas, self.verbs = append(self.commas, commas), append(self.verbs, verbs)
            self._open_brackets = append(self._open_brackets, brackets)
            key, tag = tokens.key(token), self._tags[token]
            if len(key) == 1:
                commas += key == ","
                brackets += 1 if key == "(" else -1 if key == ")" else 0
            elif tag == "VBD" or tag == "VBZ" or tag == "VBP" or tag == "MD":
                verbs += 1

    def _count_markables(self, markables: list[Markable]) -> None:
        sentence: i64 = -1
        place: i64 = 0
        subjects: i64 = 0
        for markable in markables:
            if markable.sentence != sentence:
                sentence, place, subjects = markable.sentence, 0, 0
            seen = self._heads.get(markable.lemma, 0)
            self._heads[markable.lemma] = seen + 1
            self._places, self._subjects = append(self._places, place), append(self._subjects, subjects)
            self._heads_before = append(self._heads_before, seen)
            place += 1
            subjects += markable.role == SUBJECT


def class_of(markable: Markable) -> str:
    """The type of a name, as the class of its nouns would be written."""
    kind = markable.traits.get("type")
    if kind is None:
        return markable.noun.semantic_class
    return "person" if markable.traits.get("animate") == "yes" else "place" if kind == "Location" else kind.lower()


def _depth(markable: Markable) -> i64:
    depth: i64 = 0
    parent = markable.parent
    while parent is not None and depth < _DEEPEST:
        depth, parent = depth + 1, parent.parent
    return depth


def _tags_of(document: Document) -> list[str]:
    tokens = document.tokens
    if document.tags is None:
        return [str(document.span(token, token + 1).features.get("tag", "")) for token in range(tokens.count)]
    names = english().tags
    return [names[label] for label in document.tags.labels_of(tokens, document.sentences, 0, tokens.count)]
