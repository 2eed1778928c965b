"""Scores results against gold."""
