"""What stands between an anaphor and a candidate. It asks the questions that the sieves asked, after the last."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import listing
from ruledsl.engine.coref import markables as kinds
from ruledsl.engine.coref.discourse import MOST_TRIED, Discourse
from ruledsl.engine.coref.markables import Markable
from ruledsl.explain.links import sieve_named
from ruledsl.explain.wording import Wording, quoted
from ruledsl.program.program import Coref, Sieve
from ruledsl.wording import counted

DESCRIPTIONS = (kinds.DEFINITE, kinds.DEMONSTRATIVE, kinds.POSSESSED)
_TRAIT_NAMES = {"animate": "animacy"}
_TRAIT_VALUES = {"f": "feminine", "m": "masculine", "yes": "animate", "no": "inanimate"}


class Obstacles:
    def __init__(self, discourse: Discourse, stage: Coref, sieves: list[Sieve], words: Wording) -> None:
        self._discourse = discourse
        self._stage = stage
        self._sieves = sieves  # of all the statement's stages
        self._words = words

    def untried(self, anaphor: Markable) -> Iterator[str]:
        """Why no built-in sieve looked for its antecedent, if none did."""
        if anaphor.is_resolved or set(self._sieves) & {"learned", *(wanted := _sieves_for(anaphor, self._stage))}:
            return
        if wanted:
            yield f"this `coref` does not run the sieve {listing(wanted, 'or')}"
        else:
            yield f"its form is {quoted(kinds.FORMS[anaphor.form])}, and no sieve takes that to refer back"

    def between(self, anaphor: Markable, candidate: Markable) -> Iterator[str]:
        """At least one."""
        found = [*self._disagreements(anaphor, candidate), *self._bars(anaphor, candidate)]
        found += self._distance(anaphor, candidate)
        yield from found
        if anaphor.is_resolved:
            winner = "another mention" if anaphor.antecedent is None else self._words.placed(anaphor.antecedent.phrase)
            yield f"another candidate won: it was linked to {winner}, by {self.cause(anaphor)}"
        elif not found:
            yield self._mismatch(anaphor, candidate)

    def _disagreements(self, anaphor: Markable, candidate: Markable) -> list[str]:
        if anaphor.form == kinds.PROPER:
            ours = anaphor.mention.entity.traits
        elif self._discourse.agrees(anaphor, candidate):
            return []
        else:
            ours = anaphor.traits
        theirs = candidate.mention.entity.traits
        found = [
            f"they differ in {_TRAIT_NAMES.get(trait, trait)}: {_TRAIT_VALUES.get(value, value)} against "
            + _TRAIT_VALUES.get(theirs[trait], theirs[trait])
            + ", as another of its mentions shows" * (trait not in candidate.traits)
            for trait, value in ours.items()
            if theirs.get(trait, value) != value
        ]
        if anaphor.person != candidate.person:
            found.append(f"they differ in person: {anaphor.person} against {candidate.person}")
        return found if found or anaphor.form == kinds.PROPER else [self._assumption(anaphor, candidate)]

    def _assumption(self, anaphor: Markable, candidate: Markable) -> str:
        """Without `mentions`, an annotation's type stands in for what its words do not show."""
        entity, types = candidate.mention.entity, self._words.program.types
        if entity.type_id not in self._stage.types:
            return "that mention stands for no entity of the linked types"
        if (anaphor.traits.get("number") == "plural") != (entity.traits.get("number") == "plural"):
            return 'they differ in number: a mention is singular unless it has `number = "plural"`'
        name = types[entity.type_id].name
        if anaphor.described_types:
            return f"they differ in type: the noun describes {listing(anaphor.described_types, 'or')}, not `{name}`"
        is_among = "is" if entity.type_id in self._stage.people else "is not"
        return f"they differ in animacy: `{name}` {is_among} among the `people`"

    def _bars(self, anaphor: Markable, candidate: Markable) -> Iterator[str]:
        if anaphor.form != kinds.PROPER and self._discourse.is_barred(anaphor, candidate):
            if anaphor.holds(candidate) or candidate.holds(anaphor):
                yield "binding bars it: one is inside the other"
            else:
                yield "binding bars it: that entity is another argument of the same verb, which takes a reflexive"

    def _distance(self, anaphor: Markable, candidate: Markable) -> Iterator[str]:
        if anaphor.form != kinds.PRONOUN and (anaphor.form == kinds.PROPER or self._reaches_far(anaphor, candidate)):
            return
        gap, within = anaphor.sentence - candidate.sentence, self._stage.within
        if anaphor.person == 3 and gap > within:
            yield f"it is too far: {counted(gap, 'sentence')} back, and the `coref` is `within {within}`"
        elif anaphor.person == 3 and anaphor.index - candidate.index > MOST_TRIED:
            yield f"it is too far: only the {MOST_TRIED} mentions before an anaphor are tried"

    def _reaches_far(self, anaphor: Markable, candidate: Markable) -> bool:
        return anaphor.lemma == candidate.lemma or not self._discourse.has_all_phrases

    def _mismatch(self, anaphor: Markable, candidate: Markable) -> str:
        """Nothing forbids the link, but no sieve had a reason for it."""
        if "learned" in self._sieves:
            return "they agree, but no sieve chose it, and the model scored the pair too low"
        if anaphor.form == kinds.PRONOUN and anaphor.person != 3:
            return "it is not known to be the same speaker, or the same listener"
        if anaphor.form == kinds.PRONOUN:
            return f"they agree, but the algorithm `{self._stage.algorithm}` did not choose it"
        if anaphor.form == kinds.PROPER:
            is_name = candidate.form == kinds.PROPER
            return "neither name is taken as a form of the other" if is_name else "a name links only to another name"
        if anaphor.lemma == candidate.lemma:
            added = [quoted(word) for word in anaphor.words if word not in candidate.words]
            what = ", ".join(added) or "its role, its possessor or what follows the noun"
            return f"they have the same noun, but it is set apart by {what}"
        if anaphor.lemma in candidate.noun.kinds and "hypernyms" not in self._sieves:
            return "it is a more general noun, and this `coref` does not run the sieve `hypernyms`"
        if anaphor.lemma in candidate.noun.kinds:
            return "it is a more general noun, but links only if it has no modifiers"
        if candidate.form == kinds.PRONOUN:
            return "a description does not refer back to a pronoun"
        return f"nothing says that {quoted(anaphor.lemma)} describes it"

    def cause(self, anaphor: Markable) -> str:
        is_rule = "." in anaphor.sieve
        return f"the rule `{anaphor.sieve}`" if is_rule else sieve_named(anaphor.sieve, anaphor.detail, self._stage)


def _sieves_for(anaphor: Markable, stage: Coref) -> list[str]:
    if anaphor.form == kinds.PRONOUN:
        return ["reflexives"] * anaphor.is_reflexive + ["pronouns" if anaphor.person == 3 else "speakers"]
    if anaphor.form == kinds.PROPER:
        return ["names", "acronyms"]
    return ["descriptions", *["hypernyms"] * (stage.mentions is not None)] if anaphor.form in DESCRIPTIONS else []
