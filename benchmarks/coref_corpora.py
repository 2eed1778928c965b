"""GAP and OntoGUM as gold for coreference, each with a working part and a part kept aside."""

from pathlib import Path

from ruledsl.evaluate.gold import read_gold
from ruledsl.evaluate.labels import Labelled
from ruledsl.evaluate.pairing import on_tokens

OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")  # their texts are CC BY or CC BY-SA


def gap(data: Path | str, is_kept_aside: bool = False) -> list[Labelled]:
    """Each has `pairs`, and no `chains`."""
    return list(read_gold(Path(data, "gap", f"gap-{'validation' if is_kept_aside else 'development'}.tsv.gz")))


def ontogum(data: Path | str, is_kept_aside: bool = False, is_spaced: bool = False) -> list[Labelled]:
    """OntoGUM's chains on the treebank's raw text, or on its tokens joined by spaces."""
    part = "dev" if is_kept_aside else "train"
    written = {each.id: each for each in read_gold(Path(data, "gum", f"{part}.conllu.gz"))}
    documents = []
    for each in read_gold(Path(data, "gum", "ontogum", part)):
        raw = written[each.id]
        documents.append(on_tokens(each, *(spaced(raw) if is_spaced else (raw.text, raw.tokens))))
    return documents


def spaced(document: Labelled) -> tuple[str, list[tuple[int, int]]]:
    words, tokens, length = [document.text[start:end] for start, end in document.tokens], [], 0
    for word in words:
        tokens.append((length, length + len(word)))
        length += len(word) + 1
    return " ".join(words), tokens


def genre_of(document: Labelled) -> str:
    return str(document.id).split("_")[1]
