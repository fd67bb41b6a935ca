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

__all__ = ["SKIP", "Grid", "comments_above", "frame_grid", "grid_of", "grids", "with_plain_signs"]
_RULER = re.compile(r"\s*+\|?+\s*+:?-++:?\s*+(\|\s*+:?-++:?\s*+)*+\|?\s*+")
"""The line under a Markdown table's heading, such as `|---|:-:|`."""
_QUOTATION = re.compile(r"(\s*+>)++ ?(?=\s*(\||<!--|$))")
"""What stands before a table in a quotation."""
_BAR = re.compile(r"(?<!\\)\|")
_STARTS_IN_BOLD = re.compile(r"\s*+\|?+\s*+\*\*[^*|]++\*\*\s*+\|")
_WRAPPED = re.compile(r"^(\*\*|__|`|\*)(?=\S)(?P<inside>.*[^\s\\])\1$|^`(?P<sign>.)`$")
"""A cell that is all in bold, in italics or in code marks."""
_ASIDE = re.compile(r"(?<![^\s>])([_*])(?P<aside>\((?:[^()]|\([^()]*\))*+\))\1(?![^\s<,])")
"""A remark in brackets and italics. Other underscores may be part of a name."""
_MARKED = re.compile(r"(?<![\\`])`(?P<code>[^`]*[^`\\])`|(?<![\\*])\*\*(?P<bold>[^\s*](?:[^*]*[^\s*\\])?)\*\*(?!\d)")
"""Code marks or bold around a part of a cell."""
_CODES_AROUND_SLASH = re.compile(r"`\w+`/`\w+`")
"""Two names, which would look like one without their marks."""
_LINK_OR_TAG = re.compile(
    r"(?<![\\!])\[(?P<text>[^][]*[^][\\])]\((?=[^()\s]*[#./])[^()\s]+\)"
    r"|(?<![\\`])</?(?:a|b|i|u|em|strong|code|span|font|small|sub|sup|nobr)(?: [a-z-]+=[^<>]*)?>(?!`)"
)
"""A link, or a tag of HTML that only changes the look."""
_COMMENT = re.compile(r"\s*<!--\s*mbtlab:(?P<text>.*)-->\s*")
SKIP = "skip"
_KINDS = ("decision table", "transition list", "state table", SKIP)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": "\n", "<br/>": "\n", "<br />": "\n"}
_ESCAPED = re.compile(r"\\(?P<sign>[!-/:-@[-`{-~])|" + "|".join(_ENTITIES))


@lru_cache(maxsize=1)  # several formats look at one file
def grids(source: Source) -> list[Grid]:
    """Each worksheet or Markdown table that holds anything, or the one grid of a CSV or TSV file."""
    suffix = PurePath(source.file or "").suffix.lower()
    if isinstance(source.content, bytes) and (suffix in (".xlsx", ".xlsm") or source.content.startswith(b"PK\3\4")):
        from mbtlab.core.files.workbook import worksheet_grids

        found = list(worksheet_grids(source.content))
    else:
        lines = list(source.lines())
        found = list(_markdown_grids(lines))
        if suffix in (".md", ".markdown", ".mdx") or re.search(r"(?m)^(```|~~~)", source.text):
            is_alone = len(found) == 1 and not re.search(r"```|~~~|stateDiagram|@startuml", source.text)
            found = [grid._replace(in_page=True, is_alone=is_alone) for grid in found]
        if not found and suffix != ".md":
            found = [separated_grid(source.text)]
    name = (Span(PurePath(source.file or "").stem),)
    return [grid if grid.in_page else grid._replace(headings=name) for grid in found if grid.rows]


def _markdown_grids(lines: list[Span]) -> Iterator[Grid]:
    """A table is known by its ruler. It starts on the line above that, and ends before the first line with no `|`."""
    headings: dict[int, Span] = {}  # by level
    heading, end = "", 0
    lines = [line[quoted.end() :] if (quoted := _QUOTATION.match(line)) else line for line in lines]
    in_html = {}
    if any("<table" in line for line in lines):
        from mbtlab.core.files.html_tables import html_tables

        in_html = dict(html_tables("\n".join(lines)))
    for index, line in enumerate(lines):
        if title := re.match(r"(#+)\s+(.*)", line):
            heading = " ".join(_unmarked(title[2]).split())
            headings = {level: outer for level, outer in headings.items() if level < len(title[1])}
            headings[len(title[1])] = Span.at(heading, line.line)
        if index > end and "|" in line and "|" in lines[index - 1] and _RULER.fullmatch(line):
            end = next((n for n in range(index, len(lines)) if "|" not in lines[n]), len(lines))
            width = len(re.findall("-+", line))
            written = (lines[index - 1], *lines[index + 1 : end])
            grid = grid_of(placed((row.line or 0, _markdown_cells(row, width)) for row in written), heading)
            grid = grid._replace(bold_lines=frozenset(row.line for row in written if _STARTS_IN_BOLD.match(row)))
            yield _with_text_above(grid, lines, index - 1, tuple(headings.values()))
        elif index + 1 in in_html:
            yield _with_text_above(grid_of(in_html[index + 1], heading), lines, index, tuple(headings.values()))


def _with_text_above(grid: Grid, lines: list[Span], index: int, headings: tuple[Span, ...]) -> Grid:
    """The grid of the table that starts at this index, with its headings, its caption and our comments."""
    comments = comments_above(lines, index)
    stated = next((comment.lower() for comment in comments if comment.lower() in _KINDS), "")
    directives = tuple(comment for comment in comments if comment.lower() not in _KINDS)
    return grid._replace(headings=headings, caption=_caption_above(lines, index), stated=stated, directives=directives)


def _caption_above(lines: list[Span], index: int) -> str:
    """The last line of text before a table, unless that is a heading or ends another block."""
    above = (lines[number].strip() for number in reversed(range(index)))
    line = next((line for line in above if line and not _COMMENT.fullmatch(line)), "")
    return "" if re.match(r"#+\s|```|~~~|\|", line) else _unmarked(line)


def comments_above(lines: list[Span], index: int) -> list[Span]:
    """What each `<!-- mbtlab: … -->` says that stands right above this line, blank lines apart."""
    comments: list[Span] = []
    for above in reversed(range(index)):
        line = lines[above]
        if comment := _COMMENT.fullmatch(line):
            comments.insert(0, line[comment.start("text") : comment.end("text")].strip())
        elif line.strip():
            break
    return comments


def _markdown_cells(row: Span, width: int) -> list[str]:
    text = str(row.strip().removeprefix("|"))
    if len(_BAR.split(text.removesuffix("|"))) > width:  # the surplus bars may stand in code, as in `a || b`
        text = re.sub(r"`[^`]*`", lambda code: _BAR.sub(r"\\|", code[0]), text)
    return [_unmarked(cell) for cell in _BAR.split(text)]


def _unmarked(cell: str) -> str:
    """A Markdown cell without its emphasis, code marks, links and escapes."""
    cell = cell.replace("`/`", "` / `") if _CODES_AROUND_SLASH.search(cell) else cell
    cell = _ASIDE.sub(r"\g<aside>", _LINK_OR_TAG.sub(lambda match: match["text"] or "", cell).strip())
    if "`" in cell or "**" in cell:
        for _ in range(2):  # code may stand inside bold
            cell = _MARKED.sub(lambda match: match["code"] or match["bold"], cell)
    cell = _WRAPPED.sub(lambda match: match["inside"] or match["sign"], cell)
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
