"""What a sheet holds. `kind_of` is the one place that decides, and it never picks between two good readings."""

import re
from enum import Enum

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Unclear
from mbtlab.core.files.grid import SKIP, Grid
from mbtlab.core.files.sheets import DECISION_TITLE, RESULTS, ROLES, Fit
from mbtlab.core.messages import N_, and_list, gettext
from mbtlab.machines.formats.page_evidence import is_list_by_content, is_state_table_by_content
from mbtlab.machines.formats.table_shapes import Sheet, is_titled_as_machine, list_fit, state_table_fit


class SheetKind(Enum):
    DECISION_TABLE = "decision table"
    TRANSITION_LIST = "transition list"
    STATE_TABLE = "state table"


_NAMES = {
    SheetKind.DECISION_TABLE: N_("a decision table"),
    SheetKind.TRANSITION_LIST: N_("a transition list"),
    SheetKind.STATE_TABLE: N_("a state table"),
}
_REMEDIES = {
    SheetKind.DECISION_TABLE: N_("For a decision table, start each row with `condition` or `action`, and its name."),
    SheetKind.TRANSITION_LIST: N_("For a transition list, head the columns `from` and `to`."),
    SheetKind.STATE_TABLE: N_("For a state table, put `→` before the name of the initial state."),
}


def kind_of(sheet: Sheet) -> SheetKind | None:
    """The reading that fits best, or None for an ordinary table. Where two fit equally well, it is an error."""
    grid, rows = sheet.grid, sheet.rows
    if grid.stated:
        return None if grid.stated == SKIP else SheetKind(grid.stated)
    fits = {
        SheetKind.DECISION_TABLE: _decision_table_fit(grid),
        SheetKind.TRANSITION_LIST: list_fit(rows),
        SheetKind.STATE_TABLE: Fit.NONE if sheet.is_reshaped else state_table_fit(rows),
    }
    if grid.in_page:  # where headings alone are no proof
        if fits[SheetKind.TRANSITION_LIST] and not is_list_by_content(sheet):
            fits[SheetKind.TRANSITION_LIST] = Fit.NONE
        if fits[SheetKind.STATE_TABLE] and not is_state_table_by_content(sheet):
            fits[SheetKind.STATE_TABLE] = Fit.NONE
        is_a_machine = fits[SheetKind.TRANSITION_LIST] or fits[SheetKind.STATE_TABLE]
        if is_a_machine and is_titled_as_machine(grid) and fits[SheetKind.DECISION_TABLE] <= Fit.WHOLLY:
            fits[SheetKind.DECISION_TABLE] = Fit.NONE  # its title and its cells agree
    best = max(fits.values())
    if best is Fit.NONE:
        return None
    kinds = [kind for kind, fit in fits.items() if fit is best]
    if len(kinds) > 1:
        readings = and_list(gettext(_NAMES[kind]) for kind in kinds)
        problem = gettext("This sheet can be read in more than one way: as {readings}.", readings=readings)
        remedies = [gettext(_REMEDIES[kind]) for kind in kinds]
        if grid.in_page:
            remedies.append(gettext("If it is no model, put `<!-- mbtlab: skip -->` above it."))
        error = Unclear if grid.in_page else MbtError
        raise error(" ".join([problem, *remedies]), grid.rows[0][0].line)
    return kinds[0]


def _decision_table_fit(grid: Grid) -> Fit:
    if not grid.in_page and not _may_have_rules(grid):  # then their reader is not even loaded
        return Fit.NONE
    from mbtlab.tables.formats.layout import decision_table_fit

    return decision_table_fit(grid)


def _may_have_rules(grid: Grid) -> bool:
    """Whether a sheet has a word for an action, a yes, or the title of a decision table."""
    text = "\n".join([*grid.titles, *("\n".join(row) for row in grid.rows)])
    has_a_sign = re.search(
        rf"(?im)^({ROLES['action']}|{RESULTS}|(y|t|yes|true|예|はい|on|valid|.*(있음|あり|有り?|판정|判定))$)", text
    )
    return bool(has_a_sign) or any(map(DECISION_TITLE.search, (grid.sheet, *grid.titles, *grid.headings)))
