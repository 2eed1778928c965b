"""Lark's parser for `rules.lark`.

Working out the LALR tables takes longer than compiling most rulesets, so the build saves them as JSON.
They are used only with the grammar and the release of Lark that made them.
"""

from __future__ import annotations

import json
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import lark
import msgspec
from lark.grammar import Rule
from lark.lexer import TerminalDef

TABLES = "rules.tables.json"


def grammar() -> str:
    return files("ruledsl.grammars").joinpath("rules.lark").read_text(encoding="utf-8")


def make_parser(transformer: lark.Transformer[Any, Any], saved: bytes | None = None) -> lark.Lark:
    """From the `saved` tables, by default those installed, if they are current; else from the grammar."""
    label, _, tables = (_installed_tables() if saved is None else saved).partition(b"\n")
    if label != _label(tables):
        return lark.Lark(grammar(), parser="lalr", transformer=transformer)
    data, memo = msgspec.json.decode(tables)
    table = data["parser"]["parser"]
    table["tokens"] = _by_number(table["tokens"])
    table["states"] = {int(state): _by_number(actions) for state, actions in table["states"].items()}
    parser: lark.Lark = lark.Lark._load_from_dict(data, _by_number(memo), transformer=transformer)  # type: ignore[no-untyped-call]
    return parser


def save_tables(folder: str | Path) -> None:
    """For the build, which names the folder that holds the grammar."""
    tables = json.dumps(lark.Lark(grammar(), parser="lalr").memo_serialize([TerminalDef, Rule]), separators=(",", ":"))
    Path(folder, TABLES).write_bytes(_label(tables.encode()) + b"\n" + tables.encode())


def _installed_tables() -> bytes:
    try:
        return files("ruledsl.grammars").joinpath(TABLES).read_bytes()
    except OSError:
        return b""


def _label(tables: bytes) -> bytes:
    return json.dumps(f"lark {lark.__version__} {sha256(grammar().encode() + tables).hexdigest()}").encode()


def _by_number(mapping: dict[str, Any]) -> dict[int, Any]:
    return {int(key): value for key, value in mapping.items()}
