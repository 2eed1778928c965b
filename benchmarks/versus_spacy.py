"""ruledsl beside spaCy's tokenizer and Matcher: the same rules, text and matches, on the first pass after loading.

The rules are drawn at random from the corpus's own words. The text is first respaced so that both
tokenizers find the same tokens, which spares spaCy its affix rules.
"""

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import spacy
from measure import first_pass, print_header, print_row, read_texts
from spacy.matcher import Matcher

import ruledsl
from ruledsl.text.lexicon import Lexicon
from ruledsl.text.tokenizer import tokenize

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
Matches = list[list[tuple[str, int, int]]]


def respaced(texts: list[str]) -> list[str]:
    lexicon, peer = Lexicon(), spacy.blank("en").tokenizer
    documents = [list(tokenize(text, lexicon).words) for text in texts]
    is_shared = [word.isascii() and len(peer(word)) == 1 for word in lexicon.texts]
    return [" ".join(lexicon.texts[word] for word in words if is_shared[word]) for words in documents]


def random_rules(texts: list[str], count: int, seed: int) -> list[Rule]:
    frequencies = Counter(word for text in texts for word in text.lower().split() if word.isalpha())
    words, weights = zip(*frequencies.most_common(COMMON_WORDS), strict=True)
    draw = partial(random.Random(seed).choices, words, [weight**0.5 for weight in weights])

    def part(form: str) -> tuple[str | list[str], str]:
        name = form.rstrip("?*+")
        literals = {"word": draw(k=1), "words": draw(k=3), "the": ["the"]}
        return literals.get(name, name), form.removeprefix(name)

    return [[part(form) for form in FORMS[number % len(FORMS)]] for number in range(count)]


def compiled_rules(rules: list[Rule]) -> bytes:
    def written(test: str | list[str]) -> str:
        return test if isinstance(test, str) else f"({' | '.join(map(json.dumps, test))})"

    patterns = [" ".join(written(test) + repeat for test, repeat in rule) for rule in rules]
    body = "\n".join(f"rule r{number}: {pattern} -> R{number}" for number, pattern in enumerate(patterns))
    return ruledsl.compile(f"phase bench within document {{\n{body}\n}}").to_bytes()


def run_ruledsl(texts: list[str], rules: ruledsl.Ruleset) -> Matches:
    return [[(each.type, each.start, each.end) for each in rules.extract(text).annotations] for text in texts]


def load_spacy(rules: list[Rule]) -> tuple[Any, Matcher]:
    nlp = spacy.blank("en")
    flags = {name: nlp.vocab.add_flag(test) for name, test in SHAPES.items()}

    def token(test: str | list[str], repeat: str) -> dict[Any, Any]:
        if isinstance(test, list):
            attributes: dict[Any, Any] = {"LOWER": test[0] if len(test) == 1 else {"IN": test}}
        else:
            attributes = {flags[test]: True} if test in flags else {}
        return attributes | ({"OP": repeat} if repeat else {})

    matcher = Matcher(nlp.vocab, validate=False)
    for number, rule in enumerate(rules):
        matcher.add(number + 1, [[token(*part) for part in rule]])
    return nlp.tokenizer, matcher


def run_spacy(texts: list[str], loaded: tuple[Any, Matcher]) -> Matches:
    tokenizer, matcher = loaded
    found: Matches = []
    for document in tokenizer.pipe(texts):
        found.append([])
        resume = 0
        for key, start, end in sorted(matcher(document), key=lambda match: (match[1], -match[2], match[0])):
            if start >= resume:
                span, resume = document[start:end], end
                found[-1].append((f"R{key - 1}", span.start_char, span.end_char))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="any INPUT of `ruledsl run`")
    parser.add_argument("--documents", type=int, default=1_500)
    parser.add_argument("--rules", type=int, nargs="+", default=[10, 100, 1_000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    texts = respaced(read_texts(options.corpus, options.documents))
    tokens = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} documents, {tokens:,} tokens, spaCy {spacy.about.__version__}")
    print_header("Rules", "Matches", "ruledsl, tokens a second", "spaCy, tokens a second", "Ratio")
    for count in options.rules:
        rules = random_rules(texts, count, options.seed)
        load = partial(ruledsl.load, compiled_rules(rules))
        ours, our_matches = first_pass(load, partial(run_ruledsl, texts), options.repeats)
        theirs, their_matches = first_pass(partial(load_spacy, rules), partial(run_spacy, texts), options.repeats)
        if our_matches != their_matches:
            sys.exit(f"the matches differ at {count} rules")
        speeds = [f"{round(tokens / seconds, -2):,.0f}" for seconds in (ours, theirs)]
        print_row([f"{count:,}", f"{sum(map(len, our_matches)):,}", *speeds, f"{theirs / ours:.1f}x"])


if __name__ == "__main__":
    main()
