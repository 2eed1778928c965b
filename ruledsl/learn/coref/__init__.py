"""Learns a coreference resolver from chains, or from judged pairs of a pronoun and a name."""
