"""Learns rulesets from labelled documents."""

from ruledsl.learn.learning import Learned, learn
from ruledsl.learn.methods import METHODS

__all__ = ["METHODS", "Learned", "learn"]
