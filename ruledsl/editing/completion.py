"""Proposes what may be typed next. The place is read from the text itself, and the names come from the build."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import get_args

from ruledsl.compiler.symbols import BUILT_IN_SIEVES
from ruledsl.diagnostics import Source
from ruledsl.editing.index import index_of
from ruledsl.editing.offers import Completion, Offer, Offers, keywords
from ruledsl.editing.passages import Passage, Piece, begins_line, layout_of
from ruledsl.editing.scopes import Captures
from ruledsl.program.phases import Mode, Unit
from ruledsl.program.program import Algorithm
from ruledsl.session import Build
from ruledsl.syntax import tree
from ruledsl.syntax.fault import STATEMENT_KEYWORDS

__all__ = ["Completion", "complete"]

_STRING = re.compile(r'"(?:\\.|[^"\\])*+"')
_EXPECTS_MORE = (*STATEMENT_KEYWORDS, "=", "|", ",", ".", ":", "(", "[", "on", "where", "unless", "within", "from")


def complete(build: Build, name: str, text: str, offset: int) -> list[Completion]:
    """All that fits the place, the likeliest first. The editor narrows them down by what has been typed."""
    offset = max(0, min(offset, len(text)))
    layout = layout_of(text)
    if any(start < offset <= end for start, end in layout.comments):
        return []
    offers = Offers(index_of(build), build.sources.get(name) or Source(name, name, text))
    passage = layout.passage_at(offset - 1)
    tokens = [token for token in passage.tokens if token.start < offset] if passage else []
    last, start = tokens[-1] if tokens else None, offset
    if last and last.text[0] in '"/' and last.text != "/" and offset <= last.end - _is_closed(last.text):
        folder, slash, _ = text[last.start + 1 : offset].rpartition("/")
        keyword = last.before.text if last.before and last.text[0] == '"' else ""
        return _completions(offers.paths(keyword, folder), last.start + 1 + len(folder + slash))
    is_dotted = bool(passage and passage.keyword in ("use", "disable"))
    while start and (text[start - 1].isalnum() or text[start - 1] in "_" + "." * is_dotted):
        start -= 1
    if text[start - 1 : start] == "@":
        return _completions(offers.lists(), start - 1)
    if text[start:offset][:1].isdigit():
        return []
    passage = layout.passage_at(start - 1)
    if passage is None:
        return _completions(keywords(*STATEMENT_KEYWORDS), start)
    return _completions(_Place(offers, passage, text, start).offers(), start)


def _is_closed(quoted: str) -> bool:
    return bool(_STRING.fullmatch(quoted)) if quoted[0] == '"' else quoted.endswith("/")


def _completions(offers: Iterator[Offer], start: int) -> list[Completion]:
    distinct: dict[str, Completion] = {}
    for label, kind, detail in offers:
        distinct.setdefault(label, Completion(label, kind, detail, label, start))
    return list(distinct.values())


def _is_name(text: str) -> bool:
    return text.removeprefix("@").isidentifier()


class _Place:
    def __init__(self, offers: Offers, passage: Passage, text: str, start: int) -> None:
        self._offers, self._index, self._source = offers, offers.index, offers.source
        self._passage, self._keyword, self._start = passage, passage.keyword, start
        tokens = [token for token in passage.tokens if token.start < start]
        self._words = [token.text for token in tokens]
        self._last = tokens[-1]
        self._item = [token for token in passage.item_at(start - 1) if token.start != start]
        self._so_far = [token.text for token in self._item if token.start < start]
        self._begins_line = begins_line(text, start)
        self._is_at_margin = text[start - 1] == "\n"

    def offers(self) -> Iterator[Offer]:
        last, opener = self._last, self._last.opener
        owner = last.before.text if last.before and last.text == "." and last.end == self._start else ""
        if _is_name(owner) or (owner == ")" and (self._keyword != "infer" or (opener and opener.opener))):
            return self._attributes(last)
        if last.text == "in":
            return self._offers.lists()
        if opener and opener.text == "{" and opener.before and self._is_record(opener):
            return self._fields(opener.before.text)
        if self._keyword == "define" and "=" in self._words:
            return self._in_define()
        return self._in_block() if opener else self._in_heading()

    def _is_record(self, brace: Piece) -> bool:
        name = brace.before.text if brace.before else ""
        is_nested = brace.opener is not None or self._keyword == "define"
        return is_nested and _is_name(name) and name not in ("count", "sum", "min", "max")

    def _in_define(self) -> Iterator[Offer]:
        may_be_over = self._begins_line and not self._last.opener and self._last.text not in ("=", "|", ":")
        if may_be_over and self._is_at_margin:
            yield from keywords(*STATEMENT_KEYWORDS)
        heading = self._words[: self._words.index("=")]
        yield from ((word, "parameter", "") for word in heading[heading.index("define") + 2 :] if _is_name(word))
        yield from self._pattern()

    def _in_heading(self) -> Iterator[Offer]:
        """Outside all brackets."""
        offers, keyword, last = self._offers, self._keyword, self._last.text
        is_extension, is_first = self._words[0] == "extend", last == keyword
        if last == "}" or keyword not in STATEMENT_KEYWORDS or (self._begins_line and last not in _EXPECTS_MORE):
            yield from keywords(*STATEMENT_KEYWORDS)
        elif is_first and keyword == "private":
            yield from keywords("gazetteer", "define", "template", "input", "function")
        elif is_first and keyword == "extend":
            yield from keywords("phase", "sieve", "coref", "define", "template")
            yield from offers.lists()
        elif keyword == "use":
            yield from offers.rulesets() if is_first else offers.types() if last == "where" else keywords("where")
        elif keyword == "disable":
            yield from offers.switches()
        elif keyword in ("hidden", "parallel", "summed", "coref"):
            yield from offers.types()
            yield from offers.relations() if keyword == "hidden" else ()
        elif is_first and (is_extension or keyword in ("merge", "form")):
            kinds: dict[str, type[tree.Node]] = {"phase": tree.Phase, "sieve": tree.Sieve, "define": tree.Define}
            yield from offers.declared(kinds.get(keyword, tree.Template))
        elif keyword == "merge":
            yield from self._in_merge()
        elif keyword in ("phase", "sieve") and last == "within":
            yield from keywords(*get_args(Unit))
            yield from offers.types()
        elif keyword in ("phase", "sieve") and not is_first and not is_extension:
            yield from keywords(*get_args(Mode) * (len(self._words) == 2), "within")
        elif keyword in ("gazetteer", "extend", "facts") and not is_first and last != "from":
            options = {"gazetteer": ["exact", "anycase", "lemma", "unaccented", "fuzzy"], "extend": ["without"]}
            yield from keywords("from", *options.get(keyword, []))

    def _in_merge(self) -> Iterator[Offer]:
        parts = ("on", "within", "where", "unless", "by")
        part = next((word for word in reversed(self._words) if word in parts), "")
        if self._last.text not in (",", part):
            return keywords("sentences") if self._last.text.isdigit() else keywords(*parts)
        if part == "on":
            return self._offers.slots(self._template(self._words[1]))
        return self._offers.relations() if part in ("where", "unless") else keywords(*["probability"] * (part == "by"))

    def _in_block(self) -> Iterator[Offer]:
        offers, keyword, last = self._offers, self._keyword, self._last.text
        if keyword in ("phase", "sieve"):
            yield from self._in_rule()
        elif keyword == "infer":
            yield from self._in_clause()
        elif keyword == "test" and last in ("expect", "no", "given"):
            yield from keywords(*["no"] * (last == "expect"))
            yield from offers.types()
            yield from () if last == "given" else (*offers.declared(tree.Template), *offers.relations())
        elif keyword == "test":
            yield from keywords("text", "expect", "given")
        elif keyword == "template" and last in (":", "many"):
            yield from keywords("text", "number", "one of", *["many"] * (last == ":"))
            yield from (*offers.types(), *offers.declared(tree.Template))
        elif keyword == "template" and last == "default":
            written = list(takewhile(lambda word: word not in ("of", ":"), reversed(self._words)))[:0:-1]
            is_choice = self._words[-len(written) - 2] == "of"
            yield from ((word, "choice", "") for word in written if is_choice and word not in (*",()", "required"))
        elif keyword == "template" and last not in ("{", ",", "of"):
            yield from keywords("required", "default")
        elif keyword == "coref":
            yield from self._in_coref()
        elif keyword == "merge":
            yield from offers.relations()
        elif keyword == "form":
            is_slot = last in ("=", "for", "or", "unless")
            yield from (
                offers.slots(self._template(self._words[1])) if is_slot else keywords("unquoted", "for", "unless")
            )

    def _in_coref(self) -> Iterator[Offer]:
        options = ("sieves", "add", "mentions", "algorithm", "model", "people", "nouns", "within")
        option = next((word for word in reversed(self._words) if word in options), "")
        if self._last.text not in (option, ",", "before", "after"):
            yield from keywords(
                *options, *["before", "after"] * (option == "add"), *["sentences"] * (option == "within")
            )
        elif option in ("sieves", "add"):
            yield from (*self._offers.declared(tree.Sieve), *keywords(*BUILT_IN_SIEVES))
        elif option == "algorithm":
            yield from keywords(*get_args(Algorithm))
        elif option in ("mentions", "people") or self._last.text == "nouns":
            yield from self._offers.types()

    def _in_rule(self) -> Iterator[Offer]:
        offers, so_far, last = self._offers, self._so_far, self._last.text
        is_bracketed = bool(self._last.opener and self._last.opener.opener)
        if ":" not in so_far:
            yield from keywords(*["rule"] * (not so_far))
        elif "->" not in so_far and "where" not in so_far:
            yield from self._pattern()
            yield from keywords(*["where"] * (not is_bracketed))
        elif "->" not in so_far or is_bracketed:
            yield from self._expression()
        elif last in ("->", ","):
            yield from (*offers.declared(tree.Template), *offers.types(), *offers.relations())
            yield from keywords("skip", "remove", "link", "add")
        elif last == "to" and "add" in so_far[-6:]:
            yield from offers.lists()
        elif last in ("on", "remove", "link", "add", "to"):
            yield from self._locals()
        else:
            yield from self._expression() if last in ("as", "within", "around") else keywords("rule", "on", "to")

    def _in_clause(self) -> Iterator[Offer]:
        offers, last = self._offers, self._last
        is_bracketed = bool(last.opener and last.opener.opener)
        things = (*offers.declared(tree.Template), *offers.types())
        if last.text == ":" and not (is_bracketed and last.opener and last.opener.text == "{"):
            yield from things
        elif not self._so_far or last.text == ".":
            yield from (*offers.relations(), *offers.declared(tree.Template), *keywords("drop"))
        elif last.opener and last.opener.text == "(" and last.opener.before and last.opener.before.text != "not":
            yield from self._expression()
        else:
            yield from (*self._locals(), *offers.relations(), *things, *self._expression())
            yield from keywords("count", "sum", "min", "max")

    def _pattern(self) -> Iterator[Offer]:
        offers, last = self._offers, self._last
        opens_context = last.text == "(" or (last.text == "not" and last.before and last.before.text == "(")
        yield from (*offers.types(), *offers.declared(tree.Define), *offers.shapes(), *offers.lists())
        yield from keywords("exact", "anycase", "lemma", "text")
        if opens_context:
            yield from keywords("followed by", "preceded by", "inside", *["not"] * (last.text == "("))

    def _expression(self) -> Iterator[Offer]:
        if self._last.text in ("is", "as") or self._words[-2:] == ["is", "not"]:
            yield from self._offers.types()
        else:
            yield from (*self._locals(), *self._offers.functions())
            yield from keywords("document", "true", "false", "not", "and", "or", "in", "is", "as", "within", "around")
            yield from self._offers.types()  # as in `Date within x`

    def _fields(self, owner: str) -> Iterator[Offer]:
        offers, last = self._offers, self._last
        template = self._template(owner)
        is_making = "->" in self._so_far
        if last.text in ("{", ",") or (last.text == "not" and self._words[-2] in "{,"):
            yield from offers.slots(template) if template else offers.features([owner], not is_making)
            yield from keywords(*["not", "contains"] * (not template and not is_making and self._keyword != "test"))
        elif last.text == "contains":
            yield from (*offers.types(), *offers.lists())
        elif _is_name(last.text) and self._words[-2] in "{,":
            yield from keywords("in", "not", "is")
        else:
            field = next((word for word in reversed(self._words[-3:]) if _is_name(word)), "")
            yield from offers.values(owner, self._index.slot(template, field), field) if last.text == "=" else ()
            yield from () if self._keyword == "test" else self._expression()

    def _attributes(self, dot: Piece) -> Iterator[Offer]:
        path: list[str] = []
        token: Piece | None = dot
        while token and token.text == "." and token.before and token.before.end == token.start:
            path.insert(0, token.before.text)
            token = (
                token.before.before if token.before.before and token.before.before.end == token.before.start else None
            )
        if path == ["document"]:
            return iter([("id", "feature", "the document's id"), ("date", "feature", "the document's date")])
        first, *rest = [self._words[1], *path] if self._keyword == "form" else path or [""]
        template = self._template(first)
        for name in rest:
            template = self._index.nested(self._index.slot(template, name))
        if template:
            return self._offers.slots(template)
        held = [] if rest else self._held(first)
        return self._offers.features(held or sorted(self._index.types))

    def _template(self, name: str) -> tree.Template | None:
        """The one with this name, or that a variable of this name is bound to."""
        names = [*self._held(name), name] if self._keyword == "infer" else [name]
        return next(filter(None, (self._index.template(each, self._source) for each in names)), None)

    def _locals(self) -> Iterator[Offer]:
        if self._keyword == "infer":
            words = [token.text for token in self._item]
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
                if word[0].isupper() and after != "{" and before != ":":
                    yield word, "variable", " ".join(self._held(word))
        elif self._keyword != "test":
            labels = [word.text for word, after in pairwise(self._item[2:]) if after.text == ":"]
            for name in (*labels, *(capture.name.text for capture in self._captures_in_defines())):
                yield name, "capture", " ".join(self._held(name)[:4])

    def _captures_in_defines(self) -> list[tree.Capture]:
        found = [self._index.find(word, self._source) for word in dict.fromkeys(token.text for token in self._item)]
        captures = Captures(self._index)
        return [capture for each in found if isinstance(each, tree.Define) for _, capture in captures.of(each)]

    def _held(self, name: str) -> list[str]:
        """The types, lists and shapes after `name:`."""
        item, names = self._item[2 * (self._keyword != "infer") :], []
        for place, (label, colon) in enumerate(pairwise(item[:-1])):
            if label.text == name and colon.text == ":":
                first = item[place + 2]
                inside = takewhile(lambda token: token.opener is not colon.opener, item[place + 2 :])  # noqa: B023
                names += [token.text for token in (first, *inside) if token.text[0].isupper() or token.text[0] == "@"]
        if names or self._keyword == "infer":
            return self._index.holdings(names, self._source)
        return Captures(self._index).holdings(each for each in self._captures_in_defines() if each.name.text == name)
