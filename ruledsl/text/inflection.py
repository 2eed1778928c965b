"""The inflected forms of English words, from lemminflect. It is slow to import, so only the first call does."""

from importlib import import_module
from typing import Final

from ruledsl.text.accents import unaccented

_SHORTEST_GUESSED: Final = 3  # or "a" would find "as", and "it" "its"


def other_forms(word: str) -> list[str]:
    """Of a word in lower case: `take` has `took`, and so has `takes`. `found` has `founded`, but not `find`."""
    if not (word.isalpha() and unaccented(word).isascii()):
        return []
    english = import_module("lemminflect")
    forms = _spellings(english.getAllInflections(word)) - {word}
    # A word listed only as an adjective without degrees is often a noun too: "subversives"
    if not forms and set(english.getAllLemmas(word)) == {"ADJ"}:
        forms = _spellings(english.getAllInflectionsOOV(word, "NOUN")) - {word}
    if not forms:
        lemmas = _spellings(english.getAllLemmas(word))
        for lemma in lemmas:
            forms |= _spellings(english.getAllInflections(lemma))
        if not lemmas and len(word) >= _SHORTEST_GUESSED:
            guesses = _spellings(english.getAllInflectionsOOV(word, "NOUN"))
            guesses |= _spellings(english.getAllInflectionsOOV(word, "VERB"))
            # A guess that is in the dictionary is another word's form: "the" must not find "thing".
            forms = {guess for guess in guesses if not english.getAllLemmas(guess)}
    return sorted([form for form in forms if form != word and form.isalpha()])


def _spellings(by_tag: dict[str, tuple[str, ...]]) -> set[str]:
    return {spelling for spellings in by_tag.values() for spelling in spellings}
