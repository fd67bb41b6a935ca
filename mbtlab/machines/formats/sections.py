"""A machine with a section for each state: the heading names the state, and the table lists the ways out of it."""

import re
from collections.abc import Iterator
from itertools import groupby

from mbtlab.core.files.grid import Grid
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import columns_by_role, names_in, without_remark

_NUMBER = re.compile(r"^\d[\d.-]*[.)]? +")


def gathered(grids: list[Grid]) -> list[Grid]:
    """The grids, with one list of transitions in place of the tables of each such machine."""
    kept = {id(grid): grid for grid in grids}
    for _header, run in groupby(filter(_lacks_sources, grids), key=lambda grid: grid.rows[0]):
        tables = list(run)
        if whole := _as_one_list(tables):
            kept[id(tables[0])] = whole
            for table in tables[1:]:
                del kept[id(table)]
    return list(kept.values())


def _lacks_sources(grid: Grid) -> bool:
    roles = columns_by_role(grid.rows[0])
    return grid.in_page and not grid.stated and len(grid.rows) > 1 and "target" in roles and "source" not in roles


def _as_one_list(tables: list[Grid]) -> Grid | None:
    """None unless each heading names a state that some row leads to. The first need not, as it may be the start."""
    first, *others = tables
    header = first.rows[0]
    entered = names_in([row for table in tables for row in table.rows[1:]], columns_by_role(header)["target"])
    states = [next(_states_in(table.sheet, entered), "") for table in tables]
    states[0] = states[0] or _NUMBER.sub("", without_remark(like("", first.sheet)))
    if not others or not all(states) or len(set(states)) < len(states):
        return None
    rows = [[like(header[0], "from state"), *header]]  # not a message
    for state, table in zip(states, tables, strict=True):
        rows += [[like(row[0], state), *row] for row in table.rows[1:]]
    return first._replace(
        rows=rows,
        directives=tuple(line for table in tables for line in table.directives),
        continued=tuple(table.rows[0][0].line or 0 for table in others),
    )


def _states_in(heading: str, states: set[str]) -> Iterator[str]:
    """The states that a heading names, the longest first."""
    for state in sorted(states, key=lambda name: (-len(name), name)):
        if re.search(rf"(?ai)(?<!\w){re.escape(state)}(?!\w)", _NUMBER.sub("", heading)):
            yield state
