"""The JavaScript in SCXML and GraphWalker files, put into our own language for the builder."""

import re

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.expr import Expr, Op
from mbtlab.core.logic.null import mentions_null
from mbtlab.core.logic.scan import masked, split, without_comments
from mbtlab.core.logic.script import parse_script
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.vocabulary import Code, brief

# `n = 1` or `n += 1`: the name, the operator if any, and the value.
_ASSIGNMENT = re.compile(r"(?s)([\w.]+)\s*([-+*/%]?)=(?!=)(.*)")
_MISLEADING = re.compile(r"(?i)%|//|[<>](?:(?!\b(?:and|or)\b)[^&|<>])*+[<>]|\b(NaN|Infinity)\b|(?<![\w.])0\d")
"""What our own language would read in another way: `%`, `//`, a chain such as `a < b < c`, `NaN`, an octal number."""
LONE_EQUALS = re.compile(r"(?<![=!<>~])=(?![=>])")


def guard_of(code: Span) -> Span:
    """A guard in our own language, or else as `Code`, which is unknown."""
    try:
        return Span.at(_translated(code), code.line)
    except MbtError:
        return Code.called("", code, code.line)


def statements_of(script: str) -> list[str]:
    """A script's statements, without comments, and without `var`, `let` or `const`."""
    statements = (str(part) for part in split(without_comments(script), r"[;\n]") if part)
    return [re.sub(r"^(var|let|const)\s+", "", statement) for statement in statements]


def action_of(statement: str, line: int | None) -> Span:
    """An assignment in our own language. The builder knows what to make of any other statement."""
    assignment = _ASSIGNMENT.fullmatch(statement)
    if not assignment or LONE_EQUALS.search(masked(assignment[3], brackets=False)):
        return Span.at(statement, line)
    name, operator, value = assignment.groups()
    try:
        if operator in ("/", "%"):  # these differ from ours, so they are translated as part of the value
            value = f"{name} {operator} ({without_comments(value)})"
            operator = ""
        return Span.at(f"{name} {operator}= {_translated(value)}", line)
    except MbtError:
        return Code.called(gettext("the action `{code}`", code=brief(statement)), name, line)


def reworded(code: Span, text: str) -> Span:
    """Other text in its place, which is still `Code` if that was."""
    return Code.called(code.what, text, code.line) if isinstance(code, Code) else Span.at(text, code.line)


def _translated(code: str) -> str:
    """JavaScript in our own language. It raises for what we cannot say, and callers then treat that as `Code`.

    Text that is not JavaScript stays as it is, since drawing tools put prose there, unless it could mislead.
    """
    expr = parse_script(code)
    if expr is not None and not mentions_null(expr) and not _has_text_for_truth(expr):
        return show(expr)
    bare = without_comments(code).strip()
    if expr is not None or _MISLEADING.search(masked(bare, brackets=False)):
        raise MbtError(code)
    return bare


def _has_text_for_truth(expr: Expr) -> bool:
    """`a && 'b'` is true of any text, where our own language takes `"b"` for a name."""
    if not isinstance(expr, Op):
        return False
    is_compared = expr.op in ("==", "!=")
    return any(_has_text_for_truth(arg) or (isinstance(arg, str) and not is_compared) for arg in expr.args)
