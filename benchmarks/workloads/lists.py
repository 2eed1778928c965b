"""Long lists of phrases, beside spaCy's PhraseMatcher and an Aho-Corasick search of the raw text."""

import random
from pathlib import Path

from workloads.base import Reader, Record, Workload, leftmost_longest, respaced

SYLLABLES = [start + vowel + end for start in "bcdfghlmnprstv" for vowel in "aeiou" for end in ("", "", "n", "r", "s")]
FROM_THE_TEXT = 3_000


def made_up_phrases(count: int, chance: random.Random) -> list[str]:
    """Of one to three words, from a vocabulary as large as the list."""
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(count)]
    return [" ".join([word, *chance.choices(words, k=chance.randint(0, 2))]) for word in words]


class LongList(Workload):
    peer = "spaCy tokenizer + `PhraseMatcher`"

    def __init__(self, count: int) -> None:
        self.count = count
        if count > 100_000:
            self.peer_inputs = ("corpus",)

    def rules(self, texts: list[str], folder: Path) -> str:
        chance, words = random.Random(7), " ".join(respaced(texts)).lower().split()
        pairs = (words[at : at + 2] for at in chance.sample(range(len(words)), FROM_THE_TEXT))
        found = [" ".join(pair) for pair in pairs if all(word.isalpha() and len(word) > 3 for word in pair)]
        (folder / "list.txt").write_text("\n".join(found + made_up_phrases(self.count - len(found), chance)))
        return 'gazetteer @L from "list.txt"\nphase p within document { rule r: @L -> Hit }'

    def records(self, texts: list[str]) -> list[Record]:
        return super().records(respaced(texts))

    def load_peer(self, folder: Path) -> Reader:
        import spacy
        from spacy.matcher import PhraseMatcher

        nlp = spacy.blank("en")
        matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        matcher.add("Hit", list(nlp.tokenizer.pipe((folder / "list.txt").read_text().split("\n"))))

        def read(record: Record) -> list[tuple[str, int, int]]:
            document = nlp.tokenizer(record["text"])
            spans = [document[start:end] for _, start, end in leftmost_longest(matcher(document))]
            return [("Hit", span.start_char, span.end_char) for span in spans]

        return read


class RawSearch(LongList):
    """The ceiling: the peer makes no tokens, and relies on the single spaces between them."""

    peer = "`ahocorasick-rs`"
    inputs = peer_inputs = ("corpus",)

    def load_peer(self, folder: Path) -> Reader:
        from ahocorasick_rs import AhoCorasick

        search = AhoCorasick([f" {phrase} " for phrase in (folder / "list.txt").read_text().split("\n")])

        def read(record: Record) -> list[tuple[str, int, int]]:
            found = search.find_matches_as_indexes(f" {record['text'].lower()} ", overlapping=True)
            return [("Hit", *it[1:]) for it in leftmost_longest([(0, start, end - 2) for _, start, end in found])]

        return read
