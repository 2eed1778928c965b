"""Five corpora as gold for names, each divided into a working part and a part kept aside."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.gold.treebank import Sentence, Word, by_document, open_treebank
from ruledsl.evaluate.labels import Labelled, LabelledSpan
from ruledsl.overlaps import without_overlaps

TYPES = {"per": "Person", "org": "Organization", "loc": "Location", "pla": "Location"}  # by a label's first letters
ROLES = {"lender", "borrower", "bank"}
CONNECTORS = {"of", "the", "and", "for", "on", "de", "&", "'s", "’s", "-", "–"}
CAPITALISED = re.compile(r"(?:al-)?[A-Z][\w.'’-]*(?: (?:(?:of|the|and|for|de|bin) )*(?:al-)?[A-Z][\w.'’-]*)*")


def names_only(document: Labelled) -> Labelled:
    document.spans = [
        span for span in document.spans or [] if span.type[:3].lower() in TYPES and span.type != "PERCENT"
    ]
    for span in document.spans:
        span.type = TYPES[span.type[:3].lower()]
    return document


def part_of(documents: list[Labelled], is_kept_aside: bool) -> list[Labelled]:
    """Every third document is kept aside."""
    return [each for number, each in enumerate(documents) if (number % 3 == 1) == is_kept_aside]


def ieer(data: Path, is_kept_aside: bool) -> list[Labelled]:
    return part_of(list(read_gold(sorted(map(str, data.glob("ieer/docs/*.sgml"))))), is_kept_aside)


def uner(data: Path, is_kept_aside: bool) -> list[Labelled]:
    (path,) = data.glob("uner-ewt/*dev*.gz" if is_kept_aside else "uner-ewt/*train*.gz")
    return list(read_gold(str(path), warn=lambda _: None))


def sec_filings(data: Path, is_kept_aside: bool) -> list[Labelled]:
    """Without the words for the parties' roles, which the corpus labels as names."""
    documents = list(read_gold(str(data / "sec-filings/FIN5.txt.gz")))
    for each in documents:
        each.spans = [s for s in each.spans if each.text[s.start : s.end].lower() not in ROLES]
    return part_of(documents, is_kept_aside)


def re3d(data: Path, is_kept_aside: bool) -> list[Labelled]:
    """The entities that are written with capitals, less their articles. The others are descriptions."""
    documents = {}
    for folder in sorted(path.parent for path in data.glob("re3d/*/documents.json")):
        for record in map(json.loads, (folder / "documents.json").read_text(encoding="utf-8").splitlines()):
            documents[record["_id"]] = Labelled(record["_id"], record["text"], [])
        for record in map(json.loads, (folder / "entities.json").read_text(encoding="utf-8").splitlines()):
            document, name = documents[record["documentId"]], re.sub("^[Tt]he ", "", record["value"])
            start, end = record["end"] - len(name), record["end"]
            is_pronoun = name in ("I", "We", "He", "She", "It", "They")
            if CAPITALISED.fullmatch(name) and document.text[start:end] == name and not is_pronoun:
                document.spans.append(LabelledSpan(record["type"], start, end))
    for each in documents.values():
        each.spans = without_overlaps(names_only(each).spans)
    return part_of(list(documents.values()), is_kept_aside)


def name_in(mention: list[Word], label: str) -> Iterator[LabelledSpan]:
    """The proper nouns round a mention's head, if that is one. A person's titles are left out."""
    numbers = {word.number for word in mention}
    first = last = next(index for index, word in enumerate(mention) if word.head not in numbers)
    if not mention[first].tag.startswith("NNP"):
        head = mention[first].number
        apposed = [index for index, word in enumerate(mention) if word.head == head and word.relation == "appos"]
        first = last = next(iter(apposed), first)
    if not mention[first].tag.startswith("NNP") or (label == "person" and mention[first].tag == "NNPS"):
        return
    while label != "person" and first and (mention[first - 1].tag.startswith("NNP") or mention[first - 1].text == "-"):
        first -= 1
    for index, word in enumerate(mention[last + 1 :], last + 1):
        if word.relation == "flat" or (label != "person" and word.tag.startswith("NNP")):
            last = index
        elif word.text not in CONNECTORS:
            break
    yield LabelledSpan(label, mention[first].start, mention[last].start + len(mention[last].text))


def gum_document(sentences: list[Sentence]) -> Labelled:
    text, words, spans, opened = "", [], [], []
    for sentence in sentences:
        for word in sentence.words:
            words.append(msgspec.structs.replace(word, start=len(text) + word.start))
            for label, closes in re.findall(r"(?:\(\d+-(\w+)[^()]*|\d+)(\)?)", word.note("Entity")):
                if label:
                    opened.append((label, len(words) - 1))
                if closes:
                    label, first = opened.pop()
                    spans.extend(name_in(words[first:], label))
        text += sentence.text + "\n\n"
    document = names_only(Labelled(sentences[0].settings["newdoc"], text, spans))
    document.spans = without_overlaps(document.spans)
    return document


def gum(data: Path, is_kept_aside: bool) -> list[Labelled]:
    path = data / "gum" / ("dev.conllu.gz" if is_kept_aside else "train.conllu.gz")
    return [gum_document(sentences) for sentences in by_document(open_treebank(path))]


CORPORA: dict[str, Callable[[Path, bool], list[Labelled]]] = {
    "ieer": ieer,
    "uner-ewt": uner,
    "gum": gum,
    "re3d": re3d,
    "sec-filings": sec_filings,
}


def read_corpus(name: str, data: Path, is_kept_aside: bool) -> list[Labelled]:
    return [names_only(each) for each in CORPORA[name](data, is_kept_aside)]
