"""What the cells of a condition hold, in a table that a person typed: marks, names, or tests on a number."""

import re
from collections.abc import Collection, Mapping

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Domain, Duration, quote
from mbtlab.core.logic.expr import Expr, Op, walk
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.feel import ANY
from mbtlab.tables.formats.vocabulary import EITHER_ANSWER, NO_VALUE
from mbtlab.tables.formats.wording import limits_in, looks_like_a_limit, respelt, without_subject
from mbtlab.tables.model.parts import TRUTHS

_SIGN = re.compile(r"[<>≤≥[(]")
"""How a comparison or a range starts."""


class ConditionRow:
    """Looks at all the cells of a condition together, since the same text can be a name, a mark or a limit."""

    def __init__(
        self, draft: Draft, column: Column, stated: Domain | None, names: Collection[str], *, may_be_fed: bool
    ) -> None:
        """`stated` is its type, if that is known already, and `names` are the table's inputs."""
        cells = dict.fromkeys(cell for cell in column.cells if cell.lower() not in ANY)
        listed = stated.values if stated else ()
        spelt = {
            cell: cell if cell in listed else respelt(without_subject(cell, column.heading), cells, listed)
            for cell in cells
        }
        if not stated and all(cell.lower() in (*TRUTHS, *EITHER_ANSWER) for cell in cells):
            spelt |= {cell: "-" for cell in cells if cell.lower() in EITHER_ANSWER and len(cells) > 1}
        texts = [text for text in spelt.values() if text not in ANY]

        # Where its values are listed, by its heading or by the decision that feeds it, even `under 18` is a name.
        if stated:
            self._is_listed = stated.kind == "enum"
        else:
            self._is_listed = may_be_fed and not any(map(_SIGN.match, texts))

        rewritten: dict[str, str] = {}
        self.unit = ""
        if not self._is_listed:
            is_timed = stated is not None and any(isinstance(end, Duration) for end in (stated.low, stated.high))
            rewritten, self.unit = limits_in(texts, is_timed=is_timed)
        if texts and not stated and all(text in (*RINGS, *CROSSES) for text in texts):
            rewritten = _marks_as_letters(draft, texts)
        self.in_signs = {cell: rewritten.get(text, text) for cell, text in spelt.items()}
        """Each cell as FEEL."""

        self.is_text = False
        """Whether it holds names. Then `1`, `N` and `Y` among its cells are names too."""
        if not rewritten:
            self.is_text = (
                self._is_listed
                if stated
                else _holds_names([spelt[cell] for cell in column.cells if spelt.get(cell, "") not in ANY], names)
            )

    def check(self, tests: Mapping[str, Expr], name: str) -> None:
        """Refuse the parsed cells if a limit seems to have been taken for a name."""
        if not self._is_listed:
            _refuse_misread(tests, name)


def has_words_among_answers(cells: list[str]) -> bool:
    """As `blank (counts as N)` or `N / unset` is. A single word there is most likely a slip, which is refused."""
    meanings = [{TRUTHS.get(part.lower()) for part in re.split(", | / ", cell)} for cell in cells]
    lists_a_word_too = any(None in own and len(own) > 1 for own in meanings)
    has_a_remark = any(re.match(r"[(（]?[^\W\d]", cell) and re.search(r"[(（]", cell) for cell in cells)
    return set().union(*meanings) >= {True, False} and (lists_a_word_too or has_a_remark)


def mixes_numbers_and_names(tests: Mapping[str, Expr]) -> bool:
    """Whether some cells test for a number and others for a name, as `0` and `many` do."""
    kinds = {type(node) for test in tests.values() for node in walk(test)}
    return kinds >= {int, str}


def _marks_as_letters(draft: Draft, cells: list[str]) -> dict[str, str]:
    """Y for each ring, and N for each cross."""
    if not any(cell in RINGS for column in (*draft.conditions, *draft.actions) for cell in column.cells):
        message = gettext("In a table with no `O`, `{mark}` could mean yes or no. Write Y or N.", mark=cells[0])
        raise MbtError(message, cells[0])
    return {cell: "Y" if cell in RINGS else "N" for cell in cells}


def _holds_names(cells: list[str], inputs: Collection[str]) -> bool:
    """Whether some cell is a word other than yes, no or an input, and none is a comparison."""
    words = [cell for cell in cells if re.fullmatch(r"[^\W\d][\w ]*", cell) and cell not in inputs]
    truths = {TRUTHS[word.lower()] for word in words if word.lower() in TRUTHS}
    names = list(dict.fromkeys(word for word in words if word.lower() not in TRUTHS))
    is_lone = len(names) == 1 and cells.count(names[0]) == 1
    if truths == {True, False} and is_lone and not NO_VALUE.fullmatch(names[0]):  # most likely a slip
        message = gettext("`{word}` stands among yes and no. Write Y, N or -, or list the values.", word=names[0])
        raise MbtError(message, names[0])
    return bool(names) and not any(map(_SIGN.match, cells))


def _refuse_misread(tests: Mapping[str, Expr], name: str) -> None:
    """Names never overlap and leave no gap, so a range that is taken for a name would hide both."""
    nodes = (node for test in tests.values() for node in walk(test))
    compares = any(isinstance(node, Op) and node.op in ("<", "<=", ">", ">=") for node in nodes)
    for text, test in tests.items():
        words = [node for node in walk(test) if isinstance(node, str)]
        if words and compares:
            problem = gettext("`{text}` is not understood, in a row that compares numbers.", text=text)
        elif any(looks_like_a_limit(word) and quote(word) not in text for word in words):
            problem = gettext("`{text}` looks like a limit, but is not understood.", text=text)
        else:
            continue
        advice = gettext(
            "Write a number, or a test such as `>= 65` or `[18..65)`. "
            "If the row holds names, list them in its heading, as in `{example}`.",
            example=f"{name}: {{{words[0]}, …}}",
        )
        raise MbtError(f"{problem} {advice}", text)
