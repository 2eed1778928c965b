"""Writes the TextMate grammar and CodeMirror's table. Run `python -m ruledsl.highlighting.generate` in a clone."""

import json
from pathlib import Path

from ruledsl.highlighting.tokens import token_patterns

_NOTICE = "Written by `python -m ruledsl.highlighting.generate`. Edit ruledsl/highlighting/tokens.py instead."


def textmate_grammar() -> str:
    grammar = {
        "comment": _NOTICE,
        "name": "ruledsl",
        "scopeName": "source.ruledsl",
        "fileTypes": ["rules"],
        "patterns": [{"name": f"{kind.textmate}.ruledsl", "match": pattern} for kind, pattern in token_patterns()],
    }
    return json.dumps(grammar, indent=2) + "\n"


def codemirror_table() -> str:
    rows = "".join(f'  ["{kind.name}", /{_for_javascript(pattern)}/uy],\n' for kind, pattern in token_patterns())
    return f"// {_NOTICE}\n\nexport const TOKENS = [\n{rows}];\n"


def _for_javascript(pattern: str) -> str:
    """There, `\\w` knows only ASCII."""
    return pattern.replace(r"[^\W\d]", r"[\p{L}_]").replace(r"\w", r"[\p{L}\p{N}_]").replace("/", r"\/")


def generated_files() -> dict[str, str]:
    return {
        "grammars/rules.tmLanguage.json": textmate_grammar(),
        "ruledsl/workbench/static/editor/tokens.js": codemirror_table(),
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        Path(path).write_text(text, encoding="utf-8", newline="\n")
