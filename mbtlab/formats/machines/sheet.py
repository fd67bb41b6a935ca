"""State machines in CSV, TSV and Excel, which decision tables also use."""

from collections.abc import Callable
from functools import partial

from mbtlab.errors import MbtError
from mbtlab.formats.grid import Grid, grids
from mbtlab.formats.machines.table_writer import TableWriter
from mbtlab.formats.machines.tables import read_list, read_state_table
from mbtlab.formats.sheet_kinds import SheetKind, kind_of
from mbtlab.formats.sheets import Rows, csv_bytes, csv_text, excel_bytes
from mbtlab.formats.source import Part, Source
from mbtlab.formats.table.layout import read_grids
from mbtlab.models.machine import Machine

KIND = "machine"
_SAVERS: dict[str, Callable[[Rows], str | bytes]] = {
    ".csv": csv_bytes,
    ".tsv": partial(csv_text, separator="\t"),
    ".xlsx": lambda rows: excel_bytes({"Machine": rows}),
}


def claims(source: Source) -> bool:
    return bool(parts_in(grids(source), source.file))


def parts(source: Source) -> list[Part]:
    return with_decision_table(parts_in(grids(source), source.file), source)


def parts_in(found: list[Grid], file: str | None) -> list[Part]:
    """The grids that hold a state machine, or that might. Reading one of the latter says what is unclear."""
    return [Part(grid.rows[0][0].line, partial(_machine, grid, file)) for grid in found if _may_be_machine(grid)]


def _may_be_machine(grid: Grid) -> bool:
    try:
        return kind_of(grid) in (SheetKind.TRANSITION_LIST, SheetKind.STATE_TABLE)
    except MbtError:
        return True


def _machine(grid: Grid, file: str | None) -> Machine:
    return read_list(grid, file) if kind_of(grid) is SheetKind.TRANSITION_LIST else read_state_table(grid, file)


def with_decision_table(found: list[Part], source: Source) -> list[Part]:
    """The machines of a file, and then the decision tables that stand beside them."""
    others = [grid for grid in grids(source) if not _may_be_machine(grid)]
    tables = [grid for grid in others if kind_of(grid) is SheetKind.DECISION_TABLE]
    if not tables:
        return found
    return [*found, Part(tables[0].rows[0][0].line, partial(read_grids, tables, source.file))]


def write_as(machine: Machine, suffix: str) -> str | bytes:
    writer = TableWriter(machine)
    rows = writer.state_table() if suffix.startswith(".states.") else writer.transition_list()
    return _SAVERS[suffix.removeprefix(".states")](rows)
