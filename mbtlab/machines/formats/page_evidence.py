"""Whether a table of a page is a machine. Many others there have the headings or the shape of one."""

import re

from mbtlab.core.files.grid import Grid
from mbtlab.machines.formats.conventions import (
    ABOUT_MOVES,
    ABOUT_PARTS,
    ABOUT_STATES,
    ALLOWING,
    FORBIDDING,
    LATIN_NAME,
    LIKE_AN_END,
    LIKE_EVENTS,
    START,
    STATE_WORD,
)
from mbtlab.machines.formats.table_cells import (
    Rows,
    columns_by_role,
    entries_in,
    groups_of,
    names_in,
    state_called,
    state_in,
    states_by_key,
)
from mbtlab.machines.formats.table_shapes import (
    SURELY_SOURCES,
    Sheet,
    is_in_words,
    is_marked,
    share_understood,
    state_table_in,
)

_LONGEST_TARGET = 40
"""A longer cell is prose, which may mention a state without leading to it."""


def forbids(grid: Grid) -> bool:
    """Whether its heading, or its caption, says that its rows are what must not happen."""
    titles = (grid.sheet, grid.short_caption)
    return any(FORBIDDING.search(title) and not ALLOWING.search(title) for title in titles)


def is_list_by_content(sheet: Sheet) -> bool:
    """Whether what is headed like a list is about states, and not about old and new names or figures."""
    grid = sheet.grid
    header, *body = sheet.rows
    columns = columns_by_role(header)
    source, target = columns["source"], columns["target"]
    if header[0].line == body[0][0].line:  # the headings are ours, but a page's table always has its own
        return False
    if forbids(grid) and "verdict" not in columns:
        return False
    if ABOUT_PARTS.search(grid.sheet) and not ABOUT_STATES.search(
        " ".join([grid.sheet, header[source], header[target]])
    ):
        return False
    moves = [row for row in body if row[source] != row[target] and any(row[1:])]
    left = {name for name in names_in(moves, source) if not START.fullmatch(name)}
    is_chain = 3 * len(_entered(left, moves, target)) >= max(len(left), 1)  # rows go on from where others lead
    onward = [row for row in moves if not START.fullmatch(row[source])]
    groups = groups_of(onward, source, target)
    if len(groups) > 2 and 2 * len(groups) >= len(onward):  # a change each of many different things
        return False
    if "event" in columns:
        return True
    if "guard" not in columns and 3 * len({(row[source], row[target]) for row in body}) <= len(body):
        return False  # it lists many things, each with its present and its intended state
    if re.search(f"(?i){STATE_WORD}", header[target]):
        is_expected = grid.is_alone or bool(ABOUT_STATES.search(" ".join([*grid.headings, grid.caption])))
        return is_chain or (is_expected and len(names_in(moves, source)) < 3)
    if len(left) == 1 < len(moves) and ABOUT_MOVES.search(grid.sheet):  # the ways out of one state
        return True
    if grid.is_alone and SURELY_SOURCES.match(header[source]) and len(header) - len(columns) < 2:
        return True
    # `From` and `To` also head lists of relations, imports and links.
    is_matrix = sheet.is_reshaped and len(header) == 2 and len(moves) > 2
    has_an_end = is_matrix and any(map(LIKE_AN_END.search, names_in(moves, target)))
    says_when = has_an_end or "guard" in columns or any(words.search(cell) for words in LIKE_EVENTS for cell in header)
    is_about_states = ABOUT_STATES.search(" ".join([*grid.headings, grid.caption, header[source]]))
    return is_chain and bool(says_when or is_about_states)


def _entered(states: set[str], rows: Rows, target: int) -> set[str]:
    """Those that the column names. Among Korean or Japanese words, a name in Latin letters stands out."""
    in_words = (row[target] for row in rows if not row[target].isascii() and len(row[target]) <= _LONGEST_TARGET)
    codes = {code for cell in in_words for code in re.findall(LATIN_NAME, cell)}
    return states & (names_in(rows, target) | codes)


def is_state_table_by_content(sheet: Sheet) -> bool:
    """Whether cells lead to other rows' states: to half of them, unless a heading speaks of states."""
    grid = sheet.grid
    table = state_table_in(sheet.rows) or []
    if is_marked(table):
        return True
    if any(ABOUT_STATES.search(cell) and "target" in columns_by_role([cell]) for cell in table[0][1:]):
        return False  # a list, which cannot be read as one
    if set(table[0][1:]) == {row[0] for row in table[1:]}:  # what two things give together, and no states and events
        return False
    # A list under unknown headings has several rows for a state, and columns that hold no states at all.
    names = [row[0] for row in table[1:] if row[0]]
    if len(set(names)) < len(names) and share_understood(table) < 1:
        return False
    if len(table[0]) < 3 and not grid.is_alone:  # what one operation does in each state is no whole machine
        return False
    if (grid.is_alone and ABOUT_STATES.search(table[0][0])) or is_in_words(table):
        return True
    if all(re.search(f"(?i){STATE_WORD}", heading) for heading in table[0]):  # what one state is called in each system
        return False
    states = states_by_key(table)
    ways = {
        (state_in(heading), state_called(next(entries_in(cell, states)).target, states))
        for heading, *cells in table[1:]
        for cell in cells
    }
    entered = {target for source, target in ways if target and target != source}
    if ABOUT_STATES.search(" ".join([grid.sheet, grid.caption, table[0][0]])):
        return bool(entered)
    return 2 * len(entered) >= len(set(names)) and not any(map(str.isdecimal, entered))  # figures match by chance
