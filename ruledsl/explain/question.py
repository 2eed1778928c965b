"""What every kind of "why not?" is given."""

from typing import NamedTuple

from ruledsl.explain.region import Region
from ruledsl.explain.wording import Wording
from ruledsl.explain.written import Written


class Question(NamedTuple):
    id: str | int  # of the document
    words: Wording
    written: Written
    region: Region
    other: Region  # where a `coref` was expected to find the antecedent
    most: int  # of the matches, and of the misses, to describe
