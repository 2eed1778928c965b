"""Takes a document through a program's stages."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, final

from ruledsl.collector import collector_paused
from ruledsl.engine.budget import Budget, exceeded
from ruledsl.engine.coref.resolver import CorefRunner
from ruledsl.engine.document import Document, Types
from ruledsl.engine.entries import EntrySet
from ruledsl.engine.evaluator import Evaluator
from ruledsl.engine.infer.fixpoint import InferRunner
from ruledsl.engine.inputs import Inputs
from ruledsl.engine.layout import LayoutRunner
from ruledsl.engine.lists import Lists
from ruledsl.engine.match.phase import PhaseRunner
from ruledsl.engine.match.sharing import SharedTests
from ruledsl.engine.operations import Operations
from ruledsl.engine.report import Reporter
from ruledsl.engine.stage import StageRunner
from ruledsl.engine.tags import Tags
from ruledsl.engine.templates.merge import MergeRunner
from ruledsl.limits import Limits
from ruledsl.program.clauses import Infer
from ruledsl.program.layout import Layout
from ruledsl.program.phases import Phase
from ruledsl.program.program import Coref, Program
from ruledsl.results import Result
from ruledsl.text.finding import EntryFinder
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.phrases import PhraseTrie
from ruledsl.text.sentences import SentenceSplitter
from ruledsl.text.tokenizer import tokenize

# Most words past the first few thousand occur once, so remembering more would cost memory and save little.
_MOST_WORDS: Final = 20_000
_WORDS_A_STAGE: Final = 1_000  # but the more stages, the more it costs to learn a word again
_MOST_STAGES: Final = 30
_CHARACTERS_A_WORD: Final = 15
_MOST_CACHED: Final = 2_000_000  # machine words


@final
class Runner:
    """Learns words as it reads, so only one thread may use it at a time."""

    def __init__(
        self,
        program: Program,
        trie: PhraseTrie,
        limits: Limits,
        functions: Mapping[str, Callable[..., object]],
        earlier: Runner | None = None,
    ) -> None:
        """It takes over what it can of `earlier`, which ran the rules before an edit and must not be used again."""
        ranks = _ranks(program)
        kept = earlier._unchanged_phases(program, trie, ranks) if earlier else {}
        donor = earlier if kept else None
        self.program = program
        self.stages: list[StageRunner] = []
        self._entries = EntrySet(trie, program.entries.features, program.entries.texts)
        self._entries.index_loose_lists(program.gazetteers, program.entries.forms)
        self._entries.is_fixed = [each.is_fixed for each in program.gazetteers]
        self._operations = Operations()
        self._types = Types(program)
        self._inputs = Inputs(program)
        self._most_words = _MOST_WORDS + _WORDS_A_STAGE * min(len(program.stages), _MOST_STAGES)
        self._limits = limits
        self._functions = functions
        self._lexicon: Lexicon = donor._lexicon if donor else Lexicon()
        self._finder = EntryFinder(trie)
        self._splitter = SentenceSplitter(program.sentence_words)
        self._tags = None if program.takes_tokens else Tags()
        self._own_tags = [each.has_own_tags for each in program.gazetteers]
        self._shared: SharedTests = donor._shared if donor else SharedTests(program, True)
        # No test can be added to a table that is in use.
        shared = SharedTests(program, False) if donor else self._shared
        for stage, rank in zip(program.stages, ranks, strict=True):
            if isinstance(stage, Phase):
                self.stages.append(kept.get(rank) or PhaseRunner(stage, program, rank, limits, shared))
            elif isinstance(stage, Coref):
                self.stages.append(CorefRunner(stage, program, rank, limits))
            elif isinstance(stage, Layout):
                self.stages.append(LayoutRunner(stage, rank))
            else:
                self.stages.append(
                    InferRunner(stage, program, rank) if isinstance(stage, Infer) else MergeRunner(stage)
                )

    def _unchanged_phases(self, program: Program, trie: PhraseTrie, ranks: list[int]) -> dict[int, StageRunner]:
        """By rank. There are none unless all that they could have learnt about words and lists still holds."""
        if trie is not self._entries.trie or _declarations(program) != _declarations(self.program):
            return {}
        stages = dict(zip(ranks, program.stages, strict=True))
        runners = zip(_ranks(self.program), self.stages, strict=True)
        return {
            rank: each for rank, each in runners if isinstance(each, PhaseRunner) and each.phase is stages.get(rank)
        }

    def extract(self, document_id: str | int, text: str, metadata: Mapping[str, object], given: list[Any]) -> Result:
        with collector_paused():
            # The document is freed before the collector can look through it.
            return self._finish(self.open(text, metadata, given), document_id)

    def _finish(self, evaluator: Evaluator, document_id: str | int) -> Result:
        for stage in self.stages:
            stage.run(evaluator)
        result = Reporter(evaluator.document).result(document_id)
        for stage in self.stages:
            stage.break_cycles(evaluator.document)
        evaluator.document.entities.break_cycles()
        return result

    def open(self, text: str, metadata: Mapping[str, object], given: list[Any]) -> Evaluator:
        """The document as the first stage finds it."""
        most = self._limits.document_characters
        if len(text) > most:
            raise exceeded("the document", "document_characters", f"has more than {most:,} characters")
        self._trim_caches()
        tokens = tokenize(text, self._lexicon)
        lists = Lists(tokens, self.program.gazetteers, self._entries, self._finder.find(tokens))
        hits = lists.found[0].hits
        budget = Budget(self._limits, tokens.count)
        sentences = self._splitter.split(tokens, hits)
        document = Document(
            self.program, self._types, text, metadata, tokens, sentences, lists, budget, self._tags, self._own_tags
        )
        if given:
            self._inputs.add(given, document)
        return Evaluator(document, self._functions, self._operations)

    def is_overgrown(self) -> bool:
        """Whether its caches are so large that a fresh runner should take over."""
        cached = self._shared.classes.weight()
        for stage in self.stages:
            cached += stage.weight()
        return cached > _MOST_CACHED

    def _trim_caches(self) -> None:
        lexicon, most = self._lexicon, self._most_words
        if len(lexicon.texts) > most or lexicon.character_count > _CHARACTERS_A_WORD * most:
            self._lexicon = Lexicon()


def _ranks(program: Program) -> list[int]:
    """Of each stage, or of its first rule."""
    ranks = [1]
    for stage in program.stages:
        ranks.append(ranks[-1] + 1 + (len(stage.rules) if isinstance(stage, Phase) else 0))
    return ranks[:-1]


def _declarations(program: Program) -> object:
    return program.types, program.gazetteers, program.templates, program.relations, program.functions
