"""Runs a program over documents. Imports neither the parser nor the compiler."""
