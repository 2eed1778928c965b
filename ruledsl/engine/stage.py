"""What the runners of all kinds of stage have in common."""

from mypy_extensions import i64

from ruledsl.engine.evaluator import Evaluator


class StageRunner:
    """Keeps caches between documents, so only one thread may use it at a time."""

    def run(self, evaluator: Evaluator) -> None:
        raise NotImplementedError

    def weight(self) -> i64:
        """Roughly the machine words held by caches that the stage cannot empty by itself."""
        return 0
