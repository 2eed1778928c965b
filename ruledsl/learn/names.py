"""The names in a learned ruleset, which must clash neither with each other nor with those of the rules it uses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import count

from ruledsl.compiler.symbols import BUILT_IN_PATTERNS
from ruledsl.evaluate.inventory import inventory_of_rules
from ruledsl.ruleset import Ruleset
from ruledsl.shipped import SHIPPED

_NOT_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|/(?:\\.|[^/\\\n])+/|#.*')
_DECLARED = re.compile(r"(\bprivate\s+)?\b(?:gazetteer|define|template)\s+(@?\w+)")
# Words that would be read as keywords where a type or slot stands.
_KEYWORDS = frozenset(
    {"skip", "not", "where", "inside", "rule", "true", "false", "add", "remove", "link", "drop", "contains", "no"}
    | {"one", "many", "required", "default", "document"}
)


def identifier(text: str) -> str:
    """`score` ignores case and punctuation in names, so it still takes the result for `text`."""
    name = re.sub(r"\W+", "_", text) or "_"
    return f"_{name}" if name[0].isdigit() else f"{name}_" if name in _KEYWORDS else name


def unique(name: str, taken: Collection[str]) -> str:
    return next(each for number in count(1) if (each := name if number == 1 else f"{name}_{number}") not in taken)


class Names:
    def __init__(self, base: Ruleset | None, labels: Iterable[str], templates: Iterable[str] = ()) -> None:
        """`labels` are the gold's annotation types, and `templates` its templates."""
        code, prelude = _code_of(base, False), _code_of(base, True)
        declared = _public_names(code + prelude)
        self._taken = {*re.findall(r"\w+", code + prelude), *BUILT_IN_PATTERNS}
        self._fresh: dict[str, str] = {}
        self._types: dict[str, str] = {}
        self.templates: dict[str, str] = {}
        self.lists = {name[1:] for name in _public_names(code) if name.startswith("@")}
        known = inventory_of_rules(base.program) if base else None
        own = set(re.findall(r"\w+", code))
        made = [name for name in (known.annotations if known else ()) if name in own and name != "Token"]
        barred = {*BUILT_IN_PATTERNS, *declared, *(known.hidden if known else ())}
        for chosen, wanted in ((self._types, labels), (self.templates, templates)):
            for label in sorted(wanted, key=lambda label: (identifier(label) != label, label)):
                name = identifier(label)
                while name in barred:
                    name += "_"
                chosen[label] = name
                barred.add(name)
            barred.update(made, ("text", "number"))  # a template of such a name would hide the slots' type
        self._taken |= barred
        # By the base's name for a type, the one under which patterns test it: the gold's types are the learned rules'.
        self.base_types = {
            name: self.fresh(f"Known{camel(name)}") if name in self._types.values() else name for name in made
        }

    def type(self, field: str) -> str:
        """The annotation type that marks a field. That of a template's slot is scaffolding."""
        return self._types.get(field) or self.fresh(camel(field))

    def template(self, label: str) -> str:
        return self.templates[label]

    def changed(self) -> list[tuple[str, str]]:
        """The gold's names that could not be kept, with ours."""
        return [(label, name) for label, name in (*self._types.items(), *self.templates.items()) if label != name]

    def fresh(self, wish: str) -> str:
        """A name for a helper type, list, define, relation or phase. The same wish always gets the same name."""
        if wish not in self._fresh:
            self._fresh[wish] = unique(identifier(wish), self._taken)
            self._taken.add(self._fresh[wish])
        return self._fresh[wish]


def camel(text: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in re.split(r"[\W_]+", text))


def code_only(source: str) -> str:
    """With spaces in place of its strings, regexes and comments."""
    return _NOT_CODE.sub(lambda found: " " * len(found.group()), source)


def _code_of(rules: Ruleset | None, is_prelude: bool) -> str:
    files = {} if rules is None else rules.sources().files
    names = [it for it in files if it.endswith(".rules") and it.startswith(f"{SHIPPED}prelude/") == is_prelude]
    return code_only("".join(files[name].decode(errors="replace") + "\n" for name in names))


def _public_names(code: str) -> set[str]:
    return {name for private, name in _DECLARED.findall(code) if not private}
