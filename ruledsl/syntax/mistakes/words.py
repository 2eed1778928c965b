"""Keywords, names and numbers that are not spelt as they must be."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.diagnostics import nearest
from ruledsl.syntax.fault import Edit, Fault, Repair

_WORDS_ELSEWHERE = {
    "use": "import include require using",
    "gazetteer": "list wordlist lexicon dictionary dict",
    "define": "def macro let pattern const",
    "template": "class struct record type frame",
    "phase": "stage pass",
    "where": "if when unless",
    "no": "not",
    "not": "no",
    "expect": "assert",
    "remove": "delete unmark",
    "within": "in",
    "on": "by",
    "required": "mandatory",
    "many": "list",
    "without": "except minus remove",
}


def misspelt_keyword(fault: Fault) -> Iterator[Repair]:
    """The word may have passed for a name, and the parser stumbled only some tokens later."""
    recogniser = fault.recogniser
    for before, start, word in fault.recent(6):
        if not word.isidentifier() or len(word) > 20:
            continue
        keywords = [each for symbol in recogniser.expected(before) for each in recogniser.keywords.get(symbol, [])]
        if word in keywords:
            continue
        meant = [keyword for keyword in sorted(keywords) if word.lower() in _WORDS_ELSEWHERE.get(keyword, "").split()]
        if keyword := meant[0] if meant else nearest(word, keywords):
            help = f"write `{keyword}`, in lower case" if word.lower() == keyword else f"did you mean `{keyword}`?"
            colon = fault.match(r":(?= *\w)", start + len(word))  # as in JAPE's `Rule: name`
            for end in dict.fromkeys((start + len(word), start + len(word + colon))):
                is_sure = start == fault.offset and fault.begins_line(start) and word.lower() == keyword
                yield fault.fix(
                    "misspelt-keyword", f"`{word}` is not a keyword here", Edit(start, end, keyword), help, is_sure
                )


def bad_name(fault: Fault) -> Iterator[Repair]:
    for before, start, _ in fault.recent(2):
        if before.symbol in ("_RULE", "_PHASE", "_PLAIN_SIEVE", "_TEMPLATE", "_DEFINE", "_GAZETTEER"):
            written = fault.match(r'"\w[\w -]*"(?= *[:={])|@?\w[\w.-]*( \w+)*(?=:\s)|@?[0-9]\w*|@?\w+([-.]\w+)+', start)
        elif fault.accepts(before, "REGEX"):
            written = fault.match(r"@\w+(-\w+)+|\w+(-\w+)+(?=:)|[0-9]\w*(?=:)", start)
        else:
            written = "" if fault.accepts(before, "STRING") else fault.match(r"@?[^\W\d]\w*(-\w+)+", start)
        name = "_".join(re.findall(r"\w+", written))
        right = "@" * written.startswith("@") + "_" * name[:1].isdigit() + name
        if right != written and start + len(written) > fault.offset:
            help = f"write `{right}`: a name has only letters, digits and `_`, and does not start with a digit"
            yield fault.fix("bad-name", f"`{written}` cannot be a name", Edit(start, start + len(written), right), help)


def list_without_sign(fault: Fault) -> Iterator[Repair]:
    if spaced := fault.match(r"@ +\w+"):
        edit = Edit(fault.offset, fault.offset + len(spaced), spaced.replace(" ", ""))
        yield fault.fix(
            "missing-at-sign", "a list's name must follow its `@` directly", edit, f"write `{edit.text}`", True
        )
    elif "LIST" in fault.expected and not fault.is_in_pattern and fault.word.isidentifier():
        edit = fault.here("@" + fault.word)
        yield fault.fix("missing-at-sign", "the name of a list starts with `@`", edit, f"write `{edit.text}`")


def bad_number(fault: Fault) -> Iterator[Repair]:
    for before, start, _ in fault.recent(2):
        if bounds := fault.match(r"\{ *[0-9]+ *(-|\.\.+|:|to| ) *[0-9]+ *\}", start):
            edit = Edit(start, start + len(bounds), "{" + ",".join(re.findall("[0-9]+", bounds)) + "}")
            yield fault.fix("bad-bounds", "a comma separates the two counts", edit, f"write `{edit.text}`", True)
        elif fault.accepts(before, "NUMBER"):
            written = fault.match(r"[0-9]{1,3}([,_][0-9]{3})+(\.[0-9]+)?\b|\.[0-9]+", start)
            if start + len(written) > fault.offset:
                edit = Edit(start, start + len(written), "0" * written.startswith(".") + re.sub("[,_]", "", written))
                yield fault.fix(
                    "bad-number", f"a number cannot be written `{written}`", edit, f"write `{edit.text}`", True
                )
