"""Reading a property: a formula, with its keyword and its name if it has them."""

import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import tidy
from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.parser import Parser
from mbtlab.temporal.syntax.slips import Wanted
from mbtlab.temporal.syntax.tokens import END
from mbtlab.temporal.syntax.tree import CTL, LTL, Node, walk

_FRAMES = 4000
_QUOTED_OR_COMMENT = re.compile(r'"[^"\n]*"|--(?!>).*')
LOGICS = {"SPEC": "CTL", "CTLSPEC": "CTL", "LTLSPEC": "LTL", "INVARSPEC": "INVAR", "COMPUTE": "COMPUTE"}


def read_property(text: str, known: Collection[str] | None = None) -> Property:
    """A formula, with or without its keyword. The operators then tell which logic it is in."""
    if not isinstance(text, str):
        raise MbtError(gettext('A formula is text, such as "AG EF Idle", not {type}.', type=type(text).__name__))
    if "-->" in _QUOTED_OR_COMMENT.sub("", text):
        raise MbtError(gettext("`-->` would start a comment, and hide the rest. Write `->`."))
    parser = Parser(tidy(text), known)
    logic = ""
    if parser.token in LOGICS:
        logic = LOGICS[parser.take()]
    elif parser.token in ("MIN", "MAX"):
        logic = "COMPUTE"
    prop = parse_property(parser, logic, None)
    parser.accept(";")
    parser.expect(END)
    if logic:
        return prop
    operators = {node.op for node in walk(prop.formula)}
    return prop._replace(logic="LTL" if operators & LTL and not operators & CTL else "CTL")


@contextmanager
def shallow() -> Iterator[None]:
    """Raise Python's recursion limit for long chains of operators and defines, and give a plain error beyond it."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    except RecursionError:
        raise MbtError(
            gettext("The expressions are nested too deeply. Keep some of their parts in variables.")
        ) from None
    finally:
        sys.setrecursionlimit(before)


def parse_property(parser: Parser, logic: str, line: int | None) -> Property:
    """What follows a keyword such as LTLSPEC: `NAME title :=` if it is there, and the formula."""
    title = ""
    if parser.accept("NAME"):
        start = parser.at
        parser.reference()
        title = parser.since(start)
        parser.expect(":=")
    start = parser.at
    formula = _parse_delay(parser) if logic == "COMPUTE" else parser.expression()
    return Property(logic, formula, parser.since(start), line, name=title)


def _parse_delay(parser: Parser) -> Node:
    """`MIN [from, to]` or `MAX [from, to]`."""
    line = parser.line
    if parser.token not in ("MIN", "MAX"):
        parser.fail(Wanted.DELAY)
    op = parser.take()
    parser.expect("[")
    conditions = parser.listed("]")
    if len(conditions) != 2:
        raise MbtError(gettext("Write `{operator} [from, to]`, with two conditions.", operator=op), line)
    return Node(op, conditions, None, line)
