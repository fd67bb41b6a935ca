"""The grids in a CSV, TSV, Excel or Markdown file, or in a DataFrame, as people really save them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import Grid, grid_of, placed, shown, with_plain_signs
from mbtlab.core.files.separated import separated_grid
from mbtlab.core.files.source import Source

__all__ = ["Grid", "frame_grid", "grid_of", "grids", "with_plain_signs"]
_RULER = re.compile(r"\s*+\|?+\s*+:?-++:?\s*+(\|\s*+:?-++:?\s*+)*+\|?\s*+")
"""The line under a Markdown table's heading, such as `|---|:-:|`."""
_WRAPPED = re.compile(r"^(\*\*|__|`|\*)(?=\S)(?P<inside>.*[^\s\\])\1$|^`(?P<sign>.)`$")
"""A cell that is all in bold, in italics or in code marks."""
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " "}
_ESCAPED = re.compile(r"\\(?P<sign>[!-/:-@[-`{-~])|" + "|".join(_ENTITIES))


@lru_cache(maxsize=1)  # several formats look at one file
def grids(source: Source) -> list[Grid]:
    """Each worksheet or Markdown table that holds anything, or the one grid of a CSV or TSV file."""
    suffix = PurePath(source.file or "").suffix.lower()
    if isinstance(source.content, bytes) and (suffix in (".xlsx", ".xlsm") or source.content.startswith(b"PK\3\4")):
        from mbtlab.core.files.workbook import worksheet_grids

        found = list(worksheet_grids(source.content))
    else:
        found = list(_markdown_grids(list(source.lines())))
        if not found and suffix != ".md":
            found = [separated_grid(source.text)]
    return [grid for grid in found if grid.rows]


def _markdown_grids(lines: list[Span]) -> Iterator[Grid]:
    """A table is known by its ruler. It starts on the line above that, and ends before the first line with no `|`."""
    heading, end = "", 0
    for index, line in enumerate(lines):
        if title := re.match(r"#+\s+(.*)", line):
            heading = _unmarked(title[1])
        if index > end and "|" in line and "|" in lines[index - 1] and _RULER.fullmatch(line):
            end = next((n for n in range(index, len(lines)) if "|" not in lines[n]), len(lines))
            rows = [(row.line or 0, _markdown_cells(row)) for row in (lines[index - 1], *lines[index + 1 : end])]
            yield grid_of(placed(rows), heading)


def _markdown_cells(row: Span) -> list[str]:
    return [_unmarked(cell) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))]


def _unmarked(cell: str) -> str:
    """A Markdown cell without its emphasis, code marks and escapes."""
    cell = _WRAPPED.sub(lambda match: match["inside"] or match["sign"], cell.strip())
    return _ESCAPED.sub(lambda match: match["sign"] or _ENTITIES[match[0]], cell)


def frame_grid(frame: Any) -> Grid:
    """A DataFrame with its column names on top, and its index in front unless that only counts the rows."""
    index_columns, heading_rows = _levels(frame.index), _levels(frame.columns)
    if heading_rows:
        # pandas renames a repeated `condition` to `condition.1`.
        names = list(heading_rows[0])
        for position, name in enumerate(names):
            stem = re.sub(r"\.\d+$", "", name)
            if stem in names[:position]:
                heading_rows[0][position] = stem
    rows = [[""] * len(index_columns) + names for names in heading_rows]
    for position, row in enumerate(frame.itertuples(index=False)):
        rows.append([*(labels[position] for labels in index_columns), *_frame_texts(row)])
    return grid_of(placed(enumerate(rows, 1)))


def _levels(index: Any) -> list[list[str]]:
    """The labels on each level of a frame's index, or of its columns. None if they only count."""
    import pandas

    if index.nlevels == 1 and index.name is None and pandas.api.types.is_integer_dtype(index):
        return []
    return [_frame_texts(index.get_level_values(level)) for level in range(index.nlevels)]


def _frame_texts(values: Iterable[object]) -> list[str]:
    import numpy
    import pandas

    texts = []
    for value in values:
        if pandas.isna(value) is True:
            texts.append("")
        else:
            text = shown(value.item() if isinstance(value, numpy.generic) else value)
            texts.append(re.sub(r"^Unnamed: \d+(_level_\d+)?$", "", text))  # what pandas calls a blank heading
    return texts
