"""The names that a ruleset declares, with `extend` and `disable` applied."""

from __future__ import annotations

from typing import TypeAlias, TypeVar, get_args

from ruledsl.compiler.modules import first_here, is_prelude
from ruledsl.diagnostics import Label, Location, Report, Source
from ruledsl.program.program import Sieve
from ruledsl.syntax import tree
from ruledsl.text import lexicon

SHAPES = {
    "Token": lexicon.TOKEN,
    "Word": lexicon.WORD,
    "Number": lexicon.NUMBER,
    "Punct": lexicon.PUNCT,
    "CapitalizedWord": lexicon.CAPITALIZED_WORD,
    "TitleWord": lexicon.TITLE_WORD,
    "CapitalLetter": lexicon.CAPITAL_LETTER,
    "UpperWord": lexicon.UPPER_WORD,
    "LowerWord": lexicon.LOWER_WORD,
}
BUILT_IN_PATTERNS = (*SHAPES, "LineStart", "LineEnd")
BUILT_IN_SIEVES: dict[str, Sieve] = {sieve: sieve for sieve in get_args(Sieve)}

Declared: TypeAlias = tree.Gazetteer | tree.Define | tree.Template | tree.Function | tree.Phase | tree.Input
Kind = TypeVar("Kind", bound=Declared)

_KIND_NAMES: dict[object, str] = {
    tree.Gazetteer: "list",
    tree.Define: "`define`",
    tree.Template: "template",
    tree.Function: "function",
    tree.Phase: "phase",
    tree.Sieve: "sieve",
    tree.Input: "input type",
}
_UNKNOWN_CODES: dict[object, str] = {
    tree.Gazetteer: "unknown-list",
    tree.Define: "unknown-define",
    tree.Template: "unknown-template",
    tree.Function: "unknown-function",
    tree.Phase: "unknown-phase",
    tree.Sieve: "unknown-phase",
}
_PUBLIC, _PRELUDE = "", "prelude"


class Symbols:
    """Phases, sieves and functions each have names of their own; all else shares one set of names."""

    def __init__(self, statements: list[tree.Statement], report: Report) -> None:
        self.declared: list[Declared] = []
        self.list_changes: dict[Location, list[tree.ExtendList]] = {}  # by the list's place
        self.disabled: set[Location] = set()  # the places of rules
        self.coref_changes: dict[Location, list[tree.ExtendCoref]] = {}  # by the place of the `coref`
        self.disabled_sieves: set[str] = set()
        self.used: set[Location] = set()
        self.private: set[Location] = set()
        self._report = report
        self._scopes: dict[object, dict[tuple[object, str], Declared]] = {}
        self._names: dict[object, list[str]] = {}
        self._visible: dict[Source, list[dict[tuple[object, str], Declared]]] = {}
        for statement in statements:
            self._declare(statement)
        for sieve in self.all_of(tree.Sieve):
            sieve.prefix = "coref." if self._peek(sieve.name, tree.Phase) else ""
        self._latest_coref: tree.Coref | None = None
        for statement in statements:
            self._extend(statement)
        for statement in statements:
            if isinstance(statement, tree.Disable):
                for name in statement.names:
                    self._disable(name)

    def find(self, name: tree.Name, kind: type[tree.Node] = tree.Define) -> Declared | None:
        """What the name means where it stands, among those that share their names with `kind`."""
        found = self._peek(name, kind)
        if found:
            self.used.add(found.at)
        return found

    def is_declared(self, name: tree.Name) -> bool:
        return self._peek(name, tree.Define) is not None

    def is_disabled(self, rule: tree.Rule) -> bool:
        return rule.at in self.disabled

    def require(self, name: tree.Name, kind: type[Kind]) -> Kind | None:
        found = self.find(name, kind)
        if isinstance(found, kind):
            return found
        what = _KIND_NAMES[kind]
        if found:
            self._report.error(
                "wrong-kind",
                f"`{name.text}` is {a_kind(found)}, not a {what}",
                name.at,
                f"name a {what} here",
                Label(found.at, "declared here"),
            )
        else:
            hidden = next(
                (each for each in self.declared if isinstance(each, kind) and name_of(each) == name.text), None
            )
            help = f"it is `private` to {hidden.at.source.path}" if hidden else _how_to_declare(name.text, kind)
            known = [] if hidden else self.names(name.at.source, kind)
            self._report.unknown(_UNKNOWN_CODES[kind], f"there is no {what} `{name.text}`", name.at, known, help)
        return None

    def names(self, source: Source, *kinds: type[tree.Node]) -> list[str]:
        if (source, kinds) not in self._names:
            declared = (each for scope in self._visible_from(source) for each in scope.items())
            self._names[source, kinds] = [name for (_, name), found in declared if isinstance(found, kinds)]
        return self._names[source, kinds]

    def all_of(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.declared if isinstance(each, kind)]

    def sieves(self) -> dict[str, tree.Sieve]:
        return {sieve.name.text: sieve for sieve in self.all_of(tree.Sieve)}

    def from_prelude(self, name: str, kind: type[Kind]) -> Kind:
        found = self._scopes[_PRELUDE][_family(kind), name]
        assert isinstance(found, kind)
        return found

    def declare_list(self, name: tree.Name) -> None:
        """A list that only `add` fills needs no declaration."""
        self._add(name, tree.Gazetteer(name.at, name, [], []), False)

    def _peek(self, name: tree.Name, kind: type[tree.Node]) -> Declared | None:
        key = (_family(kind), name.text)
        for scope in self._visible_from(name.at.source):
            if key in scope:
                return scope[key]
        return None

    def _visible_from(self, source: Source) -> list[dict[tuple[object, str], Declared]]:
        if source not in self._visible:
            owners = [_PRELUDE] if is_prelude(source) else [source, _PUBLIC, _PRELUDE]
            self._visible[source] = [self._scopes.setdefault(owner, {}) for owner in owners]
        return self._visible[source]

    def _declare(self, statement: tree.Statement) -> None:
        is_private = isinstance(statement, tree.Private)
        declaration = statement.declaration if isinstance(statement, tree.Private) else statement
        if isinstance(declaration, tree.Input):
            for name in declaration.names:
                self._add(name, tree.Input(name.at, [name]), is_private)
        elif isinstance(declaration, Declared):
            self._add(declaration.name, declaration, is_private)
        seen: dict[str, Location] = {}
        for name in declaration.parameters if isinstance(declaration, tree.Define | tree.Function) else []:
            if seen.setdefault(name.text, name.at) is not name.at:
                message = f"two parameters are named `{name.text}`"
                self._report.error("declared-twice", message, name.at, "rename one", first_here(seen[name.text]))

    def _add(self, name: tree.Name, declared: Declared, is_private: bool) -> None:
        source, key = name.at.source, (_family(type(declared)), name.text)
        is_tagged_tokens = name.text == "Token" and isinstance(declared, tree.Input)
        if key[0] is None and name.text in BUILT_IN_PATTERNS and not is_tagged_tokens:
            self._report.error("declared-twice", f"`{name.text}` is built in", name.at, "choose another name")
            return
        if isinstance(declared, tree.Sieve) and name.text in BUILT_IN_SIEVES:
            self._report.error("declared-twice", f"the sieve `{name.text}` is built in", name.at, "choose another name")
            return
        owner = _PRELUDE if is_prelude(source) else source if is_private else _PUBLIC
        rivals = [self._scopes.get(each, {}).get(key) for each in ([owner] if owner == _PRELUDE else [source, _PUBLIC])]
        # A private name may hide another file's, but not one of its own file.
        earlier = next((each for each in rivals if each and (not is_private or each.at.source is source)), None)
        if earlier is None:
            self._scopes.setdefault(owner, {})[key] = declared
            self.declared.append(declared)
            self._names.clear()
            if is_private:
                self.private.add(declared.at)
        elif not (
            isinstance(earlier, tree.Input) and isinstance(declared, tree.Input) and earlier.at.source is not source
        ):
            verbs = {tree.Gazetteer: "extend", tree.Phase: "extend phase", tree.Sieve: "extend sieve"}
            verb = verbs.get(type(declared))
            help = f"rename one, or add to the first with `{verb} {name.text} {{ ... }}`" if verb else "rename one"
            self._report.error(
                "declared-twice", f"`{name.text}` is declared twice", name.at, help, first_here(earlier.at)
            )

    def _extend(self, change: tree.Statement) -> None:
        if isinstance(change, tree.ExtendList) and (listed := self._extended(change.name, tree.Gazetteer)):
            self.list_changes.setdefault(listed.at, []).append(change)
        elif isinstance(change, tree.ExtendPhase):
            kind = tree.Sieve if isinstance(change, tree.ExtendSieve) else self._phase_or_sieve(change.name)
            if phase := self._extended(change.name, kind):
                phase.rules = change.rules + phase.rules
        elif isinstance(change, tree.ExtendDefine) and (define := self._extended(change.name, tree.Define)):
            earlier = define.pattern.items if isinstance(define.pattern, tree.Alternatives) else [define.pattern]
            define.pattern = tree.Alternatives(define.pattern.at, [change.pattern, *earlier])
        elif isinstance(change, tree.ExtendTemplate) and (template := self._extended(change.name, tree.Template)):
            template.slots = template.slots + change.slots
        elif isinstance(change, tree.Coref):
            self._latest_coref = change
        elif isinstance(change, tree.ExtendCoref) and self._latest_coref:
            self.coref_changes.setdefault(self._latest_coref.at, []).append(change)
        elif isinstance(change, tree.ExtendCoref):
            help = "put this after `use std.coref` or a `coref` stage, or leave out `extend` to start a stage"
            self._report.error("nothing-to-extend", "there is no `coref` before this to extend", change.at, help)

    def _extended(self, name: tree.Name, kind: type[Kind]) -> Kind | None:
        found = self.require(name, kind)
        if found:
            self.used.discard(found.at)
        return found

    def _phase_or_sieve(self, name: tree.Name) -> type[tree.Phase]:
        return tree.Sieve if not self._peek(name, tree.Phase) and self._peek(name, tree.Sieve) else tree.Phase

    def _disable(self, name: tree.Name) -> None:
        head, rule_name = _split(name)
        kind = self._phase_or_sieve(head)
        if self._latest_coref and not self._peek(head, kind) and (head.text == "coref" or name.text in BUILT_IN_SIEVES):
            if "." not in rule_name:
                self._disable_sieve(name)
                return
            start = head.at.end + 1
            head, rule_name = _split(tree.Name(Location(name.at.source, start, name.at.end), rule_name))
            kind = tree.Sieve
        if phase := self.require(head, kind):
            if kind is tree.Sieve and not rule_name:
                self.disabled_sieves.add(head.text)
            rules = [rule for rule in phase.rules if rule_name in ("", rule.name.text)]
            # Of two with one name, the first was added to take the other's place.
            self.disabled.update(rule.at for rule in (rules[1:] if rule_name and len(rules) > 1 else rules))
            if rule_name and not rules:
                known = [name.text.removesuffix(rule_name) + rule.name.text for rule in phase.rules]
                message = f"{_KIND_NAMES[kind]} `{head.text}` has no rule `{rule_name}`"
                self._report.unknown("unknown-rule", message, name.at, known, f"its rules are written at {phase.at}")

    def _disable_sieve(self, name: tree.Name) -> None:
        known = [f"coref.{each}" for each in (*BUILT_IN_SIEVES, *self.sieves())]
        if name.text in known:
            self.disabled_sieves.add(plain := name.text.removeprefix("coref."))
            if sieve := self.sieves().get(plain):
                self.disabled.update(rule.at for rule in sieve.rules)
        elif name.text in BUILT_IN_SIEVES:
            fix = f"coref.{name.text}"
            message, help = f"there is no phase `{name.text}`", f"to switch the built-in sieve off, write `{fix}`"
            self._report.error("unknown-phase", message, name.at, help, fix=fix)
        else:
            help = "name one sieve, as in `disable coref.pronouns`"
            self._report.unknown("unknown-option", f"`{name.text}` is not one of the sieves", name.at, known, help)


def name_of(declared: Declared) -> str:
    return declared.names[0].text if isinstance(declared, tree.Input) else declared.name.text


def a_kind(declared: Declared) -> str:
    return f"{'an' if isinstance(declared, tree.Input) else 'a'} {_KIND_NAMES[type(declared)]}"


def _split(dotted: tree.Name) -> tuple[tree.Name, str]:
    head, _, rest = dotted.text.partition(".")
    return tree.Name(Location(dotted.at.source, dotted.at.start, dotted.at.start + len(head)), head), rest


def _family(kind: type[tree.Node]) -> object:
    return kind if kind in (tree.Phase, tree.Sieve, tree.Function) else None


def _how_to_declare(name: str, kind: type[tree.Node]) -> str:
    forms: dict[object, str] = {
        tree.Gazetteer: f'gazetteer {name} {{ "..." }}',
        tree.Define: f"define {name} = ...",
        tree.Template: f"template {name} {{ ... }}",
        tree.Function: f"function {name}(text)",
    }
    return f"declare it with `{forms[kind]}`" if kind in forms else "if it is in another file, `use` that file"
