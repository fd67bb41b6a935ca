"""What the cells of a sheet say: the words in a list's headings, and the entries of a state table."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import Lines
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.formats.conventions import (
    ANY_STATE,
    ARROW,
    BLANK,
    FAILURE,
    FROM_AND_TO,
    GOING,
    HEADINGS,
    LIKE_ENDPOINTS,
    NO_NAMES,
    PICTURE,
    REMARK,
    SEPARATOR,
    SOME_STATES,
    STATE_WORD,
    STAYS,
)
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like, mentions
from mbtlab.machines.formats.spellings import short_names

Rows = list[list[Span]]

# The marks on a row's heading: `→ Idle` or `Idle (initial)`, and `* Done` or `Done (final)`.
INITIAL_MARK = re.compile(r"(?i)^(→|->|▶)\s*|\s*\((initial|start|초기|初期)\)$")
_FINAL_MARK = re.compile(r"(?i)^\*\s*|\s*\((final|end|terminal|최종|最終|終端)\)$|\s+[■◉]$")
# What stands between the first word and the last in `From order status` or `次の注文状態`.
_WHOSE_STATE = re.compile(rf"(?<=\w[ _の])(?!next|new|다음|次)\w+?[ _]?(?=({STATE_WORD})$)")

# Where another entry may start in a cell: after `;` or `|`, and at an arrow that follows a space.
_ENTRY_BREAK = r"[;|]\s*|(?<=\s)(?=→|⊘)"
_BEFORE_GUARD = r"(?<=\s)(?=\[)"
_MOST_ROWS_TO_GROUP = 200
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


class Entry(NamedTuple):
    """One transition in a cell of a state table."""

    target: Span
    guard: Span
    action: Span


def columns_by_role(header: list[Span]) -> dict[str, int]:
    """The first column for each role that a heading names: `source`, `target`, `event`, `guard`, `action` and so on."""
    columns: dict[str, int] = {}
    for column, cell in enumerate(header):
        role = _role_of(cell)
        if not role and isinstance(cell, Lines) and cell.lines:  # a translation may follow the first line
            role = _role_of(cell.lines[0])
        if role:
            columns.setdefault(role, column)
    # In `state | event | state`, the second is the next one.
    bare = [column for column, cell in enumerate(header) if re.fullmatch(f"(?i){STATE_WORD}", cell)]
    if len(bare) == 2 and "target" not in columns and bare[0] < columns.get("event", -1) < bare[1]:
        columns["target"] = bare[1]
    lacking = LIKE_ENDPOINTS.keys() - columns.keys()
    if len(lacking) == 1:
        role = lacking.pop()
        for column, cell in enumerate(header):
            if column not in columns.values() and LIKE_ENDPOINTS[role].search(cell) and not FROM_AND_TO.fullmatch(cell):
                columns.setdefault(role, column)
    return columns


def _role_of(heading: str) -> str:
    """A heading may name two things, as in `Trigger / condition`. Then it is the event, or else the first of them."""
    heading = _WHOSE_STATE.sub("", heading.lower())
    plain = re.sub(r"[(（].*[)）]$|[^\w/／・#]|_", "", heading)  # `Next state (after)` gives `nextstate`
    words = re.split("[/／・]", plain)
    roles = [next((role for role in HEADINGS if word and re.fullmatch(HEADINGS[role], word)), "") for word in words]
    if len(roles) > 1 and {"source", "target"} & set(roles):  # the corner of a matrix
        return ""
    return "event" if "event" in roles else roles[0]


def without_remark(name: Span) -> Span:
    """`Open` for `Open (first time)`."""
    return like(name, REMARK.sub("", name)) or name


def is_blank(cell: str) -> bool:
    """Whether a cell of a list is empty or only a sign. `X` may be a state."""
    return bool(BLANK.fullmatch(cell)) and not cell.isalpha()


def outside_brackets(text: str) -> str:
    """As `masked`, with wide brackets counting too."""
    return masked(text.replace("（", "(").replace("）", ")"))


def listed(cell: Span) -> Span:
    """A cell with a name on each of its lines, with commas between them. A line in brackets is a remark."""
    if isinstance(cell, Lines) and all(re.fullmatch(r"[-・•→ ]*\w+( ?[(（].*[)）])?", line) for line in cell.lines):
        return like(cell, ", ".join(line.lstrip("-・• ") for line in cell.lines))
    return cell


def plain_name(cell: Span) -> Span:
    """`Open` for `🟢 Open`, `go to Open` and `Openに遷移`. A sign of refusal stays."""
    if STAYS.fullmatch(cell) or FAILURE.fullmatch(cell):
        return cell
    name = re.sub(f"^{PICTURE}+ ?(?=\\w)|(?<=[\\w)）]) ?{PICTURE}+$", "", cell)
    if going := GOING.fullmatch(name):
        name = going["before"] or going["after"]
    return cell if name == cell else like(cell, name)


def names_in(rows: Rows, column: int) -> set[str]:
    """The names in a column of a list, roughly: without remarks, and with a cell of several cut up."""
    cells = (re.sub(r"(?<=\w) ?[(（][^()（）]*[)）]", "", plain_name(listed(row[column]))) for row in rows)
    pieces = (piece.lstrip("→ ") for cell in cells for piece in SEPARATOR.split(without_remark(Span(cell))))
    return {piece for piece in pieces if not is_blank(piece)}


def describes_states(source: Span, entered: Collection[str]) -> bool:
    """Whether what stands under `from` is words about states. So are any in Korean or Japanese, among Latin names."""
    if source in entered or any(words.fullmatch(source) for words in NO_NAMES):
        return False
    if SOME_STATES.fullmatch(source):
        return not any(map(SOME_STATES.fullmatch, entered))
    if not re.fullmatch("[가-힣ぁ-ヿ一-龥 ]+", source):
        return False
    return all(re.search("[A-Za-z]", name) for name in entered if re.search(r"\w", name))


def groups_of(rows: Rows, source: int, target: int) -> list[Rows]:
    """The rows of a list, in groups that have no name in common, even in part. A row for any state joins them all."""
    if len(rows) > _MOST_ROWS_TO_GROUP:
        return [rows]
    groups: list[tuple[set[str], Rows]] = []
    entered = {row[target] for row in rows}
    if any(describes_states(row[source], entered) for row in rows[1:]):
        return [rows]
    for row in rows:
        if not row[source] or ANY_STATE.fullmatch(without_remark(row[source])) or " " in without_remark(row[source]):
            return [rows]
        cells = names_in([row], source) | names_in([row], target)
        names = {key_of(name).replace("_", "") for name in cells if not any(one.fullmatch(name) for one in NO_NAMES)}
        joined = [group for group in groups if any(a in b or b in a for a in group[0] for b in names)]
        groups = [group for group in groups if group not in joined]
        groups.append((names.union(*(known for known, _ in joined)), [row, *(one for _, own in joined for one in own)]))
    in_order = [sorted(own, key=lambda row: row[0].line or 0) for _, own in groups]
    return sorted(in_order, key=lambda own: own[0][0].line or 0)


def state_in(heading: Span) -> Span:
    """A row's heading without the marks of an initial or final state."""
    return like(heading, _FINAL_MARK.sub("", INITIAL_MARK.sub("", heading)))


def is_marked_final(heading: str) -> bool:
    return bool(_FINAL_MARK.search(INITIAL_MARK.sub("", heading)))


def key_of(name: str) -> str:
    """A cell may name a state in another case, with wide digits, or in quotes."""
    return unquote(name).casefold().translate(_WIDE_DIGITS)


def states_by_key(table: Rows) -> dict[str, Span]:
    """Each state of a state table by the ways to name it in a cell. `S1) Idle` is also `S1` and `Idle`."""
    names = [state_in(row[0]) for row in table[1:] if row[0]]
    states: dict[str, Span] = {}
    for name in names:
        for short_name in (*short_names(name), plain_name(name), *_several_in(name)):
            if re.search(r"\w", short_name):
                states[key_of(short_name)] = name
    return states | {key_of(name): name for name in names}  # a whole name wins over another's short one


def _several_in(heading: str) -> list[str]:
    """The names in a heading such as `Paid / Sent`."""
    return SEPARATOR.split(heading) if re.fullmatch(rf"\w+(({SEPARATOR.pattern})\w+)+", heading) else []


def states_named(cell: str, states: Mapping[str, Span]) -> list[Span]:
    """The states that a cell in words names. One whose name is only a part of another's there does not count."""
    text = key_of(cell)
    if text in states:
        return [states[text]]
    named = []
    for key in sorted([key for key in states if key in text], key=len, reverse=True):
        if key and mentions(text, key) and (not key.isdecimal() or re.search(f"({ARROW}) ?{key}", text)):
            named.append(states[key])
            text = text.replace(key, " ")
    return list(dict.fromkeys(named))


def state_called(text: Span, states: Mapping[str, Span]) -> Span | None:
    """The state that a target names, perhaps with a remark, or with words or signs around it."""
    numbered = re.match(rf"({ID}) ", text)  # `S1 start the motor`
    names = (text, without_remark(text), plain_name(without_remark(text)), numbered[1] if numbered else "")
    return next((states[key] for key in map(key_of, names) if key in states), None)


def entries_in(cell: Span, states: Mapping[str, Span]) -> Iterator[Entry]:
    """The transitions in one cell. There is always one, though it may be blank."""
    bare = masked(cell)
    breaks = f"{_ENTRY_BREAK}|{_BEFORE_GUARD}" if cell.startswith("[") else _ENTRY_BREAK
    start = 0
    for cut in re.finditer(breaks, bare):
        if cut.start() > start and _starts_entry(cut, cell, states):
            yield _entry(cell[start : cut.start()].strip())
            start = cut.end()
    yield _entry(cell[start:].strip())


def _starts_entry(cut: re.Match[str], cell: Span, states: Mapping[str, Span]) -> bool:
    """Whether a new entry follows this break in the masked cell. A `;` may also stand between two actions."""
    bare, separator, position = cut.string, cut[0], cut.end()
    if separator.startswith("|") or bare.startswith("[", position):
        return True
    # Where guards come first, as in `[paid] → Open`, an arrow after a mere space belongs to the guard before it.
    if cell.startswith(("→", "⊘"), position) and (separator or not cell.startswith("[")):
        return True
    # In `Open [paid]; Shut [else]`, which has guards and no arrows, a state's name starts an entry.
    if not separator or "[" not in bare or cell[:1] in "→⊘":
        return False
    words = re.split(r"[;|/\[]", bare[position : position + 200])[0]
    return key_of(cell[position : position + len(words)].strip()) in states


def _entry(text: Span) -> Entry:
    """Read `[guard] Target / action` or `Target [guard] / action`. An arrow may stand before the target."""
    head, *action = split(text, "/", 1)
    bare = masked(head)
    if TERMINAL in head:  # which is a target, and no guard
        bare = bare.replace("[_]", TERMINAL)
    guard = head[:0]
    if bracket := re.search(r"\[_*]", bare):
        guard = head[bracket.start() + 1 : bracket.end() - 1]
        head = like(text, head[: bracket.start()] + head[bracket.end() :])
    target = like(text, re.sub(r"^\s*(→|-+>)", "", head).strip())
    return Entry(target, guard.strip(), action[0] if action else head[:0])
