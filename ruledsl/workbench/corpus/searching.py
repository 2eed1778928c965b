"""`ruledsl grep` as a job."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import NamedTuple

from ruledsl.debugging.isolating import isolated
from ruledsl.debugging.search import Search
from ruledsl.debugging.showing import shortened
from ruledsl.documents import Document
from ruledsl.ruleset import Ruleset
from ruledsl.text.folding import collapse, join_key
from ruledsl.workbench.corpus.lines import CONTEXT, MOST_LINES, Line, Lines
from ruledsl.workbench.corpus.passes import pass_over
from ruledsl.workbench.jobs.job import Job
from ruledsl.workbench.project.documents import Documents

MOST_TALLIED = 200_000  # different texts
_LONGEST_TALLIED = 300


class Tally:
    """Texts that differ only in case or spacing count as one, under the first spelling."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.spellings: dict[str, str] = {}
        self.untallied = 0

    def add(self, key: str, spelling: str, count: int) -> None:
        if key in self.spellings or len(self.spellings) < MOST_TALLIED:
            self.spellings.setdefault(key, spelling)
            self.counts[key] += count
        else:
            self.untallied += count


class _Found(NamedTuple):
    matches: int
    lines: list[Line]
    tallies: dict[str, Tally]


class Searching:
    def __init__(self, documents: Documents, searcher: Ruleset) -> None:
        self._documents = documents
        self._searcher: Ruleset | None = isolated(searcher)
        self.runs_rules = len(self._searcher.program.stages) > 1
        self.lines = Lines()
        self.matches = self.matching_documents = 0
        self.tallies: dict[str, Tally] = {}  # by capture, and under "" for whole matches

    def run(self, job: Job) -> None:
        assert self._searcher
        task, self._searcher = partial(_search, Search(self._searcher, CONTEXT)), None
        for _, found in pass_over(self._documents, job, task, lambda index: max(0, MOST_LINES - self.matches)):
            with job.lock:
                self.matches += found.matches
                self.matching_documents += bool(found.matches)
                for line in found.lines:
                    self.lines.add("", line)
                for name, tally in found.tallies.items():
                    whole = self.tallies.setdefault(name, Tally())
                    whole.untallied += tally.untallied
                    for key, count in tally.counts.items():
                        whole.add(key, tally.spellings[key], count)


def _search(search: Search, index: int, document: Document, most_lines: int) -> _Found:
    hits = search(document)
    tallies: dict[str, Tally] = {}
    for hit in hits:
        captured = [(name, piece.text) for name, pieces in hit.captures.items() for piece in pieces]
        for name, text in [("", hit.text), *captured]:
            text = shortened(collapse(text), _LONGEST_TALLIED)
            tallies.setdefault(name, Tally()).add(join_key(text), text, 1)
    lines = [Line("match", index, it.id, it.start, it.end, it.left, it.text, it.right) for it in hits[:most_lines]]
    return _Found(len(hits), lines, tallies)
