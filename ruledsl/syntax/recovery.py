"""Reads a file that has syntax errors, reporting each and mending it, to give tokens that do parse.

At each error, every guess in `mistakes` is tried, and the one that lets the parser get furthest is
reported (after Burke and Fisher, "A practical method for LR and LL syntactic error diagnosis and
recovery", 1987). If none works, the rule, clause or statement is left out. A trial reads a bounded
number of tokens, and reading never starts again from the top.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from ruledsl.diagnostics import Diagnostic, Location, Report, Source
from ruledsl.syntax.fault import ROUGH_TOKEN, STATEMENT_KEYWORDS, Edit, Fault, Repair
from ruledsl.syntax.mistakes import guesses
from ruledsl.syntax.mistakes.unexplained import unexplained
from ruledsl.syntax.recogniser import END, Frame, Recogniser, skip_blank

_MOST_ERRORS = 100
_HORIZON = 40  # tokens past the error, beyond which two repairs count as equally good
_CONVINCING = 3  # tokens that must be read after a guess
_LOOKAHEAD = 200  # characters that the tokens of an edit may look at
_ITEM_KEYWORDS = {"rule", "expect", "given", "text", *STATEMENT_KEYWORDS}
_NAME_SYMBOLS = ("NAME", "REFERENCE", "LABEL", "RAW_TEXT")
_USED_AS_NAME = re.compile(r"\w+\s*[:(=.,]")


class _Trial(NamedTuple):
    kept: int  # how many of the tokens read so far stand before the edit
    added: list[Frame]
    reach: int  # the offset of the next error, or of the horizon
    is_convincing: bool


class Recovery:
    def __init__(self, recogniser: Recogniser, source: Source, report: Report) -> None:
        self._recogniser = recogniser
        self._source = source
        self._text = source.text
        self._report = report
        self._read = [recogniser.start]
        self._offset = 0
        self._edited = 0  # no edit may start before the end of the last
        self._guesses: list[Diagnostic] = []

    def tokens(self) -> list[Frame]:
        """The mended file, without END."""
        errors = faults = 0
        while fault := self._read_on():
            faults += 1
            if errors == _MOST_ERRORS or faults > 10 * _MOST_ERRORS:
                at, help = fault.at(fault.offset, fault.end), "mend those above; is this a file of rules?"
                message = "reading stopped here, after too many syntax errors"
                self._report.add_syntax_error(Diagnostic("error", "too-many-errors", message, at, help))
                self._report.is_incomplete = True
                return []
            errors += self._mend(fault)
        starts = [*(token.start for n, token in enumerate(self._read) if self._starts_item(n)), len(self._text)]
        for guess in self._guesses:
            offset = guess.at.start - (guess.at.start == guess.at.end)  # what is missing belongs to the text before
            item = min(bisect_right(starts, offset), len(starts) - 1)
            self._report.doubt(Location(self._source, starts[item - 1] if item else 0, starts[item]))
        return self._read[1:-1]

    def _read_on(self) -> Fault | None:
        for token in self._recogniser.tokens(self._read[-1], self._text, self._offset):
            self._read.append(token)
            self._offset = token.end
        if self._read[-1].symbol == END:
            return None
        return Fault(self._recogniser, self._source, self._read, skip_blank(self._text, self._offset))

    def _mend(self, fault: Fault) -> bool:
        """Gives whether there was a new mistake to report."""
        repair, trial = self._best_repair(fault)
        diagnostic = repair.diagnostic if repair else unexplained(fault)
        is_guess = not repair or not repair.is_sure
        # If the last guess was wrong, it is to blame for the next trouble on its line or in its item.
        suspect_from = fault.line_start(fault.last.end)
        if repair and repair.edit and trial:
            self._report.is_incomplete |= repair.loses_a_name
            self._read[trial.kept :] = trial.added
            self._offset = self._edited = max(self._edited, repair.edit.end)
        elif (start := self._leave_out(fault)) < suspect_from and not repair:
            suspect_from = start
        if diagnostic is None:
            return False
        last = self._guesses[-1] if self._guesses else None
        if is_guess and last and last.at.start >= suspect_from and last.code != diagnostic.code:
            return False
        if is_guess and trial:
            self._guesses.append(diagnostic)
        self._report.add_syntax_error(diagnostic)
        return True

    def _best_repair(self, fault: Fault) -> tuple[Repair | None, _Trial | None]:
        beyond = next(islice(ROUGH_TOKEN.finditer(self._text, fault.offset), _HORIZON, None), None)
        horizon = beyond.start() if beyond else len(self._text) + 1
        best: tuple[Repair | None, _Trial | None] = None, None
        reach = fault.offset
        for repair in guesses(fault):
            if repair.edit is None and best[0] is None:
                return repair, None
            trial = repair.edit and self._try(repair.edit, fault, horizon)
            if trial and trial.reach > reach and (trial.is_convincing or repair.is_sure):
                best, reach = (repair, trial), trial.reach
            if reach == horizon or (best[0] and best[0].is_sure):
                break
        return best

    def _try(self, edit: Edit, fault: Fault, horizon: int) -> _Trial | None:
        if edit.start == edit.end == fault.last.end < self._edited:  # after something that was deleted
            edit = Edit(self._edited, self._edited, edit.text)
        kept = bisect_right(self._read, edit.start, key=lambda token: token.end)
        if edit.start < self._edited or (kept < len(self._read) and self._read[kept].start < edit.start):
            return None
        top, added, offset = self._read[kept - 1], [], 0
        patch = f"{edit.text} {self._text[edit.end : edit.end + _LOOKAHEAD]}"
        while skip_blank(edit.text, offset) < len(edit.text):
            token = next(self._recogniser.tokens(top, patch, offset), None)
            if token is None or token.end > len(edit.text):
                return None
            top, offset = token._replace(start=edit.start, end=edit.end), token.end
            added.append(top)
        offset, progress = edit.end, 0
        for token in self._recogniser.tokens(top, self._text, offset):
            if token.symbol == END or token.start >= horizon:
                return _Trial(kept, added, horizon, True)
            offset = token.end
            if token.start >= fault.offset:
                progress += _CONVINCING if _is_item_keyword(token) or token.symbol in ("_ARROW", "DOT") else 1
        reach = skip_blank(self._text, offset)
        next_word = fault.match(r"\w+|\Z", reach)
        is_at_item = reach == len(self._text) or (next_word in _ITEM_KEYWORDS and fault.begins_line(reach))
        return _Trial(kept, added, min(reach, horizon), progress >= _CONVINCING or is_at_item)

    def _leave_out(self, fault: Fault) -> int:
        """Drop the faulty item, and go on at the next. Gives where the dropped text starts."""
        read = self._read
        is_between_items = {"_RULE", "EXPECT", "_DROP", END} & fault.expected and (
            fault.begins_line(fault.offset) or fault.last.text in ("{", "}", ".")
        )
        first = (
            len(read)
            if is_between_items
            else next(n for n in range(len(read) - 1, -1, -1) if self._starts_item(n) or n <= 1)
        )
        first = max(first, 1)
        start = read[first].start if first < len(read) else fault.offset
        resume = self._next_item(fault, read[first - 1], max(fault.offset, start + 1))
        if resume is None:  # its block is never closed, so the whole statement goes
            first = next(
                n
                for n in range(first - 1, 0, -1)
                if self._recogniser.accepts(read[n - 1], END) and self._starts_item(n)
            )
            start, resume = read[first].start, self._next_item(fault, read[first - 1], fault.offset)
        self._offset = self._edited = len(self._text) if resume is None else resume
        if self._recogniser.accepts(read[first - 1], END) or fault.word in STATEMENT_KEYWORDS:
            self._report.is_incomplete = True
        test = fault.inside("_TEST")  # without one of its steps, the rest of a test may seem faulty
        self._report.doubt(Location(self._source, test.start if test else start, self._offset))
        del read[first:]
        return start

    def _next_item(self, fault: Fault, after: Frame, earliest: int) -> int | None:
        """Where reading can go on, in the block that `after` is in."""
        is_top_level = self._recogniser.accepts(after, END)
        previous = ""
        for found in ROUGH_TOKEN.finditer(self._text, fault.offset):
            word, start = found[0], found.start()
            is_keyword = word in _ITEM_KEYWORDS and not _USED_AS_NAME.match(self._text, start)
            if start >= earliest and (
                is_keyword or word == "}" or (previous == "." and self._text[start - 1].isspace())
            ):
                tokens = list(islice(self._recogniser.tokens(after, self._text, start), 2))
                is_item = tokens and (previous == "." or tokens[0].symbol not in _NAME_SYMBOLS)
                if is_item and (len(tokens) == 2 or fault.begins_line(start)) and (is_keyword or not is_top_level):
                    return start
                if is_keyword and word in STATEMENT_KEYWORDS and not is_top_level and fault.line_start(start) == start:
                    return None
            previous = previous if word.startswith("#") else word
        return len(self._text) if is_top_level else None

    def _starts_item(self, index: int) -> bool:
        """Whether a statement, a rule, a clause or a step of a test starts with this token."""
        if index == 0:
            return False
        token, before = self._read[index], self._read[index - 1]
        if _is_item_keyword(token):
            return before.symbol not in ("_EXTEND", "_PRIVATE")
        opens_clauses = before.text == "{" and self._read[index - 2].symbol == "INFER"
        return token.text != "}" and (before.symbol == "DOT" or opens_clauses)


def _is_item_keyword(token: Frame) -> bool:
    return token.text in _ITEM_KEYWORDS and token.symbol not in _NAME_SYMBOLS
