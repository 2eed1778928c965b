"""A way to watch rules and clauses at work, for profiles and coverage. It costs nothing while unset."""

from typing import Protocol

from ruledsl.engine.values import Origin


class Observer(Protocol):
    def matched(self, match: Origin, seconds: float) -> None:
        """A rule won or a clause's body held, and its actions took this long."""

    def searched(self, rule: str, seconds: float) -> None:
        """This long went on the readings of one rule at one position, or on one round of a clause."""
