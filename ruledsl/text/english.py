"""The shipped model of English words: what the tagger and the lemmas need. Only rules that use those load it."""

import zlib
from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import Any, Final, final

import msgspec
from librt.vecs import vec
from mypy_extensions import i16, i64

MODEL_FILE: Final = "english.model"
UNKNOWN_WORD: Final = 0


@final
class English:
    """A label is a part of speech with its Penn tag. Words that behave alike share a profile."""

    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts_of_speech: list[str] = parts["parts_of_speech"]  # by label
        self.tags: list[str] = parts["tags"]
        self.candidates: list[list[int]] = parts["candidates"]  # by profile: the labels that its words may have
        self.usual_classes: list[str] = parts["usual_classes"]  # what they mostly are in running text
        self.listed_classes: list[str] = parts["listed_classes"]  # what dictionaries say they can be
        self.weights = vec[i16](memoryview(parts["weights"]).cast("h"))
        self.endings: dict[str, dict[str, tuple[int, str]]] = parts["endings"]  # see `lemma_of`
        self._words: list[str] = parts["words"].split("\n")  # sorted, since a dict would take long to build
        self._profiles = vec[i16](memoryview(parts["profiles"]).cast("h"))

    def profile_of(self, key: str) -> i64:
        index = bisect_left(self._words, key)
        return i64(self._profiles[index]) if index < len(self._words) and self._words[index] == key else UNKNOWN_WORD

    def lemma_of(self, spelling: str, key: str, label: i64) -> str:
        """The longest known ending says how many letters to cut, and what to add. A space marks a whole word."""
        if self.parts_of_speech[label] == "PROPN":
            return spelling
        endings, marked = self.endings.get(self.tags[label]), " " + key
        for start in range(max(0, len(marked) - 30), len(marked) + 1) if endings else range(0):
            change = endings.get(marked[start:]) if endings else None
            if change is not None and change[0] < len(key) + len(change[1]):
                return key[: len(key) - change[0]] + change[1]
        return key


@cache
def english() -> English:
    packed = zlib.decompress(files("ruledsl.text").joinpath(MODEL_FILE).read_bytes())
    parts = msgspec.msgpack.decode(packed)
    parts["endings"] = msgspec.convert(parts["endings"], dict[str, dict[str, tuple[int, str]]])
    return English(parts)
