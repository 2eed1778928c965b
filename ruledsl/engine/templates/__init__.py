"""Fills and merges templates."""
