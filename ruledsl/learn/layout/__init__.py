"""Learns where fields are on the page."""
