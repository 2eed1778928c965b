"""Finds every name in a file, and what it means there."""

from __future__ import annotations

from contextlib import suppress

from ruledsl.compiler.driver import deep_stack
from ruledsl.compiler.symbols import BUILT_IN_SIEVES, Declared
from ruledsl.editing.help import WORDS
from ruledsl.editing.index import Index, Occurrence, Symbol, children, choices_of
from ruledsl.editing.meanings import Meanings, words_in
from ruledsl.editing.scopes import Variables
from ruledsl.syntax import tree


def occurrences_in(index: Index, name: str) -> list[Occurrence]:
    """In the order written."""
    if name not in index.occurrences:
        found: list[Occurrence] = []
        statements = index.parsed(name)
        with deep_stack():
            for statement in statements:
                with suppress(RecursionError):
                    _Walk(index, found).statement(statement)
        # What the parser put in to mend an error is not in the text.
        written = [each for each in found if each.symbol.kind == "file" or each.at.text == each.symbol.name]
        index.occurrences[name] = sorted(written, key=lambda each: each.at.start)
    return index.occurrences[name]


class _Walk(Meanings):
    def statement(self, node: tree.Node) -> None:
        match node:
            case tree.Use() | tree.Model():
                self._file(node.target, isinstance(node, tree.Use))
                self._globals(filter(None, [getattr(node, "gate", None)]))
            case tree.Gazetteer() | tree.ExtendList() | tree.Nouns():
                self._global(node.type if isinstance(node, tree.Nouns) else node.name)
                self._words(node.matching if isinstance(node, tree.Gazetteer) else [])
                if isinstance(node.entries, tree.String):
                    self._file(node.entries)
            case tree.Define() | tree.ExtendDefine():
                declared = self._global(node.name)
                self._scope = declared if isinstance(declared, tree.Define) else None
                for name in node.parameters if isinstance(node, tree.Define) else []:
                    self._add("parameter", name, node.at, True)
                self._visit(node.pattern)
            case tree.Template() | tree.ExtendTemplate():
                self._global(node.name)
                self._slots(self._template(node.name), node.slots)
            case tree.Input() | tree.People() | tree.Parallel() | tree.Summed():
                self._globals(node.names)
            case tree.Hidden():
                for name in node.names:
                    is_relation = name.text in self._index.relations and name.text not in self._index.types
                    self._add("relation", name) if is_relation else self._global(name)
            case tree.Function():
                self._global(node.name, tree.Function)
            case tree.Facts():
                self._add("relation", node.name, declares=True)
                self._file(node.file)
            case tree.Phase() | tree.ExtendPhase():
                self._phase(node)
            case tree.Disable():
                for name in node.names:
                    self._disabled(name)
            case tree.Sieves() | tree.AddSieves():
                for name in filter(None, [*node.names, getattr(node, "neighbour", None)]):
                    self._stage(name, is_sieve=True)
            case tree.Algorithm():
                self._words([node.name])
            case tree.Name():  # a type of a `coref`
                self._global(node)
            case tree.Merge():
                self._merge(node)
            case tree.Form():
                self._form(node)
            case tree.Clause():
                self._clause(node)
            case tree.Thing():
                self._visit(node.record)
            case tree.Call():
                self._call(node, "relation")
            case tree.FieldTest():  # metadata that a test is given
                pass
            case _:
                for child in children(node):
                    self.statement(child)

    def _file(self, target: tree.String | tree.Name, is_rules: bool = True) -> None:
        store = self._index.store
        if isinstance(target, tree.String):
            name: str | None = store.name_beside(target.at.source, target.value)
        else:
            name = store.name_of_shipped(target.text) if is_rules else None
        if name:
            self._found.append(Occurrence(Symbol("file", name), target.at, False))

    def _slots(self, template: tree.Template | None, slots: list[tree.Slot]) -> None:
        for slot in slots:
            self._slot(template, slot.name)
            if isinstance(slot.type, tree.Name):
                self._words([slot.type]) if slot.type.text in ("text", "number") else self._global(slot.type)
            for each in (*choices_of(slot), slot.default):
                self._choice(slot, each)

    def _stage(self, name: tree.Name, is_sieve: bool) -> Declared | None:
        symbols = self._index.symbols
        is_sieve = is_sieve or (not symbols.find(name, tree.Phase) and symbols.find(name, tree.Sieve) is not None)
        if is_sieve and name.text in BUILT_IN_SIEVES:
            self._words([name])
            return None
        return self._global(name, tree.Sieve if is_sieve else tree.Phase)

    def _phase(self, node: tree.Phase | tree.ExtendPhase) -> None:
        phase = self._stage(node.name, isinstance(node, tree.Sieve | tree.ExtendSieve))
        if isinstance(node, tree.Phase):
            self._words([node.mode])
            if node.scope:
                self._words([node.scope]) if node.scope.text in WORDS else self._global(node.scope)
        for rule in node.rules:
            self._scope = rule
            self._add("rule", rule.name, (phase or node).at, True, rule)
            for part in (rule.pattern, *rule.conditions):
                self._visit(part)
            for action in rule.actions:
                self._action(action)

    def _disabled(self, dotted: tree.Name) -> None:
        names = words_in(dotted.at)
        is_sieve = len(names) > 1 and names[0].text == "coref" and not self._index.symbols.find(names[0], tree.Phase)
        names = names[is_sieve:]
        if names and isinstance(phase := self._stage(names[0], is_sieve), tree.Phase) and len(names) > 1:
            rule = next((each for each in phase.rules if each.name.text == names[1].text), None)
            self._add("rule", names[1], phase.at, False, rule)

    def _merge(self, node: tree.Merge) -> None:
        self._global(node.name)
        template = self._template(node.name)
        cues = [weight.cue for weight in node.method.weights] if node.method else []
        for name in (*node.where, *node.unless, *(cue for cue in cues if isinstance(cue, tree.Name))):
            self._add("relation", name)
        for name in node.on:
            self._slot(template, name)
        for words in (words_in(cue.at) for cue in cues if isinstance(cue, tree.String)):
            if len(words) == 2 and words[0].text in ("same", "different") and self._index.slot(template, words[1].text):
                self._slot(template, words[1])

    def _form(self, node: tree.Form) -> None:
        self._global(node.name)
        for line in node.slots:
            for path in (each for each in (line.path, *line.ties) if isinstance(each, tree.Path)):
                template = self._template(node.name)
                for name in path.names:
                    template = self._index.nested(self._slot(template, name))
            slot = self._slot(self._template(node.name), line.unless) if line.unless else None
            for choice in line.unless_choices:
                self._choice(slot, choice)

    def _clause(self, node: tree.Clause) -> None:
        self._variables = Variables(self._index, node.at, [node.head, *node.goals], None)
        self._action(node.head)
        for goal in node.goals:
            self._visit(goal, is_goal=True)
