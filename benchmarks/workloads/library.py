"""Jobs whose peer does something like it, and so is not checked for the same results."""

from pathlib import Path
from typing import Any

from workloads.base import Reader, Record, Workload


class Shipped(Workload):
    peer = "`en_core_web_sm`"
    is_comparable = False
    peer_documents = 300  # its speed does not change with more

    def __init__(self, name: str) -> None:
        self.name = name

    def rules(self, texts: list[str], folder: Path) -> str:
        return f"use {self.name}"

    def load_peer(self, folder: Path) -> Reader:
        import spacy

        return spacy.load("en_core_web_sm")

    def read_all(self, reader: Any, records: list[Record]) -> list[Any]:
        if hasattr(reader, "pipe"):  # spaCy's models are quicker in batches
            return [len(document.ents) for document in reader.pipe(record["text"] for record in records)]
        return super().read_all(reader, records)


class Startup(Shipped):
    peer = "spaCy's blank pipeline"
    inputs = peer_inputs = ("story",)

    def __init__(self) -> None:
        super().__init__("business")

    def load_peer(self, folder: Path) -> Reader:
        import spacy

        nlp = spacy.blank("en")
        return lambda record: nlp(record["text"])


class Tokenizing(Workload):
    peer = "`str.split`"
    peer_inputs = Workload.inputs
    is_comparable = False

    def rules(self, texts: list[str], folder: Path) -> None:
        return None

    def load_ours(self, folder: Path) -> Reader:
        from ruledsl.text.lexicon import Lexicon
        from ruledsl.text.tokenizer import tokenize

        lexicon = Lexicon()
        return lambda record: tokenize(record["text"], lexicon).count

    def load_peer(self, folder: Path) -> Reader:
        return lambda record: len(record["text"].split())
