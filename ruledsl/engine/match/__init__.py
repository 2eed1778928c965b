"""Runs a phase: finds the matches of its rules and carries out their actions."""
