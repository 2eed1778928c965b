"""Syntax trees to a checked program."""
