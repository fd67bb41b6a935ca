"""Rows for the part's `parameters` (PICT's text) that cover every tuple of `strength` (default 2) in `at_most` rows.

The answer is text with one row a line, and commas between the values, which are in the parameters' order.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import tidy
from mbtlab.core.loading import read
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.inputs import Design, measure, parameters
from mbtlab.inputs.measuring import TupleCoverage

_MAX_CHARACTERS = 100_000


def stored(value: Any) -> Any:
    rows = value.written() if isinstance(value, Design) else value
    if isinstance(rows, list):
        return "".join(f"{', '.join(map(str, row)) if isinstance(row, list | tuple) else row}\n" for row in rows)
    return value


def form(part: Part, answer: Any) -> dict[str, Any]:
    """The count so far, which is no secret."""
    try:
        measured = _measured(part, answer or "")
        so_far = " ".join([measured.summary, *measured.problems[:1]])
    except MbtError as error:
        so_far = str(error)
    return {"names": parameters(read(part.needs("parameters"), ".pict")).names, "so_far": so_far}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    measured, most = _measured(part, answer), part.spec.get("at_most")
    if measured.problems:
        yield Remark(measured.problems[0], 0.5, "a row that cannot be run")
    if missed := measured.missed:
        lost = 0.5 + 0.5 * len(missed) / measured.items
        yield Remark(f"You have {measured.summary} One that is missed: {missed[0]}.", lost, "misses tuples", measured)
    if most is not None and len(measured.levels) > most:
        yield Remark(f"There are {len(measured.levels)} rows, and {most} are allowed.", 0.5, "too many rows")


def _measured(part: Part, answer: Any) -> TupleCoverage:
    if not isinstance(text := stored(answer), str) or len(text) > _MAX_CHARACTERS:
        raise MbtError("Write one row a line, with commas between the values.")
    model = parameters(read(part.needs("parameters"), ".pict"))
    rows = [_cells(line, len(model.names)) for line in tidy(text).split("\n") if line.strip(" \t|:-")]
    header = bool(rows) and list(map(model.find, rows[0])) == list(range(len(model.names)))
    if blank := [number for number, row in enumerate(rows[header:], 1) if not all(row)]:
        raise MbtError(f"Row {blank[0]} has a blank. A test needs a value for every parameter.")
    return measure(model, rows[header:], part.spec.get("strength", 2))


def _cells(line: str, count: int) -> list[str]:
    """Commas are asked for, but a table from a spreadsheet or from Markdown reads too, and so do plain spaces."""
    line = re.sub(r"^\s*\d+[.)]\s+", "", line).strip().strip("|").rstrip(",")
    cells = [cell.strip() for cell in re.split(r"[,\t|，、]", line)]
    return line.split() if len(cells) == 1 < count else cells


KIND = Kind(check, needs_solution=False, stored=stored, form=form)
