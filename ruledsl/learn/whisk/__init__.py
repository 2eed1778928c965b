"""WHISK: patterns with skips, grown a term at a time, that fill one slot or several."""
