"""Clauses, beside clingo's grounder. Only ruledsl's time includes reading a text and making a result."""

import random
from pathlib import Path
from typing import Any

from workloads.base import Reader, Record, Workload


class _Clauses(Workload):
    peer = "clingo's grounder"
    inputs = peer_inputs = ("corpus",)
    clauses = ""  # both languages read them alike

    def edges(self) -> list[tuple[int, int]]:
        raise NotImplementedError

    def rules(self, texts: list[str], folder: Path) -> str:
        return (
            f"hidden edge\nphase read within line {{ rule r: a:Word b:Word -> edge(a, b) }}\ninfer {{ {self.clauses} }}"
        )

    def records(self, texts: list[str]) -> list[Record]:
        edges = self.edges()
        facts = "".join(f"edge(v{a},v{b})." for a, b in edges)
        return [{"text": "\n".join(f"v{a} v{b}" for a, b in edges), "facts": facts}]

    def load_peer(self, folder: Path) -> Reader:
        import clingo

        def read(record: Record) -> Any:
            control = clingo.Control()
            control.add("base", [], record["facts"] + self.clauses)
            control.ground([("base", [])])
            return control

        return read

    def ours_found(self, result: Any) -> list[Any]:
        return sorted("found({},{})".format(*fact.args) for fact in result.facts)

    def peer_found(self, outcome: Any) -> list[Any]:
        return sorted(str(atom.symbol) for atom in outcome.symbolic_atoms.by_signature("found", 2))


class Closure(_Clauses):
    """500,500 facts."""

    clauses = "found(X, Y) :- edge(X, Y).  found(X, Z) :- found(X, Y), edge(Y, Z)."

    def edges(self) -> list[tuple[int, int]]:
        return [(node, node + 1) for node in range(1_000)]


class Join(_Clauses):
    """About 400,000 facts."""

    clauses = "found(A, D) :- edge(A, B), edge(B, C), edge(C, D)."

    def edges(self) -> list[tuple[int, int]]:
        chance = random.Random(7)
        return [(chance.randrange(5_000), chance.randrange(5_000)) for _ in range(22_000)]
