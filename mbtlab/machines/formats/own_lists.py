"""A list of transitions as mbtlab saves it. Its plain words are names, whatever they mean in other people's lists."""

import re

from mbtlab.core.errors import Span
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import BACK, DITTO, NO_NAMES, OTHERWISE
from mbtlab.machines.formats.list_states import is_state
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.table_cells import Rows
from mbtlab.machines.formats.table_reading import quoted

HEADER = ["id", "from", "event", "guard", "action", "to"]
_PLAIN_WORDS = re.compile(r"\w[\w. -]*")


def is_own(header: list[Span], body: Rows) -> bool:
    """Whether a list has just our headings, and then the row from `[*]` that we always write."""
    return header == HEADER and bool(body) and body[0][:4] == ["", TERMINAL, "", ""]


def with_names_quoted(builder: MachineBuilder, body: Rows) -> Rows:
    """The rows with their names in quotes, which no convention touches."""
    rows = []
    for row in body:
        if row == HEADER:  # repeated for a new page, which in quotes would pass for a transition
            continue
        id, source, event, guard, action, target = row
        for state in (source, target):
            if _is_name(state) and any(words.fullmatch(state) for words in (*NO_NAMES, BACK)):
                builder.note(gettext("`{text}` is the name of one state", text=state))
        if guard.lower() not in ("else", "otherwise") and (OTHERWISE.fullmatch(guard) or DITTO.fullmatch(guard)):
            guard = _quoted(guard)
        rows.append([id, _quoted(source), _quoted(event), guard, action, _quoted(target)])
    return rows


def _is_name(cell: Span) -> bool:
    return bool(_PLAIN_WORDS.fullmatch(cell)) and is_state(cell)


def _quoted(cell: Span) -> Span:
    return quoted(cell) if _is_name(cell) else cell
