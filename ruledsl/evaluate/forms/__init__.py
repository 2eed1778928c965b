"""Scores flat forms as the MUC-4 literature does: all slots against answer keys, and five roles against GTT."""
