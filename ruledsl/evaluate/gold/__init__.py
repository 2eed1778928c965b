"""Reads gold labels, in any of the formats of GOLD_FORMATS."""

from ruledsl.evaluate.gold.jsonl import read_record
from ruledsl.evaluate.gold.reading import GOLD_FORMATS, read_gold

__all__ = ["GOLD_FORMATS", "read_gold", "read_record"]
