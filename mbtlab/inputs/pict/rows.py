"""Tables of tests: PICT's output and seed files, and the same saved by a spreadsheet."""

import re
from collections.abc import Iterable, Sequence

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext


def read_rows(source: Source) -> list[list[Span]]:
    """The header and the rows. PICT's tabs know no quoting, so a quote there is part of the value."""
    workbook = isinstance(source.content, bytes) and source.content.startswith(b"PK\3\4")  # a zip file
    lines = [] if workbook else [line for line in source.lines() if line.strip()]
    if lines and "\t" in lines[0]:
        return [[Span.at(cell.strip(), line.line) for cell in line.split("\t")] for line in lines]
    from mbtlab.core.files.grid import grids

    found = grids(source)
    if not found:
        raise MbtError(gettext("There are no rows here. Start with a line of the parameters' names."), file=source.file)
    return found[0].rows


def tsv_text(rows: Iterable[Sequence[str]]) -> str:
    """As PICT prints it. A tab or line end in a value would break the table, and becomes a space."""
    return "".join("\t".join(re.sub(r"[\t\r\n]", " ", cell) for cell in row) + "\n" for row in rows)
