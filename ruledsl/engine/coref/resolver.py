"""Runs the built-in sieves of a `coref` stage, in their order.

Names are linked over the whole document at once. Other sieves that stand together share one reading from the left,
in which the first that finds an antecedent wins, so each sees all that was settled before the anaphor.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ruledsl.engine.coref.conclusion import conclude
from ruledsl.engine.coref.discourse import Discourse
from ruledsl.engine.coref.markables import Markable
from ruledsl.engine.coref.named import NamedReader
from ruledsl.engine.coref.names import NameLinker, NameReader
from ruledsl.engine.coref.nouns import WordLists
from ruledsl.engine.coref.phrases import PhraseReader
from ruledsl.engine.coref.roles import assign_roles, assign_settings
from ruledsl.engine.coref.sieves import Sieves
from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.interpreted import allow_interrupt
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.stage import StageRunner
from ruledsl.limits import Limits
from ruledsl.program.program import Coref, Program

_NAME_SIEVES: Final = ["names", "acronyms"]


@final
class CorefRunner(StageRunner):
    def __init__(self, stage: Coref, program: Program, rank: i64, limits: Limits) -> None:
        self._stage = stage
        self._rank = rank
        read_types = stage.types if stage.mentions is None else [stage.mentions]
        self._is_read = vec[bool]([type_id in read_types for type_id in range(len(program.types))])
        self._anaphors = None if stage.anaphors is None else PhaseRunner(stage.anaphors, program, rank, limits)
        self._names = NameReader(stage.words)
        self._lists = WordLists(program)
        self._named = NamedReader(stage, self._names)
        self._phrases = PhraseReader(stage, self._names, self._lists)
        self.sieves = Sieves(stage, rank)
        self._groups: list[list[str]] = []
        for sieve in stage.sieves:
            if not self._groups or (sieve in _NAME_SIEVES) != (self._groups[-1][0] in _NAME_SIEVES):
                self._groups.append([])
            self._groups[-1].append(sieve)

    def weight(self) -> i64:
        return 0 if self._anaphors is None else self._anaphors.weight()

    def run(self, evaluator: Evaluator) -> None:
        document = evaluator.document
        discourse = document.discourse
        if self._stage.is_first or not isinstance(discourse, Discourse):
            discourse = document.discourse = Discourse(self._markables(evaluator), self._stage, self._lists, document)
        for group in self._groups:
            discourse.note_links()
            if group[0] in _NAME_SIEVES:
                names = [(each.name, each.mention) for each in discourse.markables if each.name is not None]
                NameLinker(document, "names" in group, "acronyms" in group, discourse.has_all_phrases).link(names)
            else:
                self._read_from_left(group, discourse)
        discourse.note_links()
        if self._stage.is_last:
            conclude(discourse, self._stage, self._rank)

    def break_cycles(self, document: Document) -> None:
        discourse, document.discourse = document.discourse, None
        if isinstance(discourse, Discourse):
            for markable in discourse.markables:
                markable.parent = markable.antecedent = None
                markable.coarguments = []
                markable.mention.entity.empty()

    def _markables(self, evaluator: Evaluator) -> list[Markable]:
        document = evaluator.document
        spans = document.store.of_types(self._is_read)
        if not spans:
            return []
        if self._stage.mentions is None:
            found = [] if self._anaphors is None else self._anaphors.match(evaluator).annotations
            return self._named.markables(spans, found, document)
        markables = self._phrases.markables(spans, document)
        assign_roles(markables, self._lists, document)
        assign_settings(markables, document)
        return markables

    def _read_from_left(self, sieves: list[str], discourse: Discourse) -> None:
        choosers = [self.sieves.chooser(sieve, discourse) for sieve in sieves]
        for markable in discourse.markables:
            for index in range(len(choosers)):
                if not markable.is_resolved and (antecedent := choosers[index].antecedent(markable)) is not None:
                    discourse.link(markable, antecedent, sieves[index])
                    markable.detail = choosers[index].detail()
            for chooser in choosers:
                chooser.passed(markable)
            if markable.index % 1000 == 999:
                allow_interrupt()
