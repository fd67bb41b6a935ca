"""Decision tables in CSV and TSV, and as text in a notebook cell. The other layouts have modules beside this."""

from mbtlab.core.errors import MbtError
from mbtlab.core.files.grid import grids
from mbtlab.core.files.sheets import csv_bytes, csv_text
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.formats.handout import handout_grid, is_handout
from mbtlab.tables.formats.layout import drafts_in, has_labels
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.formats.writer import drafts_of, page_of, rows_of
from mbtlab.tables.model import Table


def claims(source: Source) -> bool:
    return has_labels(source.text)


def read(source: Source) -> Table:
    return build_all(read_drafts(source), source.file).with_source(None if source.file else source.text)


def write(table: Table) -> str:
    return table.source or draft_text(drafts_of(table))


def write_as(table: Table, suffix: str) -> str | bytes:
    if table.others:
        raise MbtError(
            gettext(
                "This format holds one table, and there are {count}. Write .xlsx or .md.", count=len(table.decisions)
            )
        )
    rows = rows_of(drafts_of(table)[0])
    return csv_text(rows, "\t") if suffix.endswith(".tsv") else csv_bytes(rows)


def read_drafts(source: Source) -> list[Draft]:
    return drafts_in([handout_grid(source)] if is_handout(source) else grids(source))


def draft_text(drafts: list[Draft]) -> str:
    """One table as CSV, and several as Markdown."""
    return page_of(drafts) if len(drafts) > 1 else csv_text(rows_of(drafts[0]))
