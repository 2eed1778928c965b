"""The dialogue of `ruledsl learn --review`. It goes to standard error, and the answers come from standard input."""

from __future__ import annotations

import sys
from contextlib import suppress

import click

from ruledsl.cli.terminal import say, show_diagnostics
from ruledsl.debugging.showing import visible
from ruledsl.errors import CompileError, UsageError
from ruledsl.learn.review import Proposal, Review
from ruledsl.wording import counted

_PROMPT = "[a]ccept, [r]eject, [e]dit, [m]ore hits, [b]ack, [q]uit? "
_COMMANDS = {"accept": "a y yes", "reject": "r n no", "edit": "e", "more": "m", "back": "b", "quit": "q"}
_BY_ANSWER = {answer: name for name, short in _COMMANDS.items() for answer in (name, *short.split())}
_MARKS = {True: click.style("right", fg="green"), False: click.style("wrong", fg="red"), None: "hit  "}
_HITS_SHOWN = 6


def review_at_terminal(review: Review) -> None:
    """Returns after the last rule, `quit`, or the end of the input."""
    proposals, number = review.proposals, 0
    if not proposals:
        say("note", "there are no patterns to review")
    try:
        while number < len(proposals):
            _tell(click.style(f"\nRule {number + 1} of {len(proposals)}: {proposals[number].name}", bold=True))
            number = max(number + _decide(review, proposals[number]), 0)
    except EOFError:
        pass
    finally:
        if left := sum(each.decision is None for each in proposals):
            say("note", f"{counted(left, 'rule')} kept without a decision, and marked `not reviewed`")


def _decide(review: Review, proposal: Proposal) -> int:
    """Returns the step to the next rule."""
    shown = _show(proposal)
    while True:
        answer = _answer()
        command = _BY_ANSWER.get(answer.lower())
        if command == "quit":
            raise EOFError
        if command == "back":
            return -1
        if command in ("accept", "reject"):
            (review.accept if command == "accept" else review.reject)(proposal)
            return 1
        if command == "more":
            shown = _show_hits(proposal, shown)
        elif command is None:
            say("warning", f"`{visible(answer)}` is not an answer")
        elif _edit(review, proposal):
            _show(proposal)
            return 1


def _edit(review: Review, proposal: Proposal) -> bool:
    if not (source := _line(proposal.source)).strip():
        return False
    try:
        review.edit(proposal, source)
    except CompileError as error:
        show_diagnostics(error.diagnostics)
    except UsageError as error:
        say("error", visible(str(error)))
    else:
        return True
    say("note", "the rule is unchanged")
    return False


def _show(proposal: Proposal) -> int:
    _tell(f"  {visible(proposal.source)}")
    _tell(
        click.style(
            f"  {proposal.rule.comments()[0]}"
            + f"; {proposal.decision}" * (proposal.decision in ("accepted", "rejected")),
            dim=True,
        )
    )
    return _show_hits(proposal, 0)


def _show_hits(proposal: Proposal, start: int) -> int:
    """Right and wrong hits take turns, so that a rare mistake is seen."""
    groups = [[each for each in proposal.hits if each.is_right is kind] for kind in _MARKS]
    turns = sorted(((turn, hit) for group in groups for turn, hit in enumerate(group)), key=lambda each: each[0])
    end = start + _HITS_SHOWN
    for _, hit in turns[start:end]:
        _tell(f"    {_MARKS[hit.is_right]}  {visible(str(hit.document))}: {visible(hit.context)}")
    if len(turns) > end:
        _tell(click.style(f"    and {len(turns) - end:,} more", dim=True))
    return end


def _answer() -> str:
    """One key at a terminal, and otherwise a line."""
    click.echo(_PROMPT, nl=False, err=True)
    answer = ""
    try:
        while not answer:
            answer = (click.getchar() if sys.stdin.isatty() else _piped()).strip()
    finally:
        _tell(visible(answer))
    return answer


def _line(current: str) -> str:
    """At a terminal, the line starts as the current rule."""
    if not sys.stdin.isatty():
        return _piped()
    _tell("Change the rule and press Enter; an empty line leaves it as it is.")
    with suppress(ImportError):
        import readline

        readline.set_startup_hook(lambda: readline.insert_text(current))
    return input()


def _piped() -> str:
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode("utf-8-sig", "replace")


def _tell(line: str) -> None:
    click.echo(line, err=True)
