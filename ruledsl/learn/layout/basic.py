"""The method `layout-basic`: fields are mapped from the one most similar example."""

from __future__ import annotations

from ruledsl.learn.layout import learner


class Learner(learner.Learner):
    has_templates = False
