"""Says why a ruleset found what it did, and why it missed the rest. Nothing here is imported until it is asked for."""

from ruledsl.explain.data import Excerpt, Explanation, Miss, Reason, SourceLines, WhyNot

__all__ = ["Excerpt", "Explanation", "Miss", "Reason", "SourceLines", "WhyNot"]
