"""Patterns over what another tool has marked, beside NLTK's RegexpParser and gatenlp's PAMPAC.

Both sides are given the same tags, which ruledsl's tagger made beforehand.
"""

from pathlib import Path
from typing import Any

from workloads.base import Reader, Record, Workload

TAGGER = "phase p within document { rule r: t:Token -> Token_{tag = t.tag, sentence_number = t.sentence} }"


def tagged(texts: list[str]) -> list[list[Any]]:
    import ruledsl

    tagger = ruledsl.compile(TAGGER, limits={"annotations": 10**8})
    return [tagger.extract(text).annotations for text in texts]


class Chunking(Workload):
    peer = "NLTK `RegexpParser`"
    inputs = ("tweet", "story", "corpus")
    documents = 1_000
    grammar = r"""
        NP: {<DT>?<JJ|CD>*<NN|NNS|NNP>+}
        PP: {<IN><NP>}
        VP: {<MD>?<VB|VBD|VBN|VBZ|VBP>+<NP|PP>+}
        Clause: {<NP><VP>}
    """

    def rules(self, texts: list[str], folder: Path) -> str:
        def tag(*tags: str) -> str:
            return "(" + " | ".join(f'Token{{tag = "{each}"}}' for each in tags) + ")"

        return f"""input Token
        phase nouns within line {{ rule r: [{tag("DT")}] {tag("JJ", "CD")}* {tag("NN", "NNS", "NNP")}+ -> NP }}
        phase prepositions within line {{ rule r: {tag("IN")} NP -> PP }}
        phase verbs within line {{ rule r: [{tag("MD")}] {tag("VB", "VBD", "VBN", "VBZ", "VBP")}+ (NP | PP)+ -> VP }}
        phase clauses within line {{ rule r: (not inside PP | VP) NP VP -> Clause }}
        """

    def records(self, texts: list[str]) -> list[Record]:
        """A sentence a line, with spaces between its tokens."""
        records = []
        for tokens in tagged(texts):
            sentences: dict[int, list[Any]] = {}
            for token in tokens:
                sentences.setdefault(token.features["sentence_number"], []).append(token)
            text, annotations, words = "", [], []
            for sentence in sentences.values():
                # NLTK reads a tag as part of a regex.
                words.append(
                    [(it.text, it.features["tag"] if it.features["tag"].isalpha() else "X") for it in sentence]
                )
                for word, tag in words[-1]:
                    annotations.append(
                        {"type": "Token", "start": len(text), "end": len(text) + len(word), "features": {"tag": tag}}
                    )
                    text += f"{word} "
                text = text[:-1] + "\n"
            records.append({"text": text, "annotations": annotations, "sentences": words})
        return records

    def load_peer(self, folder: Path) -> Reader:
        from nltk import RegexpParser

        parser = RegexpParser(self.grammar)
        return lambda record: [parser.parse(list(map(tuple, words))) for words in record["sentences"]]

    def ours_found(self, result: Any) -> list[Any]:
        return sorted((each.type, each.text) for each in result.annotations)

    def peer_found(self, outcome: Any) -> list[Any]:
        chunks = (chunk for tree in outcome for chunk in tree.subtrees() if chunk is not tree)
        return sorted((chunk.label(), " ".join(word for word, _ in chunk.leaves())) for chunk in chunks)


class AnnotationPatterns(Workload):
    peer = "gatenlp PAMPAC"
    inputs = ("tweet", "story", "corpus")
    documents = 200
    patterns = {
        "Amount": ["CD", "NNS"],
        "Titled": ["NNP", "NNP", "VBD"],
        "Source": ["IN", "DT", "NN"],
        "Plan": ["TO", "VB"],
    }

    def rules(self, texts: list[str], folder: Path) -> str:
        written = {name: " ".join(f'Item{{kind = "{tag}"}}' for tag in tags) for name, tags in self.patterns.items()}
        rules = "\n".join(f"rule r{name}: {pattern} -> {name}" for name, pattern in written.items())
        return f"input Item\nhidden Item\nphase p within document {{ {rules} }}"

    def records(self, texts: list[str]) -> list[Record]:
        def items(tokens: list[Any]) -> list[Record]:
            return [
                {"type": "Item", "start": it.start, "end": it.end, "features": {"kind": it.features["tag"]}}
                for it in tokens
            ]

        return [{"text": text, "annotations": items(tokens)} for text, tokens in zip(texts, tagged(texts), strict=True)]

    def load_peer(self, folder: Path) -> Reader:
        from gatenlp import Document
        from gatenlp.pam.pampac import AddAnn, Ann, Pampac, Rule, Seq

        def rule(name: str, tags: list[str]) -> Rule:
            return Rule(Seq(*[Ann("Item", features={"kind": tag}) for tag in tags]), AddAnn(type=name))

        pampac = Pampac(*[rule(*each) for each in self.patterns.items()], skip="longest", select="first")

        def read(record: Record) -> Any:
            document = Document(record["text"])
            given, found = document.annset(), document.annset("found")
            for each in record["annotations"]:
                given.add(each["start"], each["end"], each["type"], each["features"])
            pampac.run(document, given, outset=found)
            return found

        return read

    def peer_found(self, outcome: Any) -> list[Any]:
        return [(each.type, each.start, each.end) for each in outcome]
