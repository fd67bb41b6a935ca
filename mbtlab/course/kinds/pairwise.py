"""Rows for the part's `parameters` (PICT's text) that cover every tuple of `strength` (default 2) in `at_most` rows.

The answer is text with one row a line, and commas between the values, which are in the parameters' order.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import tidy
from mbtlab.core.loading import read
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.inputs import Design, measure, parameters
from mbtlab.inputs.measuring import TupleCoverage

_MAX_CHARACTERS = 100_000


_ROW_NUMBER = re.compile(r"^\s*\d+[.)]\s+")  # `1. ` or `1) `


def stored(value: Any) -> Any:
    """A design or a list of rows, as text."""
    rows = value.written() if isinstance(value, Design) else value
    if not isinstance(rows, list):
        return value
    lines = [", ".join(map(str, row)) if isinstance(row, list | tuple) else row for row in rows]
    return "".join(f"{line}\n" for line in lines)


def form(part: Part, answer: Any) -> dict[str, Any]:
    """The count so far, which is no secret."""
    try:
        measured = _measured(part, answer or "")
        so_far = " ".join([measured.summary, *measured.problems[:1]])
    except MbtError as error:
        so_far = str(error)
    return {"names": parameters(read(part.needs("parameters"), ".pict")).names, "so_far": so_far}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    measured = _measured(part, answer)
    if measured.problems:
        yield Remark(measured.problems[0], 0.5, gettext("a row that cannot be run"))
    missed = measured.missed
    if missed:
        text = gettext("You have {summary} One that is missed: {item}.", summary=measured.summary, item=missed[0])
        yield Remark(text, 0.5 + 0.5 * len(missed) / measured.items, gettext("misses tuples"), measured)
    most = part.spec.get("at_most")
    if most is not None and len(measured.levels) > most:
        text = gettext("There are {count} rows, and {most} are allowed.", count=len(measured.levels), most=most)
        yield Remark(text, 0.5, gettext("too many rows"))


def _measured(part: Part, answer: Any) -> TupleCoverage:
    """Read the rows of an answer, and find the tuples that they cover."""
    text = stored(answer)
    if not isinstance(text, str) or len(text) > _MAX_CHARACTERS:
        raise MbtError(gettext("Write one row a line, with commas between the values."))
    model = parameters(read(part.needs("parameters"), ".pict"))
    width = len(model.names)
    lines = [line for line in tidy(text).split("\n") if line.strip(" \t|:-")]  # nor the rule of a Markdown table
    rows = [_cells(line, width) for line in lines]
    if rows and [model.find(cell) for cell in rows[0]] == list(range(width)):
        del rows[0]  # it names the parameters
    for number, row in enumerate(rows, 1):
        if not all(row):
            raise MbtError(gettext("Row {row} has a blank. A test needs a value for every parameter.", row=number))
    return measure(model, rows, part.spec.get("strength", 2))


def _cells(line: str, width: int) -> list[str]:
    """Commas are asked for, but a table from a spreadsheet or from Markdown reads too, and so do plain spaces."""
    line = _ROW_NUMBER.sub("", line).strip().strip("|").rstrip(",")
    cells = [cell.strip() for cell in re.split(r"[,\t|，、]", line)]
    if len(cells) == 1 and width > 1:
        return line.split()
    return cells


KIND = Kind(check, needs_solution=False, stored=stored, form=form)
