"""What the runners of all kinds of stage have in common."""

from mypy_extensions import i64

from ruledsl.engine.document import Document
from ruledsl.engine.evaluator import Evaluator


class StageRunner:
    """Keeps caches between documents, so only one thread may use it at a time."""

    def run(self, evaluator: Evaluator) -> None:
        raise NotImplementedError

    def break_cycles(self, document: Document) -> None:
        """Among what it made for a finished document, which is then freed at once, not by the far slower collector."""

    def weight(self) -> i64:
        """Roughly the machine words held by caches that the stage cannot empty by itself."""
        return 0
