"""What all spreadsheets share: how well one fits a reading, and writing in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.pictures.colours import TONES

EXCEL_COLUMNS, EXCEL_ROWS, EXCEL_CHARACTERS = 16_384, 1_048_576, 32_767
_WIDEST = 60
ROLES = {
    "condition": "conditions?|조건|条件",
    "input": "inputs?|입력|入力",
    "action": "actions?|outputs?|액션|동작|행동|결과|출력|처리|動作|アクション|結果|出力|処理",
    "note": "notes?|annotations?|comments?|비고|備考",
}
"""The words that label the rows of a decision table."""
RESULTS = (
    rf"(expected|기대|예상|期待(される)?)? ?({ROLES['action']}|results?|outcomes?|decision|판정|判定)"
    r"|(expected|期待|기대|예상).*|A\d+\b.+"
)
"""How people head the actions of a decision table that has no labels."""
REMARKS = re.compile(
    rf"(?i){ROLES['note']}|(remark|description|meaning|reason)s?|why|설명|의미|이유|메모|説明|意味|理由|メモ|補足"
)
"""The heading of a column that is only for people."""
DECISION_TITLE = re.compile(
    r"(?i)decision[ _-]?(table|matrix)|truth[ _-]?table|진리표|真理値表"
    r"|(의사 ?)?결정 ?(표|테이블)|판정 ?표|ディ?シジョンテーブル|[決判]定表"
)
"""Looked for anywhere in the headings above a table, and in the name of a sheet's file."""
Rows = Iterable[Sequence[object]]


class Fit(IntEnum):
    """How well a sheet fits one way of reading it."""

    NONE = 0
    PARTLY = 1
    """Some cells would be remarks, or errors."""
    WHOLLY = 2
    STATED = 3
    """Its headings or labels can hardly mean anything else."""
    MARKED = 4
    """It has a mark that only this kind of sheet has."""


class Look(NamedTuple):
    """What makes a long sheet easier to work in."""

    frozen: str = "A2"
    """The first cell that scrolls."""
    tones: Mapping[str, str] = {}
    """The tone of the cells that hold just one of these words."""
    to_fill: Mapping[str, Sequence[str]] = {}
    """The headings of the columns that are left to a person, each with the words to offer there."""


def csv_text(rows: Rows, separator: str = ",") -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def csv_bytes(rows: Rows) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def markdown_text(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table, whose first row is the heading."""
    width = len(rows[0])
    lines = [[*map(markdown_escaped, row), *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_escaped(text: str) -> str:
    """With a backslash before whatever could start emphasis, code, a cell, a tag or a link. `< 5` and `a_b` stay."""
    return re.sub(r"[\\`*|&]|<(?![\s=\d])|(?<!\w)_|(?<=\])\(", lambda match: "\\" + match[0], text)


def excel_bytes(sheets: Mapping[str, Rows], look: Look | None = None) -> bytes:
    """A workbook with a sheet for each title: bold headings, columns that fit, and no text taken for a formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            _require_room(number, row)
            sheet.append([ILLEGAL_CHARACTERS_RE.sub(" ", cell) if isinstance(cell, str) else cell for cell in row])
        for column in sheet.iter_cols():
            column[0].font = Font(bold=True)
            width = max(len(str(cell.value or "").encode("gb18030")) for cell in column)  # CJK is twice as wide
            sheet.column_dimensions[column[0].coordinate.rstrip("1")].width = min(width + 2, _WIDEST)
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"
                    cell.quotePrefix = _as_text(cell.value) != cell.value  # so that editing it keeps it text
        if look:
            _dress(sheet, look)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _dress(sheet: Any, look: Look) -> None:
    from openpyxl.styles import Alignment, Border, PatternFill, Side
    from openpyxl.worksheet.datavalidation import DataValidation

    def fill(tone: str) -> PatternFill:
        return PatternFill("solid", fgColor=TONES[tone].fill.removeprefix("#"))

    sheet.freeze_panes = look.frozen
    sheet.print_title_rows = "1:1"
    sheet.page_setup.orientation = "landscape"
    for heading, *cells in sheet.iter_cols():
        dimensions = sheet.column_dimensions[heading.column_letter]
        offered = look.to_fill.get(heading.value)
        for cell in cells:
            if cell.value in look.tones:
                cell.fill = fill(look.tones[cell.value])
            elif offered is not None:
                cell.fill = fill("note")
                cell.border = Border(bottom=Side("hair"), left=Side("hair"))
            elif dimensions.width >= _WIDEST:
                cell.alignment = Alignment(wrap_text=True)
        if offered is not None:
            dimensions.width = 12 if offered else 40
        if offered and cells:
            choice = DataValidation(type="list", formula1=f'"{",".join(offered)}"')  # other words are allowed too
            choice.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(choice)


def _require_room(number: int, row: Sequence[object]) -> None:
    """Excel calls a larger sheet damaged, and openpyxl cuts a longer cell short."""
    if len(row) > EXCEL_COLUMNS:
        message = gettext("An Excel sheet holds {most:,} columns, and this needs more. Write .csv.", most=EXCEL_COLUMNS)
    elif number > EXCEL_ROWS:
        message = gettext("An Excel sheet holds {most:,} rows, and this needs more. Write .csv.", most=EXCEL_ROWS)
    elif any(isinstance(cell, str) and len(cell) > EXCEL_CHARACTERS for cell in row):
        message = gettext(
            "An Excel cell holds {most:,} characters, and one here needs more. Write .csv.", most=EXCEL_CHARACTERS
        )
    else:
        return
    raise MbtError(message)


def _as_text(cell: object) -> object:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    if not isinstance(cell, str):
        return cell
    starts_like_formula = re.match(r"\s*[=+@-]|[\t\r]", cell)
    is_dash_or_number = re.fullmatch(r"-|[-+]?[\d.]+%?", cell)
    return f"'{cell}" if starts_like_formula and not is_dash_or_number else cell
