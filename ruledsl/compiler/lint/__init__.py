"""Warnings about rules that compile, but cannot do what their author meant."""
