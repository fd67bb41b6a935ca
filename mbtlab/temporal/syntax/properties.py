"""Reading a property: a formula, with its keyword and its name if it has them."""

import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import tidy
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.parser import END, Parser
from mbtlab.temporal.syntax.tree import CTL, LTL, Node, walk

_FRAMES = 4000
LOGICS = {"SPEC": "CTL", "CTLSPEC": "CTL", "LTLSPEC": "LTL", "INVARSPEC": "INVAR", "COMPUTE": "COMPUTE"}


def read_property(text: str, known: Collection[str] | None = None) -> Property:
    """A formula, with or without its keyword. The operators then tell which logic it is in."""
    if not isinstance(text, str):
        raise MbtError(f'A formula is text, such as "AG EF Idle", not {type(text).__name__}.')
    if "-->" in re.sub(r'"[^"\n]*"|--(?!>).*', "", text):
        raise MbtError("`-->` would start a comment, and hide the rest. Write `->`.")
    parser = Parser(tidy(text), known)
    logic = LOGICS[parser.take()] if parser.token in LOGICS else None
    prop = parse_property(parser, logic or ("COMPUTE" if parser.token in ("MIN", "MAX") else ""), None)
    parser.accept(";")
    parser.expect(END)
    used = {node.op for node in walk(prop.formula)}
    return prop if prop.logic else prop._replace(logic="LTL" if used & LTL and not used & CTL else "CTL")


@contextmanager
def shallow() -> Iterator[None]:
    """Room for long chains of operators and defines, and a plain error beyond it."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    except RecursionError:
        raise MbtError("The expressions are nested too deeply. Keep some of their parts in variables.") from None
    finally:
        sys.setrecursionlimit(before)


def parse_property(parser: Parser, logic: str, line: int | None) -> Property:
    title = ""
    if parser.accept("NAME"):
        start = parser.at
        parser.reference()
        title = parser.since(start)
        parser.expect(":=")
    start, first = parser.at, parser.line
    if logic == "COMPUTE":
        op = parser.take() if parser.token in ("MIN", "MAX") else parser.fail("`MIN` or `MAX`")
        parser.expect("[")
        formula = Node(op, parser.listed("]"), None, first)
        if len(formula.args) != 2:
            raise MbtError(f"Write `{op} [from, to]`, with two conditions.", first)
    else:
        formula = parser.expression()
    return Property(logic, formula, parser.since(start), line, name=title)
