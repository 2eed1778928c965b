"""Checks the options and regexes given to built-in functions, where a slip would only give absent values."""

from __future__ import annotations

from ruledsl.compiler.context import Context
from ruledsl.diagnostics import listing, nearest
from ruledsl.functions import Builtin
from ruledsl.program.regexes import regex_fault
from ruledsl.syntax import tree


def check_arguments(builtin: Builtin, call: tree.Call, context: Context) -> None:
    if not builtin.accepts(len(call.arguments)):
        return
    for index, argument in enumerate(call.arguments):
        options = builtin.options_of(index)
        if builtin.kind_of(index) == "regex":
            _check_regex(argument, context)
        elif options and isinstance(argument, tree.String | tree.Number) and argument.value not in options:
            quoted = [f'"{option}"' for option in options]
            near = nearest(argument.at.text, quoted)
            help = f"did you mean `{near}`?" if near else f"write {listing(quoted, 'or')}"
            message = f"`{call.name.text}` has no option {argument.at.text}"
            context.report.error("unknown-option", message, argument.at, help, fix=near)


def _check_regex(argument: tree.Expression, context: Context) -> None:
    help = r'write it as a string, with each backslash doubled: `"\\d+"`'
    if not isinstance(argument, tree.String):
        context.report.error("bad-regex", "a regex must be written out, not computed", argument.at, help)
    elif fault := regex_fault(argument.value, context.limits):
        context.report.error("bad-regex", f"this regex is faulty: {fault[0]}", argument.at, help)
