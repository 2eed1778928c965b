"""Scores coreference, and compares resolvers."""
