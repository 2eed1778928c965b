"""Writes the row of features for an anaphor and each of its candidates."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.learned import likeness
from ruledsl.engine.coref.learned.histories import Histories, History
from ruledsl.engine.coref.learned.likeness import trait_match
from ruledsl.engine.coref.learned.profiles import PROFILE_SIZE, Profiles, class_of
from ruledsl.engine.coref.learned.rows import Row, Vocabulary
from ruledsl.engine.coref.markables import APPOSITION, PROPER, SUBJECT, Markable
from ruledsl.program.model_features import FEATURES


@final
class Rival:
    """A candidate, with what the others are compared by."""

    def __init__(self, anaphor: Markable, markable: Markable, history: History) -> None:
        self.markable = markable
        self.history = history
        self.salience = history.salience(anaphor.sentence)
        self.gender = trait_match("gender", anaphor, markable)
        self.number = trait_match("number", anaphor, markable)
        self.animacy = trait_match("animate", anaphor, markable)
        self.agreement = self.gender + self.number + self.animacy


@final
class Pairs:
    def __init__(self, discourse: Discourse, vocabularies: list[Vocabulary]) -> None:
        self.histories = Histories(discourse)
        self.profiles = Profiles(discourse, vocabularies)
        self.row = Row(len(FEATURES))
        self._discourse = discourse
        self._rivals: list[Rival] = []

    def begin(self, anaphor: Markable, candidates: list[Markable]) -> None:
        self._rivals = [Rival(anaphor, each, self.histories.of(each)) for each in candidates]
        self.row.at = 0
        self.row.copy(self.profiles.of(anaphor))

    def values(self, anaphor: Markable, rank: i64) -> vec[i64]:
        """For one of the candidates that `begin` was given. The next call writes over them."""
        rival = self._rivals[rank]
        self.row.at = PROFILE_SIZE
        self.row.copy(self.profiles.of(rival.markable))
        self._write_distance(anaphor, rival.markable)
        self._write_rivalry(rival, rank)
        self._write_syntax(anaphor, rival.markable)
        self._write_wording(anaphor, rival.markable)
        self._write_entities(anaphor, rival)
        return self.row.values

    def _write_distance(self, anaphor: Markable, candidate: Markable) -> None:
        row, profiles, follows = self.row, self.profiles, candidate.index > anaphor.index
        first, second = (anaphor, candidate) if follows else (candidate, anaphor)
        row.put("sentences", second.sentence - first.sentence)
        row.put("paragraphs", second.paragraph - first.paragraph)
        row.put("mentions", second.index - first.index - 1)
        row.put("tokens", max(0, second.phrase.first - first.head - 1))
        row.put("commas", profiles.commas[second.head] - profiles.commas[first.head])
        row.put("verbs", profiles.verbs[second.head] - profiles.verbs[first.head])
        row.put("follows", follows)

    def _write_rivalry(self, rival: Rival, rank: i64) -> None:
        like: i64 = 0
        subjects: i64 = 0
        names: i64 = 0
        before: i64 = 0
        candidate = rival.markable
        for index in range(len(self._rivals)):
            other, is_like = self._rivals[index].markable, self._rivals[index].agreement >= rival.agreement
            if index < rank:
                like += is_like
                subjects += is_like and other.role == SUBJECT
                names += other.form == PROPER and not other.corefers_with(candidate)
            else:
                before += other.index < candidate.index and other.sentence == candidate.sentence
        row = self.row
        row.put("rank", rank)
        row.put("rank_of_like", like)
        row.put("rank_of_subject", subjects)
        row.put("rank_of_name", names)
        row.put("rivals_before", before)
        row.put("rivals", len(self._rivals))
        row.put("gender_match", rival.gender)
        row.put("number_match", rival.number)
        row.put("animacy_match", rival.animacy)

    def _write_syntax(self, anaphor: Markable, candidate: Markable) -> None:
        row, profiles = self.row, self.profiles
        row.put("class_match", likeness.match(class_of(anaphor), class_of(candidate)))
        row.put("same_role", anaphor.role == candidate.role)
        row.put("same_verb", anaphor.verb >= 0 and anaphor.verb == candidate.verb)
        row.put("same_verb_lemma", anaphor.verb >= 0 and anaphor.verb_lemma == candidate.verb_lemma)
        row.put("same_word_before", profiles.key(anaphor.phrase.first - 1) == profiles.key(candidate.phrase.first - 1))
        row.put("speech_match", likeness.speech_match(anaphor, candidate))
        row.put("commands", likeness.commands(candidate, anaphor))
        row.put("holds", candidate.holds(anaphor))
        row.put("is_barred", self._discourse.is_barred(anaphor, candidate))
        row.put("is_appositive", anaphor.role == APPOSITION and 0 <= anaphor.phrase.first - candidate.core.last <= 1)

    def _write_wording(self, anaphor: Markable, candidate: Markable) -> None:
        row, profiles = self.row, self.profiles
        words, others = likeness.content_words(anaphor), likeness.content_words(candidate)
        shared = likeness.count_shared(words, others)
        row.put("same_head", anaphor.lemma == candidate.lemma)
        row.put("same_words", shared > 0 and words == others)
        row.put("same_first_word", profiles.key(anaphor.phrase.first) == profiles.key(candidate.phrase.first))
        row.put("both_names", anaphor.form == PROPER and candidate.form == PROPER)
        row.put("is_alias", likeness.is_alias(anaphor, candidate))
        row.put("new_words", len(words) - shared)
        row.put("lost_words", max(0, len(others) - shared))
        row.put("shared_words", shared)
        row.put("is_contrast", anaphor.lemma == candidate.lemma and len(words) > shared < len(others))
        row.put("tail_match", likeness.tail_match(anaphor, candidate, self._discourse.document.tokens))
        row.put("possessor_match", likeness.possessor_match(anaphor, candidate))
        row.put("kinship", likeness.kinship(anaphor, candidate))
        row.put("is_described_type", self._discourse.is_of_described_type(anaphor, candidate.mention.entity))

    def _write_entities(self, anaphor: Markable, rival: Rival) -> None:
        row, history, candidate = self.row, rival.history, rival.markable
        entity = candidate.mention.entity
        more_salient: i64 = 0
        for other in self._rivals:
            more_salient += other.salience > rival.salience and other.agreement >= rival.agreement
        row.put("anaphor_entity.size", len(anaphor.mention.entity.mentions) - 1)
        row.put("entity.size", len(entity.mentions))
        row.put("entity.seen", history.seen)
        row.put("entity.pronouns", history.pronouns)
        row.put("entity.subjects", history.subjects)
        row.put("entity.salience", rival.salience)
        row.put("entity.salience_rank", more_salient)
        row.put("entity.since_subject", anaphor.sentence - history.subject_sentence)
        row.put("entity.age", max(0, anaphor.sentence - history.first_sentence))
        row.put("entity.newer", history.latest > candidate.index)
        named = None if entity.name is None else self._discourse.markable_of(entity.name)
        name_words = 0 if named is None or named.name is None else len(named.words)
        row.put("entity.has_name", name_words > 0)
        row.put("entity.name_words", name_words)
        row.put("entity.had_pronoun", self.histories.had_pronoun(anaphor, candidate))
