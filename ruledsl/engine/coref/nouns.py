"""Looks words up in the lists that coreference reads by name."""

from __future__ import annotations

from typing import Final, final

from ruledsl.engine.document import Document
from ruledsl.engine.values import scalar_of
from ruledsl.program.program import Program
from ruledsl.text.tokenizer import tokenize

_MOST_REMEMBERED: Final = 20_000


@final
class Noun:
    """The features of an entry. A word with no entry has `UNKNOWN_NOUN`."""

    def __init__(self, features: dict[str, object]) -> None:
        self.features = features
        self.semantic_class = text_feature(features, "class")
        self.kinds = _words_in(features, "kinds")
        self.wholes = _words_in(features, "wholes")


@final
class WordList:
    """Serves one document after another. It is empty if the ruleset has no list of the name."""

    def __init__(self, name: str, program: Program) -> None:
        self._ids = [index for index, each in enumerate(program.gazetteers) if each.name == name]
        self._known: dict[str, Noun] = {}

    def entry(self, word: str, document: Document) -> Noun:
        noun = self._known.get(word)
        if noun is None:
            if len(self._known) > _MOST_REMEMBERED:
                self._known = {}
            noun = self._known[word] = self._looked_up(word, document) if self._ids else UNKNOWN_NOUN
        return noun

    def _looked_up(self, word: str, document: Document) -> Noun:
        tokens, entries = tokenize(word, document.tokens.lexicon), document.lists.found[0].entries
        hits = entries.trie.find_at(tokens, 0, tokens.count)
        found = [int(hits.entries[hit]) for hit in range(len(hits.lists)) if hits.lists[hit] in self._ids]
        return Noun(entries.features_of(min(found), 0)) if found else UNKNOWN_NOUN


@final
class WordLists:
    def __init__(self, program: Program) -> None:
        self.nouns = WordList("@CorefNoun", program)
        self.verbs = WordList("@CorefVerb", program)
        self.nicknames = WordList("@CorefNickname", program)
        self.name_kinds = WordList("@CorefNameKind", program)
        self.contrasting = WordList("@Contrasting", program)
        self.type_nouns = WordList("@TypeNoun", program)
        self.reporting_verbs = WordList("@ReportingVerb", program)


def text_feature(features: dict[str, object], name: str) -> str:
    value = scalar_of(features.get(name))
    return value if isinstance(value, str) else ""


def _words_in(features: dict[str, object], name: str) -> set[str]:
    return {word.replace("_", " ") for word in text_feature(features, name).split()}


UNKNOWN_NOUN: Final = Noun({})
