"""What the cells of a sheet say: the words in a list's headings, and the entries of a state table."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like

Rows = list[list[Span]]

STATE_WORD = "state|status|상태|状態"
# For each role of a column, its headings in English, Korean and Japanese, in lower case and without punctuation.
_HEADINGS = {
    "target": rf"(to|target|dest|dst|destination|(next|new|end|after)"
    rf"|다음|도착|목표|(전이|변경)?후|次の?|遷移[先後]の?)({STATE_WORD})?|tostate",
    "source": rf"(from|source|src|origin|current|present|start|initial|old|before"
    rf"|현재|시작|출발|이전|(전이|변경)?전|現在?の?|遷移[元前]の?)?({STATE_WORD})?",
    "event": r"(event|trigger|input|stimulus|on|이벤트|입력|트리거|イベント|入力|トリガー?)s?(name|명|名)?",
    "guard": r"(guard|condition|가드|조건|ガード|条件)+s?",
    "action": r"(action|output|effect|액션|동작|출력|アクション|動作|出力)s?",
    "id": r"id|no|#|transition(id)?|번호|전이|番号|遷移",
}
REMARKS = re.compile(r"(?i)(note|comment|remark|description|meaning)s?|비고|설명|備考|説明")
"""The heading of a column that is only for people."""

# What a cell may say in place of a target.
BLANK = re.compile(r"(?i)[-–—−ー－×✕xX/.]?|n/?a|-+|불가|不可|N\.A\.")
REFUSAL = re.compile(r"(?i)(⊘ ?)?(reject(ed)?|refused?|invalid|거부|拒否)|⊘")
STAYS = re.compile(r"(?i)ignored?|stay|same|no change|무시|유지|無視")

# The marks on a row's heading: `→ Idle` or `Idle (initial)`, and `* Done` or `Done (final)`.
INITIAL_MARK = re.compile(r"(?i)^(→|->|▶)\s*|\s*\((initial|start|초기|初期)\)$")
_FINAL_MARK = re.compile(r"(?i)^\*\s*|\s*\((final|end|최종|最終)\)$")
# `S1) Idle`, `S1: Idle` or `S1 (Idle)`.
_NUMBERED_STATE = re.compile(rf"({ID})\s*[):.]?\s+\(?(.+?)\)?")

# Where another entry may start in a cell: after `;` or `|`, and at an arrow that follows a space.
_ENTRY_BREAK = r"[;|]\s*|(?<=\s)(?=→|⊘)"
_BEFORE_GUARD = r"(?<=\s)(?=\[)"


class Entry(NamedTuple):
    """One transition in a cell of a state table."""

    target: Span
    guard: Span
    action: Span


def columns_by_role(header: list[Span]) -> dict[str, int]:
    """The first column for each role that a heading names: `source`, `target`, `event`, `guard`, `action` or `id`."""
    columns: dict[str, int] = {}
    for column, cell in enumerate(header):
        word = re.sub(r"\(.*\)$|[\s_.:\[\]-]", "", cell.lower())  # `Next state (after)` gives `nextstate`
        for role, headings in _HEADINGS.items():
            if word and re.fullmatch(headings, word):
                columns.setdefault(role, column)
                break
    return columns


def state_in(heading: Span) -> Span:
    """A row's heading without the marks of an initial or final state."""
    return like(heading, _FINAL_MARK.sub("", INITIAL_MARK.sub("", heading)))


def is_marked_final(heading: str) -> bool:
    return bool(_FINAL_MARK.search(INITIAL_MARK.sub("", heading)))


def key_of(name: str) -> str:
    """A cell may name a state in another case, or in quotes."""
    return unquote(name).casefold()


def states_by_key(table: Rows) -> dict[str, Span]:
    """Each state of a state table by the ways to name it in a cell. `S1) Idle` is also `S1` and `Idle`."""
    names = [state_in(row[0]) for row in table[1:] if row[0]]
    states: dict[str, Span] = {}
    for name in names:
        if numbered := _NUMBERED_STATE.fullmatch(name):
            for short_name in numbered.groups():
                states[key_of(short_name)] = name
    return states | {key_of(name): name for name in names}  # a whole name wins over another's short one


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
