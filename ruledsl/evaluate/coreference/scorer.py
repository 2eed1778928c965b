"""Scores one document's chains after another's: against the gold's chains, or against its judged pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ruledsl.evaluate.coreference.heads import gender_of, head_words
from ruledsl.evaluate.coreference.metrics import ChainTally
from ruledsl.evaluate.gold.chains import in_order
from ruledsl.evaluate.labels import Chain, Extent, JudgedPair, Labelled
from ruledsl.evaluate.scores import CoreferenceScores, Counts, GapScores, Kind, Mistake, Settings, total
from ruledsl.evaluate.spans import trimmed
from ruledsl.wording import counted

PRONOUN_LINKS, OTHER_LINKS = "Links of pronouns", "Links of other mentions"

_LEAST_SHARE_OF_SINGLETONS = 0.05  # of the chains; gold that is meant to have none has a few by mistake


class _Side:
    """A mention that is listed twice stays in the first chain that has it, as in the reference scorer."""

    def __init__(self, chains: list[Chain], text: str, keeps_singletons: bool) -> None:
        self.chains: list[Chain] = []
        self.chain_of: dict[Extent, int] = {}
        for given in chains:
            mentions = (trimmed(text or None, *each) for each in given)
            chain = in_order(each for each in mentions if each not in self.chain_of)
            if len(chain) > (not keeps_singletons):
                self.chain_of.update(dict.fromkeys(chain, len(self.chains)))
                self.chains.append(chain)
        self.antecedents = {later: earlier for chain in self.chains for earlier, later in pairwise(chain)}

    def links_lacking_in(self, other: _Side) -> Iterator[Extent]:
        """The anaphors that the other side joins to none of their antecedents: MUC's mistakes."""
        for chain in self.chains:
            seen = {other.chain_of.get(chain[0])}
            for mention in chain[1:]:
                if (number := other.chain_of.get(mention)) is None or number not in seen:
                    yield mention
                seen.add(number)


class ChainScorer:
    def __init__(self, settings: Settings, gold: list[Labelled]) -> None:
        self._settings = settings
        sizes = [len(chain) for each in gold for chain in each.chains or ()]
        self._gold_singletons = sizes.count(1) if sizes.count(1) >= _LEAST_SHARE_OF_SINGLETONS * len(sizes) else 0
        self._found_singletons = 0
        self._chains = ChainTally() if any(each.chains for each in gold) else None
        self._pronouns = Counts()
        self._pairs: defaultdict[str | None, Counts] = defaultdict(Counts)  # by gender
        self._overlaps = Counts()

    def compare(self, gold: Labelled, found: Labelled, text: str) -> list[Mistake]:
        chains = found.chains or []
        self._found_singletons += sum(len(chain) == 1 for chain in chains)
        if found.is_result and not self._gold_singletons:
            strays = {chain[0] for chain in gold.chains or () if len(chain) == 1}
            chains = [chain for chain in chains if len(chain) > 1 or not strays.isdisjoint(chain)]
        ours = _Side(chains, text, self._settings.singletons)
        mistakes: list[Mistake] = []
        if gold.chains is not None and self._chains is not None:
            theirs = _Side(gold.chains, text, self._settings.singletons)
            self._chains.add(theirs.chains, ours.chains)
            self._count_pronouns(theirs, ours, text)
            if self._settings.lists_mistakes:
                mistakes += _wrong_links("miss", theirs, ours, gold.id, text)
                mistakes += _wrong_links("false_hit", ours, theirs, gold.id, text)
        for pair in gold.pairs or ():
            if not self._count_pair(pair, ours, text) and self._settings.lists_mistakes:
                kind: Kind = "miss" if pair.corefers else "false_hit"
                instead = _names_of(pair.pronoun, ours, text) if pair.corefers else _right_name(gold, text)
                mistakes.append(_mistake(kind, gold.id, text, pair.pronoun, pair.name, instead))
        return sorted(mistakes, key=lambda each: each.start or 0)

    def coreference(self) -> CoreferenceScores | None:
        return self._chains.scores(self._pronouns) if self._chains else None

    def gap(self) -> GapScores | None:
        if not self._pairs:
            return None
        return GapScores(total(self._pairs.values()), self._pairs["masculine"], self._pairs["feminine"], self._overlaps)

    def notes(self) -> list[str]:
        if not self._settings.singletons or not self._gold_singletons or self._found_singletons:
            return []
        chains = counted(self._gold_singletons, "chain")
        return [f"the gold has {chains} of one mention, and none was found; `--no-singletons` leaves them out"]

    def _count_pronouns(self, gold: _Side, found: _Side, text: str) -> None:
        """A pronoun's antecedent is the mention before it in its chain. Its head is enough to find that in the gold."""
        heads = {(number, word) for mention, number in gold.chain_of.items() for word in head_words(text, mention)}
        correct = 0
        attempts = [(pronoun, chosen) for pronoun, chosen in found.antecedents.items() if gender_of(text, pronoun)]
        for pronoun, chosen in attempts:
            if pronoun not in gold.antecedents:
                continue
            number = gold.chain_of[pronoun]
            if chosen in gold.chain_of:
                correct += gold.chain_of[chosen] == number
            else:
                correct += any((number, word) in heads for word in head_words(text, chosen) - {pronoun[0]})
        anaphors = sum(gender_of(text, mention) is not None for mention in gold.antecedents)
        self._pronouns = total([self._pronouns, Counts(correct, anaphors - correct, len(attempts) - correct)])

    def _count_pair(self, pair: JudgedPair, found: _Side, text: str) -> bool:
        """Whether it is answered rightly."""
        start, end = pair.name
        near = [each for each in _partners(pair.pronoun, found) if each[0] < end and start < each[1]]
        name = head_words(text, pair.name)
        is_linked = any(each == pair.name or not name.isdisjoint(head_words(text, each)) for each in near)
        for counts, answer in ((self._pairs[gender_of(text, pair.pronoun)], is_linked), (self._overlaps, bool(near))):
            counts.correct += answer and pair.corefers
            counts.missed += pair.corefers and not answer
            counts.false_hits += answer and not pair.corefers
        return is_linked == pair.corefers


def _partners(mention: Extent, side: _Side) -> Chain:
    return [each for each in side.chains[side.chain_of[mention]] if each != mention] if mention in side.chain_of else []


def _names_of(pronoun: Extent, side: _Side, text: str) -> str:
    names = [_quoted(text, each) for each in _partners(pronoun, side) if not gender_of(text, each)]
    return ", ".join(dict.fromkeys(names))


def _right_name(gold: Labelled, text: str) -> str:
    return next((_quoted(text, pair.name) for pair in gold.pairs or () if pair.corefers), "neither name")


def _wrong_links(kind: Kind, side: _Side, other: _Side, document: str | int, text: str) -> Iterator[Mistake]:
    for mention in side.links_lacking_in(other):
        instead = _quoted(text, other.antecedents[mention]) if mention in other.antecedents else ""
        if kind == "false_hit" and not instead:
            instead = "no antecedent" if mention in other.chain_of else "no such mention"
        yield _mistake(kind, document, text, mention, side.antecedents[mention], instead)


def _mistake(kind: Kind, document: str | int, text: str, mention: Extent, antecedent: Extent, instead: str) -> Mistake:
    link = " -> ".join(text[start:end] or f"{start}-{end}" for start, end in (mention, antecedent))
    row = PRONOUN_LINKS if gender_of(text, mention) else OTHER_LINKS
    return Mistake(kind, document, row, None, link, *mention, instead=instead)


def _quoted(text: str, mention: Extent) -> str:
    return f'"{text[mention[0] : mention[1]]}"' if text else f"{mention[0]}-{mention[1]}"
