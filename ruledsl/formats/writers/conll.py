"""Writes a token and its IOB2 tag a line, as CoNLL's named-entity tasks did."""

from __future__ import annotations

import re
import threading
from bisect import bisect_left
from itertools import pairwise
from urllib.parse import quote

from ruledsl.documents import Document
from ruledsl.formats.encoding import utf8
from ruledsl.formats.writers.base import Writer
from ruledsl.overlaps import without_overlaps
from ruledsl.program.program import Program
from ruledsl.results import Annotation, Result
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import Hits
from ruledsl.text.sentences import SentenceSplitter
from ruledsl.text.tokenizer import tokenize

_MOST_CHARACTERS = 100_000  # in a thread's lexicon
_BLANK = re.compile(r"\s")


class _Words(threading.local):
    """Learning a word costs far more than meeting it again."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.lexicon = Lexicon()
        self.lines: list[str] = []  # by word: its line when it is outside all annotations


_words = _Words()


class ConllWriter(Writer):
    needs_text = True

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._splitter: SentenceSplitter | None = None

    def __reduce__(self) -> tuple[type[ConllWriter], tuple[Program]]:
        return type(self), (self.program,)

    def left_out(self, result: Result) -> int:
        return len(_named(result)) - len(without_overlaps(_named(result)))

    def render(self, document: Document, result: Result) -> bytes:
        text = document.text
        lines, starts, ends, sentences = self._tokens(text)
        inside: set[int] = set()
        cut: dict[int, list[Annotation]] = {}  # the annotations that begin or end within each token
        for span in without_overlaps(_named(result)):
            first, last = bisect_left(ends, span.start + 1), bisect_left(starts, span.end)
            inside.update(range(first + 1, last))
            for token in range(first, last):
                if span.start <= starts[token] and ends[token] <= span.end:
                    lines[token] = f"{lines[token][:-2]}{'B' if token == first else 'I'}-{span.type}\n"
                else:
                    cut.setdefault(token, []).append(span)
        for token, spans in cut.items():
            lines[token] = _cut_lines(text, starts[token], ends[token], spans, token in inside)
        for after in sentences[1:]:
            if after not in inside:
                lines[after - 1] += "\n"
        name = quote(utf8(str(result.id)), safe="/:#") or "-X-"
        return utf8(f"-DOCSTART- {name} O\n\n{''.join(lines)}")

    def _tokens(self, text: str) -> tuple[list[str], list[int], list[int], list[int]]:
        """Their lines, starts and ends; and the first of each sentence, then their count."""
        if _words.lexicon.character_count > _MOST_CHARACTERS:
            _words.forget()
        self._splitter = self._splitter or SentenceSplitter(self.program.sentence_words)
        tokens, known = tokenize(text, _words.lexicon), _words.lines
        known += [_line(word, "O") for word in _words.lexicon.texts[len(known) :]]
        lines = [known[word] for word in tokens.words]
        return lines, list(tokens.starts), list(tokens.ends), list(self._splitter.split(tokens, Hits()))


def _line(token: str, tag: str) -> str:
    return f"{_BLANK.sub('_', token)} {tag}\n"


def _cut_lines(text: str, start: int, end: int, spans: list[Annotation], is_continued: bool) -> str:
    """A supplied annotation may cover part of a token, which then becomes several."""
    edges = sorted({start, end, *[edge for span in spans for edge in (span.start, span.end) if start < edge < end]})
    tags = {max(span.start, start): f"B-{span.type}" for span in spans}
    if is_continued:
        tags[start] = f"I-{spans[0].type}"
    return "".join(_line(text[left:right], tags.get(left, "O")) for left, right in pairwise(edges))


def _named(result: Result) -> list[Annotation]:
    """A tag cannot mark a resolved pronoun or description, and whatever reads the file would take it for a name."""
    return [span for span in result.annotations if "anaphor" not in span.features]
