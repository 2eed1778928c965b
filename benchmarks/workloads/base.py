"""What a workload provides. Each side imports its libraries only in its own process."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, Any]  # as a line of JSONL input
Reader = Callable[[Record], Any]


class Workload:
    peer = ""
    inputs = ("tweet", "story", "corpus", "10 MB")
    peer_inputs = ("tweet", "story", "corpus")
    documents = 2_000  # in the corpus
    peer_documents: int | None = None  # if the peer takes only some of them
    is_comparable = True  # whether both sides must find the same

    def rules(self, texts: list[str], folder: Path) -> str | None:
        """The main file's text. It may write other files, for either side."""
        raise NotImplementedError

    def records(self, texts: list[str]) -> list[Record]:
        return [{"text": text} for text in texts]

    def load_ours(self, folder: Path) -> Reader:
        import ruledsl

        extract = ruledsl.load(folder / "main.rulec").extract
        return lambda record: extract(record["text"], annotations=record.get("annotations", ()))

    def load_peer(self, folder: Path) -> Reader:
        raise NotImplementedError

    def read_all(self, reader: Reader, records: list[Record]) -> list[Any]:
        """Only what will be compared is kept."""
        return list(map(reader, records)) if self.is_comparable else [bool(reader(record)) for record in records]

    def ours_found(self, result: Any) -> list[Any]:
        """Neither this nor `peer_found` is timed."""
        return [(each.type, each.start, each.end) for each in result.annotations]

    def peer_found(self, outcome: Any) -> list[Any]:
        return outcome


def respaced(texts: list[str]) -> list[str]:
    """So that spaCy and ruledsl find the same tokens, which also spares spaCy its affix rules."""
    import spacy

    from ruledsl.text.lexicon import Lexicon
    from ruledsl.text.tokenizer import tokenize

    lexicon, peer = Lexicon(), spacy.blank("en").tokenizer
    documents = [list(tokenize(text, lexicon).words) for text in texts]
    is_shared = [word.isascii() and len(peer(word)) == 1 for word in lexicon.texts]
    return [" ".join(lexicon.texts[word] for word in words if is_shared[word]) for words in documents]


def leftmost_longest(matches: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """Of matches as (rule, start, end), those that a `longest` phase takes."""
    kept, resume = [], 0
    for match in sorted(matches, key=lambda match: (match[1], -match[2], match[0])):
        if match[1] >= resume:
            kept.append(match)
            resume = match[2]
    return kept
