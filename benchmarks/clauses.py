"""Scores the subjects and objects of std.clauses against the enhanced dependencies of a CoNLL-U treebank.

    python benchmarks/clauses.py en_ewt-ud-dev.conllu.gz [--upper] [--mistakes]

The gold roles are logical, as those of a Clause are. A role is right if it holds the gold's head word. Only the nominal
arguments of words tagged VERB count. A treebank gives no subject to verbs such as "buying" in "after buying it, she
left", so a subject found for a non-finite verb that has none in the gold is not scored.
"""

import argparse
from collections import Counter
from collections.abc import Iterator

from measure import print_header, print_row

import ruledsl
from ruledsl.evaluate.gold.treebank import Word, open_treebank

RULES = """
use std.clauses
phase roles each {
  rule subject: c:Clause -> role("subject", c.head.end, c.subject.start, c.subject.end)
  rule object: c:Clause -> role("object", c.head.end, c.object.start, c.object.end)
}
"""
ROLES = {
    **dict.fromkeys(["nsubj", "nsubj:xsubj", "obl:agent"], "subject"),
    **dict.fromkeys(["obj", "nsubj:pass", "nsubj:pass:xsubj"], "object"),
}


def links_of(word: Word) -> list[list[str]]:
    """Each the number of a head, and the relation to it."""
    return [link.split(":", 1) for link in word.links.split("|")]


def gold_roles(words: dict[str, Word]) -> set[tuple[str, int, int]]:
    """Each role, where its verb ends, and where its head word starts."""
    roles = set()
    passives = {head for word in words.values() for head, relation in links_of(word) if relation == "aux:pass"}
    for word in words.values():
        for head, relation in links_of(word):
            if head not in words:
                continue
            if relation in ROLES and words[head].pos == "VERB":
                is_turned = head in passives and relation.startswith("nsubj")
                roles.add(("object" if is_turned else ROLES[relation], words[head].end, word.start))
            elif relation == "acl" and word.tag in ("VBG", "VBN"):  # a reduced relative
                roles.add(("subject" if word.tag == "VBG" else "object", word.end, words[head].start))
    return roles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebank")
    parser.add_argument("--upper", action="store_true", help="put the text in capitals")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    rules, counts = ruledsl.compile(RULES), Counter[tuple[str, str]]()
    for sentence in open_treebank(options.treebank):
        text, words = sentence.text, {word.number: word for word in sentence.words}
        for outcome, role, verb, start in judge(rules, text.upper() if options.upper else text, words):
            counts[role, outcome] += 1
            if options.mistakes and outcome != "right":
                print(f"{outcome} {role} {text[start:].split()[0]!r} of {text[:verb].split()[-1]!r}: {text}")
    print_header("Role", "Gold", "Precision", "Recall", "F1")
    for role in ("subject", "object"):
        right = counts[role, "right"]
        gold, found = right + counts[role, "missed"], right + counts[role, "false"]
        print_row([role, gold, *[f"{100 * x:.1f}" for x in (right / found, right / gold, 2 * right / (gold + found))]])


def judge(rules: ruledsl.Ruleset, text: str, words: dict[str, Word]) -> Iterator[tuple[str, str, int, int]]:
    """For each role: whether it is right, false or missed, its name, where its verb ends and where it starts."""
    gold = gold_roles(words)
    verbs = {word.end: word for word in words.values() if word.pos == "VERB"}
    with_subject = {verb for role, verb, _ in gold if role == "subject"}
    for role, verb, start, end in [fact.args for fact in rules.extract(text).facts]:
        match = next((each for each in sorted(gold) if each[:2] == (role, verb) and start <= each[2] < end), None)
        if match is not None:
            gold.remove(match)
            yield "right", role, verb, start
        elif verb in verbs and (role == "object" or verb in with_subject or verbs[verb].tag in ("VBD", "VBZ", "VBP")):
            yield "false", role, verb, start
    for each in sorted(gold):
        yield "missed", *each


if __name__ == "__main__":
    main()
