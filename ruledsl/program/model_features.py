"""The features that a learned resolver can test, in the order in which the engine writes them in a row.

Models refer to them by name, so a name keeps its meaning for good. Numbers stop at `LARGEST_VALUE`; 1 is yes, 0 no.
"""

from typing import Final

LARGEST_VALUE: Final = 62

# Each mention has these, as `anaphor.NAME` and as `candidate.NAME`.
MENTION_WORDS: Final = {
    "form": "pronoun, name, definite, demonstrative, possessed, indefinite, bare, quantified or conjunction",
    "role": "subject, object, possessor, oblique and so on",
    "first_word": "the first word of the phrase",
    "head": "the lemma of a pronoun or a common noun",
    "head_tag": "the Penn tag of the head",
    "word_before": "the word before the phrase",
    "word_after": "the word after the phrase",
    "tag_before": "the Penn tag before the phrase",
    "tag_after": "the Penn tag after the phrase",
    "word_after_core": "the word after the head's base phrase",
    "verb": "the lemma of the verb that gives it a role",
    "class": "the type of a name, or the class of a noun",
    "number": "singular or plural",
    "parent_role": "the role of the phrase that holds it",
    "parent_class": "the class of that phrase",
}
MENTION_NUMBERS: Final = {
    "is_pronoun": "it is a pronoun",
    "is_definite": "it is a definite phrase",
    "is_demonstrative": "it is a demonstrative phrase",
    "person": "its grammatical person",
    "has_gender": "its own words show a gender",
    "animacy": "0 for a thing, 1 if unknown, 2 for a person",
    "words": "words in the base phrase, without articles and a possessor",
    "tail": "tokens after the base phrase",
    "depth": "phrases that hold it",
    "is_conjunct": "it is a member of a conjunction",
    "position": "tokens before it in its sentence",
    "place": "mentions before it in its sentence",
    "subjects_before": "subjects before it in its sentence",
    "is_finite": "its verb is finite",
    "reports": "it is the subject of a verb such as `said`",
    "is_quoted": "it is in a quotation or a turn",
    "is_bracketed": "it is in brackets",
    "is_in_heading": "it is in a heading",
    "heads_before": "earlier mentions with its head",
    "heads_after": "later mentions with its head",
}
PAIR_NUMBERS: Final = {
    "sentences": "sentences between the two",
    "paragraphs": "paragraphs between the two",
    "mentions": "mentions between the two",
    "tokens": "tokens between the two",
    "commas": "commas between the two",
    "verbs": "finite verbs between the two",
    "follows": "the candidate comes after the anaphor",
    "rank": "candidates that are nearer",
    "rank_of_like": "nearer candidates that agree at least as surely",
    "rank_of_subject": "nearer candidates that are subjects",
    "rank_of_name": "nearer candidates that are names of other entities",
    "rivals_before": "candidates before it in its own sentence",
    "rivals": "candidates in all",
    "gender_match": "0 if the genders clash, 1 if one is unknown, 2 if they are the same",
    "number_match": "as `gender_match`, for number",
    "animacy_match": "as `gender_match`, for animacy",
    "class_match": "as `gender_match`, for the class or type",
    "same_role": "they have one role",
    "same_verb": "they are arguments of one verb",
    "same_verb_lemma": "their verbs have one lemma",
    "same_word_before": "they follow the same word",
    "speech_match": "0 if only one is quoted, 1 for two quotations, 2 for the same one or none",
    "commands": "the candidate is an argument of the verb of a phrase that holds the anaphor",
    "holds": "the candidate's phrase holds the anaphor",
    "is_barred": "syntax forbids the link",
    "is_appositive": "the anaphor is in apposition to the candidate",
    "same_head": "they have one head",
    "same_words": "their base phrases are the same but for determiners",
    "same_first_word": "they begin with one word",
    "both_names": "both are names",
    "is_alias": "one name is a short form of the other",
    "new_words": "words of the anaphor's base phrase that the candidate lacks",
    "lost_words": "words of the candidate's base phrase that the anaphor lacks",
    "shared_words": "words that both have",
    "is_contrast": "they have one head, and each has a word that the other lacks",
    "tail_match": "0 if the words after their heads differ, 1 if one has none, 2 if they are the same",
    "possessor_match": "0 if their possessors differ, 1 if one has none, 2 if they corefer",
    "kinship": "3 for synonyms, 2 if the candidate is a kind of the anaphor, 1 for the reverse",
    "is_described_type": "the anaphor is a noun for the type of the candidate's entity",
    "anaphor_entity.size": "mentions that are linked to the anaphor already",
    "entity.size": "mentions of the candidate's entity, with later names",
    "entity.seen": "those before the anaphor",
    "entity.pronouns": "pronouns among those",
    "entity.subjects": "subjects among those",
    "entity.salience": "its mentions, weighted by role and fading with each sentence",
    "entity.salience_rank": "candidates whose entities are more salient",
    "entity.since_subject": "sentences since it was a subject",
    "entity.age": "sentences since its first mention",
    "entity.newer": "it has a nearer mention than the candidate",
    "entity.has_name": "it has a name",
    "entity.name_words": "words in its fullest name",
    "entity.had_pronoun": "the latest pronoun like the anaphor stood for it",
}

FEATURES: Final = {
    **{
        f"{side}.{name}": meaning
        for side in ("anaphor", "candidate")
        for name, meaning in (MENTION_WORDS | MENTION_NUMBERS).items()
    },
    **PAIR_NUMBERS,
}
COLUMNS: Final = {feature: column for column, feature in enumerate(FEATURES)}

_YES_OR_NO: Final = ("is_", "has_", "had_", "same_", "both_", "reports", "follows", "commands", "holds", "newer")


def value_names(feature: str) -> list[str]:
    """Words for 0, 1 and 2. Empty for a feature that counts."""
    name = feature.rpartition(".")[2]
    if name.endswith("_match"):
        return ["clash", "unknown", "same"]
    return ["no", "yes"] if name.startswith(_YES_OR_NO) else []


def vocabulary_name(feature: str) -> str:
    """Empty for a number. The anaphor and the candidate share their vocabularies."""
    name = feature.partition(".")[2]
    return name if name in MENTION_WORDS else ""
