"""Links the forms of a name: with and without titles and suffixes, shortened, or as an acronym."""

from __future__ import annotations

from bisect import bisect_left
from typing import Final, final

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.entities import Mention
from ruledsl.engine.values import Span, scalar_of
from ruledsl.program.program import NameWords
from ruledsl.text.lexicon import CAPITAL_LETTER, CAPITALIZED_WORD, LOWER_WORD, NUMBER, TITLE_WORD, UPPER_WORD, WORD
from ruledsl.text.tokenizer import NO_GAP

_LONGEST_SUFFIX: Final = 3  # in words, as in "L.L.C."
_LONGEST_SHORT_FORM: Final = 6
_MOST_TRIED: Final = 20


@final
class Name:
    """A mention's words: `core` leaves out titles, suffixes and punctuation."""

    def __init__(self, span: Span, is_person: bool, family: i64, minor_words: set[str]) -> None:
        self.span = span
        self.is_person = is_person
        self.family = family  # only names of one family are forms of each other
        self.full_names: list[str] = []  # those that its first word is a nickname for
        self.core: list[str] = []
        self.suffixes: list[str] = []
        self.traits: dict[str, str] = {}
        self.is_description = False  # "a gunman"
        self.is_acronym = False
        self.fullness: tuple[int, ...] = ()
        self._minor_words = minor_words
        self._shorter: set[str] | None = None

    def form(self) -> str:
        return _form(self, self.core)

    def other_forms(self) -> list[str]:
        """ "Bob Ruiz" is also "Robert Ruiz"."""
        return [_form(self, [full, *self.core[1:]]) for full in self.full_names]

    def acronym_form(self) -> str:
        return _acronym_form(self, "".join(self.core))

    def is_short_for(self, other: Name) -> bool:
        shorter = other.shorter_forms()
        if self.form() in shorter or (self.is_acronym and self.acronym_form() in shorter):
            return True
        return any(form in shorter or form == other.form() for form in self.other_forms())

    def shorter_forms(self) -> set[str]:
        if self._shorter is None:
            is_one_word = len(self.core) == 1
            self._shorter = set() if is_one_word else self._personal_forms() if self.is_person else self._cut_forms()
        return self._shorter

    def _personal_forms(self) -> set[str]:
        core = self.core
        given, surname = core[0], core[-1]
        forms = [[surname], [given], [given, surname], [given[0], surname], core[-2:], core[:2]]
        forms.append([word[0] for word in core[:-1]] + [surname])
        forms.append([given] + [word[0] for word in core[1:-1]] + [surname])
        return {_form(self, form) for form in forms if form != core}

    def _cut_forms(self) -> set[str]:
        core, minor = self.core, self._minor_words
        lengths = range(1, min(len(core), _LONGEST_SHORT_FORM + 1))
        # "Bank" is not short for "Bank of Peru".
        shorter = {_form(self, core[:n]) for n in lengths if core[n - 1] not in minor and core[n] not in minor}
        major = [word for word in core if word not in minor]
        for words in (core, major, major + self.suffixes[:1]):
            shorter.add(_acronym_form(self, "".join([word[0] for word in words])))
        return shorter


@final
class NameReader:
    def __init__(self, words: NameWords) -> None:
        self._minor_words = set(words.minor_words)
        self.titles = words.titles
        self._suffixes = words.suffixes
        self._articles = set(words.articles)

    def read(self, span: Span, is_person: bool, family: i64, document: Document) -> Name:
        tokens = document.tokens
        name = Name(span, is_person, family, self._minor_words)
        words = [token for token in range(span.first, span.last) if tokens.has_shape(token, WORD | NUMBER)]
        if len(words) > 1 and tokens.key(words[0]) in self._articles and words[1] == words[0] + 1:
            del words[0]
            name.is_description = not any(tokens.has_shape(word, CAPITALIZED_WORD | CAPITAL_LETTER) for word in words)
        if is_person:
            self._note_title(name, self.title_before(span, document), document)
            while len(words) > 1 and tokens.key(words[0]) in self.titles:
                self._note_title(name, words.pop(0), document)
        keys = [tokens.key(word) for word in words]
        while length := self._suffix_length(keys):
            name.suffixes.insert(0, keys[-1])
            name.traits.setdefault("suffix", self._suffixes["".join(keys[-length:])])
            del keys[-length:], words[-length:]
        name.traits.update(traits_of(span))
        name.core = keys or [tokens.key(token) for token in range(span.first, span.last)]
        name.is_acronym = (len(words) == 1 and tokens.has_shape(words[0], UPPER_WORD)) or (
            len(words) > 1 and all(tokens.has_shape(word, CAPITAL_LETTER) for word in words)
        )
        # A headline's capitals give way to the same name in the story.
        is_mixed_case = any(tokens.has_shape(token, TITLE_WORD | LOWER_WORD) for token in range(span.first, span.last))
        size = sum([len(key) for key in name.core])
        name.fullness = (size, len(name.suffixes), int(is_mixed_case), sum([len(key) for key in name.suffixes]))
        name.fullness += (span.last - span.first,)
        return name

    def title_before(self, span: Span, document: Document) -> i64:
        """The token of a title that stands just outside the span, or -1."""
        tokens = document.tokens
        token = span.first - 1
        if token > 0 and tokens.key(token) == "." and tokens.gaps[token] == NO_GAP:
            token -= 1
        return token if tokens.has_shape(token, CAPITALIZED_WORD) and tokens.key(token) in self.titles else -1

    def _note_title(self, name: Name, token: i64, document: Document) -> None:
        if token >= 0 and (gender := self.titles[document.tokens.key(token)]):
            name.traits["gender"] = gender

    def _suffix_length(self, keys: list[str]) -> int:
        for length in range(min(_LONGEST_SUFFIX, len(keys) - 1), 0, -1):
            if "".join(keys[-length:]) in self._suffixes:
                return length
        return 0


@final
class NameLinker:
    """Links each name to the nearest mention, earlier if possible, that it could be short for."""

    def __init__(self, document: Document, by_variant: bool, by_acronym: bool, has_all_phrases: bool) -> None:
        self._entities = document.entities
        self._by_variant = by_variant
        self._by_acronym = by_acronym
        self._has_all_phrases = has_all_phrases  # so that names may nest without being the same
        self._bearers: dict[str, list[Mention]] = {}  # by form
        self._unsorted: set[str] = set()

    def link(self, names: list[tuple[Name, Mention]]) -> None:
        # The fuller names come first, so each finds all that it could be short for.
        levels: dict[int, list[tuple[Name, Mention]]] = {}
        for name, mention in names:
            levels.setdefault(name.fullness[0], []).append((name, mention))
        for size in sorted(levels, reverse=True):
            equals: dict[str, list[Mention]] = {}
            # "Tarn Valley Plc" is a whole name, so neither it nor "Tarn Valley" is short for "Tarn Valley Fund".
            whole = {name.form() for name, _ in levels[size] if name.suffixes and not name.is_person}
            for name, mention in levels[size]:
                form = name.form()
                fuller = self._sorted(form) if self._by_variant and form not in whole else []
                self._link_one(name, mention, fuller, equals.setdefault(form, []))
            for name, mention in levels[size]:
                for form in name.shorter_forms():
                    self._bearers.setdefault(form, []).append(mention)
                    self._unsorted.add(form)
        if self._by_variant and any(name.full_names for name, _ in names):
            self._link_nicknames(names)

    def _link_nicknames(self, names: list[tuple[Name, Mention]]) -> None:
        """Last, since a nickname may be the longer: "Johnny Ruiz" is "John Ruiz"."""
        for name, mention in names:
            self._bearers.setdefault(name.form(), []).append(mention)
            self._unsorted.add(name.form())
        for name, mention in names:
            fullest = mention.entity.name
            if len(name.core) > 1 or fullest is None or fullest.fullness[:1] == name.fullness[:1]:
                for form in name.other_forms():
                    if self._link_nearest(mention, self._sorted(form), "names"):
                        break

    def _link_one(self, name: Name, mention: Mention, fuller: list[Mention], equals: list[Mention]) -> None:
        is_linked = self._link_nearest(mention, fuller, "names")
        if not is_linked and self._by_acronym and name.is_acronym:
            is_linked = self._link_nearest(mention, self._sorted(name.acronym_form()), "acronyms")
        if not is_linked:
            self._link_nearest(mention, equals, "names")
        equals.append(mention)

    def _sorted(self, form: str) -> list[Mention]:
        if form in self._unsorted:
            self._unsorted.remove(form)
            self._bearers[form].sort(key=_start_of)
        return self._bearers.get(form, [])

    def _link_nearest(self, mention: Mention, candidates: list[Mention], sieve: str) -> bool:
        if not candidates:
            return False
        split = bisect_left(candidates, mention.span.start, key=_start_of)
        earlier = candidates[max(0, split - _MOST_TRIED) : split]
        for candidate in earlier[::-1] + candidates[split : split + _MOST_TRIED]:
            is_nested = self._has_all_phrases and _overlap(mention.span, candidate.span)
            if not is_nested and candidate.entity.agrees_with(mention.entity.traits):
                self._entities.link(mention, candidate, sieve)
                return True
        return False


def traits_of(span: Span) -> dict[str, str]:
    """The gender (`f`, `m`) and number (`singular`, `plural`) that a span's features give it."""
    traits: dict[str, str] = {}
    gender, number = scalar_of(span.features.get("gender")), scalar_of(span.features.get("number"))
    if isinstance(gender, str) and gender.lower() in ("f", "m", "female", "male"):
        traits["gender"] = gender[0].lower()
    if isinstance(number, str) and number.lower().startswith(("s", "p")):
        traits["number"] = "plural" if number[0] in "pP" else "singular"
    return traits


def _form(name: Name, words: list[str]) -> str:
    return f"{name.family} {' '.join(words)}"


def _acronym_form(name: Name, letters: str) -> str:
    return f"{name.family}:{letters}"


def _overlap(left: Span, right: Span) -> bool:
    return left.first < right.last and right.first < left.last


def _start_of(mention: Mention) -> int:
    return mention.span.start
