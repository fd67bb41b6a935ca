"""What the cells of a condition hold, in a table that a person typed: marks, names, or tests on a number."""

import re
from collections.abc import Collection, Mapping

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Domain, Duration, quote
from mbtlab.core.logic.expr import Expr, Op, walk
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.wording import limits_in, looks_like_a_limit, respelt
from mbtlab.tables.model.parts import TRUTHS

_SIGN = re.compile(r"[<>≤≥[(]")


class Row:
    def __init__(
        self, draft: Draft, column: Column, stated: Domain | None, names: Collection[str], *, may_be_fed: bool
    ) -> None:
        """`stated` is its type, if that is known already, and `names` are the table's inputs."""
        cells = dict.fromkeys(cell for cell in column.cells if cell.lower() not in ANY)
        self.meant = {cell: respelt(cell, cells, stated.values if stated else ()) for cell in cells}
        """Each cell as FEEL."""
        written = [text for text in self.meant.values() if text not in ANY]
        self._is_listed = stated.kind == "enum" if stated else may_be_fed and not any(map(_SIGN.match, written))
        is_timed = stated is not None and any(isinstance(end, Duration) for end in (stated.low, stated.high))
        limits, self.unit = ({}, "") if self._is_listed else limits_in(written, is_timed=is_timed)
        if written and not stated and all(text in (*RINGS, *CROSSES) for text in written):
            limits = _marks(draft, written)
        self.is_text = not limits and (self._is_listed if stated else _holds_names(written, names))
        """Then `1`, `N` and `Y` among its cells are names too."""
        self.meant = {cell: limits.get(text, text) for cell, text in self.meant.items()}

    def check(self, tests: Mapping[str, Expr], name: str) -> None:
        if not self._is_listed:
            _refuse_misread(tests, name)


def _marks(draft: Draft, cells: list[str]) -> dict[str, str]:
    if not any(cell in RINGS for column in (*draft.conditions, *draft.actions) for cell in column.cells):
        raise MbtError(f"In a table with no `O`, `{cells[0]}` could mean yes or no. Write Y or N.", cells[0])
    return {cell: "Y" if cell in RINGS else "N" for cell in cells}


def _holds_names(cells: list[str], inputs: Collection[str]) -> bool:
    words = [cell for cell in cells if re.fullmatch(r"[^\W\d][\w ]*", cell) and cell not in inputs]
    others = [word for word in words if word.lower() not in TRUTHS]
    if len({TRUTHS.get(word.lower()) for word in words} - {None}) == 2 and len(others) == 1:
        raise MbtError(f"`{others[0]}` stands among yes and no. Write Y, N or -, or list the values.", others[0])
    return bool(others) and not any(map(_SIGN.match, cells))


def _refuse_misread(tests: Mapping[str, Expr], name: str) -> None:
    """Names never overlap and leave no gap, so a range that is taken for a name would hide both."""
    nodes = (node for test in tests.values() for node in walk(test))
    compares = any(isinstance(node, Op) and node.op in ("<", "<=", ">", ">=") for node in nodes)
    for text, test in tests.items():
        words = [node for node in walk(test) if isinstance(node, str)]
        if words and compares:
            problem = "is not understood, in a row that compares numbers"
        elif any(looks_like_a_limit(word) and quote(word) not in text for word in words):
            problem = "looks like a limit, but is not understood"
        else:
            continue
        raise MbtError(
            f"`{text}` {problem}. Write a number, or a test such as `>= 65` or `[18..65)`. "
            f"If the row holds names, list them in its heading, as in `{name}: {{{words[0]}, …}}`.",
            text,
        )
