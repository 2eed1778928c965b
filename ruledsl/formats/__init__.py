"""Reads documents and tables, and writes results."""
