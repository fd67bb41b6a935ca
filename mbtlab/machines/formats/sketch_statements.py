"""The statements that Mermaid and PlantUML have in common. Each tool's reader turns its own syntax into these."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from mbtlab.core.errors import Span
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like

DIRECTIVE = "mbtlab:"
"""A comment that starts so holds a line of `.fsm`, for what a diagram cannot say."""


class Statement(NamedTuple):
    sort: Literal["state", "open", "close", "divide", "arrow", "text", "directive", "title", "unread"]
    """`open` declares a state and starts its block, `divide` starts the next region, and `text` describes a state."""
    subject: Span
    """A state's id, an arrow's source, or the whole statement."""
    text: Span = Span("")
    """A state's title or description, or an arrow's label."""
    other: str = ""
    """A state's stereotype, or an arrow's target."""

    @property
    def declares(self) -> bool:
        return self.sort in ("state", "open")


def directive(text: Span) -> Statement:
    """What follows `mbtlab:` in a comment. `Wash <<parallel>>` gives a stereotype that the tool cannot draw."""
    if marked := re.fullmatch(r"(\w+) <<(parallel|history\*?)>>", text):
        return Statement("state", text[: marked.end(1)], other=marked[2])
    return Statement("directive", text)


def id_at(line: Span, written: str) -> Span:
    """A state's id without its quotes, placed on this line. Quotes around nothing stay, as an id cannot be empty."""
    return like(line, written.strip('"').strip() or written)


def start_arrows(statements: list[Statement], stereotypes: Mapping[str, str]) -> dict[int, list[Statement]]:
    """For each arrow from `[*]`, by its `id()`, all such arrows in its region."""
    siblings: dict[int, list[Statement]] = {}
    in_current_region: dict[str, list[Statement]] = {}  # for each state, and for "" at the top
    blocks = [""]
    for statement in statements:
        subject = statement.subject
        if statement.sort == "open":
            blocks.append(blocks[-1] if subject in blocks else subject)  # a state inside itself adds no level
        elif statement.sort == "close" and len(blocks) > 1:
            blocks.pop()
        elif statement.sort == "divide" and len(blocks) > 1:
            in_current_region[blocks[-1]] = []
        elif statement.sort == "arrow" and (subject == TERMINAL or stereotypes.get(subject) == "start"):
            arrows = in_current_region.setdefault(blocks[-1], [])
            siblings[id(statement)] = arrows
            if statement.other != TERMINAL:
                arrows.append(statement)
    return siblings
