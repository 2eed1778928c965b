"""Checks a loaded program before the engine trusts it."""

from ruledsl.limits import Limits
from ruledsl.program.program import Program
from ruledsl.program.rulec import damaged
from ruledsl.text.phrases import PhraseTrie


def validated_trie(program: Program, name: str, limits: Limits) -> PhraseTrie:
    entries = program.entries
    try:
        return PhraseTrie.from_columns(entries.names, entries.columns, len(program.gazetteers), len(entries.features))
    except (ValueError, IndexError) as error:
        raise damaged(name, f"its lists do not hold together ({error})") from None
