"""State machines in CSV, TSV and Excel, which decision tables also use."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple, NoReturn

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Reading, guessed
from mbtlab.core.files.grid import Grid, grids
from mbtlab.core.files.sheets import Rows, csv_bytes, csv_text, excel_bytes
from mbtlab.core.files.source import Part, Source
from mbtlab.machines.formats.blocks import tables_in
from mbtlab.machines.formats.continued import apart, joined, may_go_on
from mbtlab.machines.formats.lists import read_list
from mbtlab.machines.formats.sections import gathered
from mbtlab.machines.formats.sheet_kinds import SheetKind, kind_of
from mbtlab.machines.formats.state_tables import read_state_table
from mbtlab.machines.formats.table_shapes import Sheet
from mbtlab.machines.formats.table_writer import TableWriter
from mbtlab.machines.model import Machine

_SAVERS: dict[str, Callable[[Rows], str | bytes]] = {
    ".csv": csv_bytes,
    ".tsv": partial(csv_text, separator="\t"),
    ".xlsx": lambda rows: excel_bytes({"Machine": rows}),
}


class _Sorted(NamedTuple):
    """The grids of a file, by what they hold."""

    machines: list[Part]
    tables: list[Grid]
    readings: list[Reading]


def claims(source: Source) -> bool:
    return bool(machines_in(source))


def parts(source: Source) -> list[Part]:
    return with_decision_table(machines_in(source), source)


def readings(source: Source) -> list[Reading]:
    """What each grid is taken for. A workbook with one sheet needs no such account."""
    found = _sorted(source).readings
    return list(found) if len(found) > 1 or any(grid.in_page for grid in grids(source)) else []


def machines_in(source: Source) -> list[Part]:
    """The grids that hold a state machine, or that might. Reading one of the latter says what is unclear."""
    return list(_sorted(source).machines)


def with_decision_table(found: list[Part], source: Source) -> list[Part]:
    """The machines of a file, and then the decision tables that stand beside them."""
    tables = _sorted(source).tables
    if not tables:
        return found
    from mbtlab.tables.formats.book import parts_of

    return [*found, *parts_of(tables, source.file)]


@lru_cache(maxsize=1)  # a file is claimed first, and then read
def _sorted(source: Source) -> _Sorted:
    """Sort a file's grids into machines and decision tables. Ordinary tables are dropped."""
    found = _Sorted([], [], [])
    machines: list[tuple[SheetKind, Sheet]] = []
    for sheet in chain.from_iterable(map(tables_in, gathered(grids(source)))):
        grid = sheet.grid
        line = grid.rows[0][0].line
        worksheet = "" if grid.in_page else grid.sheet
        try:
            kind = kind_of(sheet)
        except MbtError as unclear:
            found.machines.append(Part(line, partial(_refuse, unclear)))
            found.readings.append(Reading(line, "unclear", worksheet))
            continue
        last_kind, last = machines[-1] if machines else (None, sheet)
        has_further_rows = kind is None and last_kind is SheetKind.TRANSITION_LIST and may_go_on(last, sheet)
        whole = joined(last, sheet, last_kind) if last_kind and (kind is last_kind or has_further_rows) else None
        if whole:
            kind = last_kind
            machines.pop()
        for start in (line, *grid.continued):
            found.readings.append(Reading(start, kind.value if kind else "passed over", worksheet))
        if kind is SheetKind.DECISION_TABLE:
            found.tables.append(grid)
        elif kind:
            machines.append((kind, whole or sheet))
    for kind, sheet in machines:
        found.machines.extend(_parts_of(sheet, kind, source.file))
    return found


def _parts_of(sheet: Sheet, kind: SheetKind, file: str | None) -> list[Part]:
    grid = sheet.grid
    line = grid.rows[0][0].line
    if kind is SheetKind.TRANSITION_LIST:
        found = [Part(line, partial(read_list, one, file)) for one in apart(sheet)]
    else:
        found = [Part(line, partial(read_state_table, sheet, file))]
    is_ours = grid.stated or sheet.statements
    return list(map(guessed, found)) if grid.in_page and not is_ours else found


def _refuse(error: MbtError) -> NoReturn:
    """Stands for the reading of an unclear grid, so that the error comes only if that grid is asked for."""
    raise error


def write_as(machine: Machine, suffix: str) -> str | bytes:
    """A state table for a suffix such as `.states.csv`, and else a list of transitions."""
    writer = TableWriter(machine)
    rows = writer.state_table() if suffix.startswith(".states.") else writer.transition_list()
    return _SAVERS[suffix.removeprefix(".states")](rows)
