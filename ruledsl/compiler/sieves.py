"""Which sieves a `coref` runs, and in what order."""

from __future__ import annotations

from ruledsl.compiler.context import Context
from ruledsl.compiler.modules import first_here
from ruledsl.compiler.phases import compile_phase
from ruledsl.compiler.symbols import BUILT_IN_SIEVES
from ruledsl.diagnostics import Label, Location, Source, listing
from ruledsl.syntax import tree

_DEFAULT = ("names", "acronyms", "descriptions", "pronouns")


class SieveOrder:
    def __init__(self, coref: tree.Coref, context: Context) -> None:
        self.names = [tree.Name(coref.at, sieve) for sieve in _DEFAULT]
        self._context = context

    def replace(self, option: tree.Sieves) -> None:
        self.names = self._known(option.names)

    def add(self, option: tree.AddSieves) -> None:
        """A sieve that is there already moves."""
        added = self._known(option.names)
        moved = {name.text for name in added}
        self.names = [name for name in self.names if name.text not in moved]
        listed, place = [name.text for name in self.names], len(self.names)
        if option.neighbour and option.neighbour.text in listed:
            place = listed.index(option.neighbour.text) + option.is_after
        elif option.neighbour:
            message = f"`{option.neighbour.text}` is not one of the other sieves of this `coref`"
            self._context.report.unknown(
                "unknown-option", message, option.neighbour.at, listed, f"they are {listing(listed) or 'none'}"
            )
        self.names[place:place] = added

    def _known(self, names: list[tree.Name]) -> list[tree.Name]:
        report, firsts = self._context.report, dict[str, tree.Name]()
        known = [*BUILT_IN_SIEVES, *self._context.symbols.sieves()]
        for name in names:
            if name.text in firsts:
                message, help = (
                    f"the sieve `{name.text}` is listed twice",
                    "it runs once, in its first place: remove this",
                )
                report.warning("repeated-sieve", message, name.at, help, first_here(firsts[name.text].at))
            elif name.text in known:
                firsts[name.text] = name
            elif phase := self._context.symbols.find(name, tree.Phase):
                help = f"declare it as `sieve {name.text} {{ ... }}`, and it runs here and not where it is written"
                message = f"`{name.text}` is a phase, not a sieve"
                report.error("wrong-kind", message, name.at, help, Label(phase.at, "declared here"))
            else:
                help = f"write {listing(known, 'or')}, or declare it with `sieve {name.text} {{ ... }}`"
                report.unknown("unknown-option", f"`{name.text}` is not one of the sieves", name.at, known, help)
        return list(firsts.values())


def check_unlisted_sieves(
    statements: list[tree.Statement], main: Source, own_files: set[str], context: Context
) -> None:
    """A file that only declares sieves is a library: they are there for others to list."""
    corefs = [each for each in statements if isinstance(each, tree.Coref | tree.ExtendCoref)]
    phases = [each for each in statements if isinstance(each, tree.Phase) and not isinstance(each, tree.Sieve)]
    stages: list[Location] = [each.at for each in (*corefs, *phases)]
    with_stages = {at.source for at in stages} | ({main} if corefs else set())
    unlisted = [
        sieve
        for sieve in context.symbols.sieves().values()
        if sieve.at not in context.listed_sieves and sieve.at.source.name in own_files
    ]
    for sieve in unlisted:
        context.types.finish_stage(sieve)
    for sieve in unlisted:
        compile_phase(sieve, context)
        name = sieve.name.text
        if sieve.at.source in with_stages and name not in context.symbols.disabled_sieves:
            help = f"write `extend coref {{ add {name} }}`" if corefs else f"write `coref Type {{ add {name} }}`"
            context.report.warning(
                "unused-sieve", f"no `coref` lists the sieve `{name}`, so it never runs", sieve.at, help
            )
