"""Token patterns, drawn at random from the corpus's own words, beside spaCy's tokenizer and Matcher."""

import json
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from workloads.base import Reader, Record, Workload, leftmost_longest, respaced

SEED = 7
# "word" is a random word, and "words" a choice of three.
FORMS = [
    ["word", "CapitalizedWord+"],
    ["word", "the?", "Word", "word"],
    ["words", "Number"],
    ["CapitalizedWord", "word", "Token?", "Token?", "words"],
    ["Number", "word"],
    ["word", "word"],
    ["CapitalizedWord+", "words", "LowerWord"],
    ["words", "LowerWord*", "word", "Number"],
]
SHAPES: dict[str, Callable[[str], bool]] = {
    "Word": lambda text: text[:1].isalpha(),
    "Number": lambda text: text.lstrip(".")[:1].isdigit(),
    "CapitalizedWord": lambda text: len(text) > 1 and text[0].isupper(),
    "LowerWord": lambda text: text[:1].isalpha() and text.islower(),
}
COMMON_WORDS = 2_000

Rule = list[tuple[str | list[str], str]]  # each part: a shape or words, and its repeat


def random_rules(texts: list[str], count: int) -> list[Rule]:
    frequencies = Counter(word for text in texts for word in text.lower().split() if word.isalpha())
    words, weights = zip(*frequencies.most_common(COMMON_WORDS), strict=True)
    draw = partial(random.Random(SEED).choices, words, [weight**0.5 for weight in weights])

    def part(form: str) -> tuple[str | list[str], str]:
        name = form.rstrip("?*+")
        literals = {"word": draw(k=1), "words": draw(k=3), "the": ["the"]}
        return literals.get(name, name), form.removeprefix(name)

    return [[part(form) for form in FORMS[number % len(FORMS)]] for number in range(count)]


class Patterns(Workload):
    peer = "spaCy tokenizer + `Matcher`"

    def __init__(self, count: int) -> None:
        self.count = count
        self.documents = 2_000 if count < 1_000 else 1_000

    def rules(self, texts: list[str], folder: Path) -> str:
        def written(test: str | list[str]) -> str:
            return test if isinstance(test, str) else f"({' | '.join(map(json.dumps, test))})"

        rules = random_rules(respaced(texts), self.count)
        (folder / "rules.json").write_text(json.dumps(rules))
        patterns = [" ".join(written(test) + repeat for test, repeat in rule) for rule in rules]
        body = "\n".join(f"rule r{number}: {pattern} -> R{number}" for number, pattern in enumerate(patterns))
        return f"phase bench longest within document {{\n{body}\n}}"

    def records(self, texts: list[str]) -> list[Record]:
        return super().records(respaced(texts))

    def load_peer(self, folder: Path) -> Reader:
        import spacy
        from spacy.matcher import Matcher

        nlp = spacy.blank("en")
        flags = {name: nlp.vocab.add_flag(test) for name, test in SHAPES.items()}

        def token(test: str | list[str], repeat: str) -> dict[Any, Any]:
            if isinstance(test, list):
                attributes: dict[Any, Any] = {"LOWER": test[0] if len(test) == 1 else {"IN": test}}
            else:
                attributes = {flags[test]: True} if test in flags else {}
            return attributes | ({"OP": repeat} if repeat else {})

        matcher = Matcher(nlp.vocab, validate=False)
        for number, rule in enumerate(json.loads((folder / "rules.json").read_text())):
            matcher.add(number + 1, [[token(*part) for part in rule]])

        def read(record: Record) -> list[tuple[str, int, int]]:
            document = nlp.tokenizer(record["text"])
            spans = [(key, document[start:end]) for key, start, end in leftmost_longest(matcher(document))]
            return [(f"R{key - 1}", span.start_char, span.end_char) for key, span in spans]

        return read
