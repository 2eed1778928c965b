"""Which words of a list a word of the text may stand for: inflected, without its accents, or misspelt."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from ruledsl.text.accents import unaccented
from ruledsl.text.folding import caseless
from ruledsl.text.near_words import NearWords
from ruledsl.text.pair_map import ABSENT

# A cost says how far the text is from an entry: two flags, and above them a count of edits.
INFLECTED: Final = 1
OTHER_ACCENTS: Final = 2
EDIT: Final = 4


@final
class Variant:
    def __init__(self, symbol: i64, cost: i64) -> None:
        self.symbol = symbol
        self.cost = cost


_NO_VARIANTS: Final[list[Variant]] = []


@final
class Vocabulary:
    """The words of one list, as symbols of its trie. `forms` holds their other forms, if it matches those."""

    def __init__(
        self, names: dict[int, str], forms: dict[str, list[str]], is_unaccented: bool, most_edits: i64
    ) -> None:
        self._names = names
        self._is_unaccented = is_unaccented
        self._forms: list[str] = []
        self._symbols = vec[i64]()  # by form
        self._last_forms: dict[str, int] = {}  # by the spelling that is compared
        self._earlier_forms = vec[i64]()  # by form: the one before it with that spelling
        for symbol in names:
            self._add(names[symbol], symbol)
            for form in forms.get(names[symbol], []):
                self._add(form, symbol)
        self._near = NearWords(list(self._last_forms), most_edits) if most_edits else None

    def variants(self, key: str) -> list[Variant]:
        """Each symbol once, at its least cost."""
        compared = self._compared(key)
        distances = {} if self._near is None else self._near.near(compared)
        if compared in self._last_forms:
            distances[compared] = 0
        if not distances:
            return _NO_VARIANTS
        costs: dict[int, int] = {}
        for spelling, distance in distances.items():
            index: i64 = self._last_forms[spelling]
            while index != ABSENT:
                form, symbol = self._forms[index], self._symbols[index]
                cost = distance * EDIT if distance or form == key else OTHER_ACCENTS
                cost += 0 if form == self._names[symbol] else INFLECTED
                costs[symbol] = min(cost, costs.get(symbol, cost))
                index = self._earlier_forms[index]
        return [Variant(each, least) for each, least in costs.items()]

    def _add(self, form: str, symbol: i64) -> None:
        compared = self._compared(form)
        self._earlier_forms = append(self._earlier_forms, self._last_forms.get(compared, ABSENT))
        self._last_forms[compared] = len(self._forms)
        self._forms.append(form)
        self._symbols = append(self._symbols, symbol)

    def _compared(self, key: str) -> str:
        return unaccented(key) if self._is_unaccented else key


def combined(left: i64, right: i64) -> i64:
    """The cost of two words together."""
    return (left // EDIT + right // EDIT) * EDIT + ((left | right) & (EDIT - 1))


def is_cased_like(variant: str, written: str) -> bool:
    """Whether a variant of a written word keeps its capitals, as `Took` does for `Take` and `CEOs` for `CEO`."""
    variant, written = unaccented(variant), unaccented(written)
    if variant == written or (variant.startswith(written) and variant[len(written) :].islower()):
        return True
    return caseless(variant) != caseless(written) and _capitals(variant) == _capitals(written)


def _capitals(word: str) -> tuple[bool, bool, bool]:
    return word[:1].isupper(), word[1:] != word[1:].lower(), word.isupper()
