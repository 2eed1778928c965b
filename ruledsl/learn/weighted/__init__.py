"""Weighted rules: a sparse log-linear model of whole spans, in which each term is a rule."""
