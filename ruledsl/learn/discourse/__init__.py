"""Learns from answer keys which templates are relevant, and which are one."""
