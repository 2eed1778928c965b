"""Rules to test the front end with: a file that uses all the language, random derivations, and mutations."""

import re
from functools import cache

import msgspec
from lark import Lark

from ruledsl.diagnostics import Location, Report, Source
from ruledsl.syntax.grammar import grammar
from ruledsl.syntax.parser import parse

EVERYTHING = r"""# All of the language.
input Section, Money
function valid_iban(text)
gazetteer @Title anycase { "president", "vice president"{rank = 2} }
private gazetteer @Denies { "no", "denies" }
extend @Title { "chair" }
extend @Title without { "president" }
define Initial = CapitalLetter ["."]
define ListOf<x> = x ("," x)*
extend define Initial = "Jr."
hidden Code

template Victim { name: Person required, age: number default -1 }
template Incident {
  kind: one of ATTACK(BOMBING, ARSON), "NO INJURY" default ATTACK
  victims: many Victim
}
extend template Incident { place: text }
form Incident {
  "PLACE" = place unquoted unless kind = ARSON or "NO INJURY"
  "AGE" = victims.age for victims.name or "-"
}

phase names first within line {
  rule titled: t:@Title [Initial] n:CapitalizedWord+ -> Person{rank = t.rank} on n
  rule code: /[A-Z]{2}\d+/ | text /\S+@\S+\.\w+/ | exact "us" ~ Number{2,4} -> Code
  rule rich: ^ Money{value >= 1000, currency = "USD"} !Punct* ...{0,5} w:Word $ -> Rich, seen(w)
  rule denied: (preceded by @Denies) (not inside Section{name = "history"}) Word (not followed by "?") -> skip
}
extend phase names { rule billpay: "Bill Pay" -> skip }
disable names.billpay

coref Person {
  people Person
  nouns Person { "officer" }
  within 2 sentences
  sieves names, pronouns
}
sieve renamed each within line { rule formerly: a:Person "formerly" b:Person -> link b to a }
extend sieve renamed { rule born: a:Person "born" b:Person -> link b to a }
extend coref Code {
  add renamed, acronyms before pronouns
  mentions Rich
  algorithm hobbs
}
disable coref.acronyms

phase events each {
  rule hurt: a:Person "hurt" ListOf<b:Person>
    where a.text != b.text, not (a.start > 9 * 2 or count(b) < 2), b.text not in @Denies
    -> Incident{victims = Victim{name = b}}, link a to b
  rule party: c:Person{contains @Title, not anaphor} t:Word where valid_iban(t.text) -> add t to @Party{of = c}
  rule wrong: c:Code @Party -> remove c
}

infer {
  capital("Peru", "Lima").
  pair(X, Y) :- X: Person, Y: Person{rank = R}, X != Y, R > 1, not capital(X, _).
  total(N) :- N = sum { A : Victim{age = A} }.
  T{place = C} :- T: Incident{kind = ARSON}, capital(_, C).
  drop V :- V: Victim{age = 0}.
}

merge Incident on kind, place within 1 sentence
merge Incident where pair, capital unless total by probability {
  "any pair" = -1
  pair       = 2
}

test "everything" {
  given date = "2020-01-31"
  text "One line." "Another."
  given Money{value = 5} "One"
  expect no Person "One"
  expect no pair("a", _)
  expect no Incident{kind = BOMBING}
}
"""

_TOKEN = re.compile(r'#.*|"(?:\\.|[^"\\\n])*"|/\S+/|\{[0-9,]+\}|\.\.\.|[@.]?\w+|->|:-|[!<>]=|\S')
_NAMES = ["A", "B", "T", "X", "Word", "Token", "LineEnd", "a", "b", "p", "text", "each", "true", "lower", "count", "_"]
_SPELLINGS = {
    "NAME": _NAMES,
    "REFERENCE": ["A", "B", "T", "Word", "Token", "LineEnd", "a"],
    "LABEL": _NAMES,
    "LIST": ["@L", "@M"],
    "ATTRIBUTE": [".text", ".value", ".a"],
    "NUMBER": ["0", "2", "2.5", "3000"],
    "STRING": ['"a"', '"Mr. B"', '""', '"# 東京"', '"a.txt"', '"a.csv"', '"' + "long " * 12 + '"'],
    "REGEX": ["/a+/", "/(/", "/[#/]/"],
    "BOUNDS": ["{2}", "{0, 3}", "{ 2, }", "{,1}", "{0}"],
    "ANCHOR": ["~", "^", "$"],
}
JUNK = [*"()[]{}<>,.:;=|!?*+-/\\@#\"'“”~\n\u200b", "->", ":-", "...", "//", "/*", "1,000", "a-b", "rule", "phase"]


def shape(node):
    """The tree without its places."""
    if isinstance(node, list):
        return [shape(each) for each in node]
    if isinstance(node, msgspec.Struct):
        return type(node), [shape(each) for each in msgspec.structs.astuple(node) if not isinstance(each, Location)]
    return node


def tree_of(text):
    report = Report()
    statements = parse(Source("a", "a", text), report)
    assert not report.error_count, report.diagnostics()[0].render()
    return shape(statements)


def tokens_of(text):
    return [token for token in _TOKEN.finditer(text) if not token[0].startswith("#")]


def mutated(text, random):
    """With one token dropped, doubled, cut short, or replaced."""
    tokens = tokens_of(text)
    token, other = random.choice(tokens), random.choice([random.choice(tokens)[0], random.choice(JUNK)])
    new = random.choice(["", f"{token[0]} {token[0]}", token[0][:-1], other, f"{other} {token[0]}"])
    return text[: token.start()] + new + text[token.end() :]


def derivation(random, symbol="_statement", depth=0):
    """The tokens of a random statement. A few do not parse, since a name can read as a keyword."""
    expansions, spellings = _grammar()
    if symbol in spellings:
        return [random.choice(spellings[symbol])]
    choices = expansions[symbol]
    _, parts = choices[0] if random.random() < depth / 22 else random.choice(choices)
    return [token for part in parts for token in derivation(random, part, depth + 1)]


@cache
def _grammar():
    """Each rule's expansions, shortest first, and each terminal's spellings."""
    lark = Lark(grammar(), parser="lalr")
    spellings = {}
    for terminal in lark.terminals:
        keyword = re.match(r"\(?([a-z][a-z|]+)", terminal.pattern.value)
        spellings[terminal.name] = keyword[1].split("|") if keyword else [terminal.pattern.value]
    rules = [(str(rule.origin.name), [str(part.name) for part in rule.expansion]) for rule in lark.rules]
    sizes = dict.fromkeys(spellings, 1)
    for _ in range(30):
        for name, parts in rules:
            sizes[name] = min(sizes.get(name, 999), 1 + sum(sizes.get(part, 999) for part in parts))
    expansions = {}
    for size, name, parts in sorted((sum(sizes[part] for part in parts), name, parts) for name, parts in rules):
        expansions.setdefault(name, []).append((size, parts))
    return expansions, spellings | _SPELLINGS
