"""Tokens, sentences and phrase lookup. Knows nothing of rules."""
