"""State machines in rows and columns: a list of transitions, or a state table with a cell for each state and event.

A row with one cell holds a line of `.fsm`, such as `var n: 0..5 = 0`.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import Grid
from mbtlab.core.files.sheets import Fit
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import ID, Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import like, loose_label
from mbtlab.machines.model import Machine

Rows = list[list[Span]]
_STATE = "state|status|상태|状態"
_COLUMNS = {
    "target": rf"(to|target|dest|dst|destination|(next|new|end|after)"
    rf"|다음|도착|목표|(전이|변경)?후|次の?|遷移[先後]の?)({_STATE})?|tostate",
    "source": rf"(from|source|src|origin|current|present|start|initial|old|before"
    rf"|현재|시작|출발|이전|(전이|변경)?전|現在?の?|遷移[元前]の?)?({_STATE})?",
    "event": r"(event|trigger|input|stimulus|on|이벤트|입력|트리거|イベント|入力|トリガー?)s?(name|명|名)?",
    "guard": r"(guard|condition|가드|조건|ガード|条件)+s?",
    "action": r"(action|output|effect|액션|동작|출력|アクション|動作|出力)s?",
    "id": r"id|no|#|transition(id)?|번호|전이|番号|遷移",
}
_DECLARES = re.compile(
    r"(var|input|allow|(\w+ )?reject) [^:]+:.+|(states|initial|final|hidden|internal) ?:.+|[^:]+: (entry|exit) /.+"
)
_MAY_DECLARE = re.compile(r"(machine|assume|priority|state) .+")
_REMARKS = re.compile(r"(?i)(note|comment|remark|description|meaning)s?|비고|설명|備考|説明")
_BLANK = re.compile(r"(?i)[-–—−ー－×✕xX/.]?|n/?a|-+|불가|不可|N\.A\.")
_REFUSAL = re.compile(r"(?i)(⊘ ?)?(reject(ed)?|refused?|invalid|거부|拒否)|⊘")
_STAYS = re.compile(r"(?i)ignored?|stay|same|no change|무시|유지|無視")
_SURELY_SOURCES = re.compile(r"(?i)(from|source|src|origin)(\b|_|state)")
_SURELY_EVENTS = re.compile(r"(?i)event|trigger|stimulus|이벤트|트리거|イベント|トリガ")
_YES_OR_NO = re.compile(r"(?i)y|n|t|f|yes|no|true|false|o|x|○|×|예|아니[오요]|はい|いいえ|-|")
_STARTS = re.compile(r"(?i)^(→|->|▶)\s*|\s*\((initial|start|초기|初期)\)$")
_ENDS = re.compile(r"(?i)^\*\s*|\s*\((final|end|최종|最終)\)$")


class _Sheet(NamedTuple):
    lines: list[Span]
    """The rows that hold a line of `.fsm`."""
    rows: Rows


def machine_rows(grid: Grid) -> Rows:
    """The rows that are not a line of `.fsm`."""
    return _sheet(grid).rows


def list_fit(rows: Rows) -> Fit:
    roles = _roles(rows[0]) if rows[1:] else {}
    if not {"source", "target"} <= roles.keys() or _is_test_sheet(rows[0]):
        return Fit.NONE
    # `start`, `next`, `end` and `on` are as likely to be events, or states, along the top of a state table.
    source, target = rows[0][roles["source"]], rows[0][roles["target"]]
    has_events = roles.get("event", 0) > 0 and _SURELY_EVENTS.match(rows[0][roles["event"]])
    if has_events or _SURELY_SOURCES.match(source) or re.search(f"(?i){_STATE}", target):
        return Fit.STATED
    remarks = [n for n, cell in enumerate(rows[0]) if n not in roles.values() and not _REMARKS.fullmatch(cell)]
    return Fit.PARTLY if remarks or not all(row[roles["target"]] for row in rows[1:]) else Fit.WHOLLY


def state_table_fit(sheet: Rows) -> Fit:
    rows = _matrix(sheet)
    if rows is None:
        return Fit.NONE
    if _is_marked(rows) and len({_bare(row[0]) for row in rows[1:]}) == len(rows) - 1:
        return Fit.MARKED
    return Fit.WHOLLY if _share(rows) == 1 else Fit.PARTLY


def read_list(grid: Grid, file: str | None) -> Machine:
    sheet = _sheet(grid)
    return _machine(grid, sheet.lines, sheet.rows, file, is_list=True)


def read_state_table(grid: Grid, file: str | None) -> Machine:
    sheet = _sheet(grid)
    return _machine(grid, sheet.lines, _matrix(sheet.rows) or [], file, is_list=False)


def _sheet(grid: Grid) -> _Sheet:
    remarks = {n for n, cell in enumerate(grid.rows[0]) if _REMARKS.fullmatch(cell)}
    said = [_declaration([cell for n, cell in enumerate(row) if n not in remarks]) for row in grid.rows]
    lines = list(filter(None, [*(_declaration([title]) for title in grid.titles), *said]))
    columns = zip(*(row for row, line in zip(grid.rows, said, strict=True) if not line), strict=True)
    return _Sheet(lines, [list(row) for row in zip(*filter(any, columns), strict=True)])


def _declaration(row: list[Span]) -> Span | None:
    first = next(filter(None, row), Span(""))
    is_alone = {*row} <= {first, ""}
    return first if _DECLARES.fullmatch(first) or (is_alone and _MAY_DECLARE.fullmatch(first)) else None


def _machine(grid: Grid, lines: list[Span], rows: Rows, file: str | None, *, is_list: bool) -> Machine:
    outline = Outline(MachineBuilder("" if grid.title in lines else grid.title, file=file, foreign=True))
    statements = Statements(outline)
    for line in lines:
        statements.take(line)
    (_read_list if is_list else _read_matrix)(outline, rows)
    statements.finish()
    return outline.builder.build()


def _roles(header: list[Span]) -> dict[str, int]:
    found: dict[str, int] = {}
    for column, cell in enumerate(header):
        word = re.sub(r"\(.*\)$|[\s_.:\[\]-]", "", cell.lower())
        if word and (role := next((key for key, words in _COLUMNS.items() if re.fullmatch(words, word)), None)):
            found.setdefault(role, column)
    return found


def _is_test_sheet(header: list[Span]) -> bool:
    return {"test", "step"} <= {cell.lower() for cell in header}


def _read_list(outline: Outline, rows: Rows) -> None:
    roles, builder = _roles(rows[0]), outline.builder
    if "event" not in roles and "action" in roles:
        roles["event"] = roles.pop("action")
    elif (
        "event" not in roles
        and "id" in roles
        and not all(re.fullmatch(rf"{ID}|\d*", row[roles["id"]]) for row in rows[1:])
    ):
        roles["event"] = roles.pop("id")
    if others := [f"`{cell}`" for column, cell in enumerate(rows[0]) if cell and column not in roles.values()]:
        builder.note(f"what stands under {', '.join(others)} is a remark")
    source = Span("")
    for row in rows[1:]:
        cell = {role: row[roles[role]] if role in roles else row[0][:0] for role in _COLUMNS}
        if row == rows[0]:
            continue
        if not (cell["target"] or cell["event"]):
            if cell["source"] and len({*row} - {""}) == 1 and row.count(cell["source"]) == 1:
                outline.mention(like(row[0], quote(unquote(source := cell["source"]))), Claim.TARGET)
            else:
                builder.note(f"row {row[0].line}, with no event and no next state, is a remark")
            continue
        if not (source := cell["source"] or source):
            raise MbtError("This row needs the state that the transition leaves.", cell["source"])
        event, guard, action = (
            like(row[0], "" if re.fullmatch(r"[-–—]", cell[key]) else cell[key]) for key in Label._fields[:3]
        )
        if len(roles.keys() & {"guard", "action"}) < 2 and re.search(r"\[|\s/\s", masked(event)):
            event, inner, outer, _ = map(Span.of, (*loose_label(event)[:3], ""))
            guard, action = guard or inner, action or outer
        if "event" not in roles and source != TERMINAL and not guard and cell["target"] != TERMINAL:
            event = Span(f"{unquote(source)} to {unquote(cell['target'])}")
        label = Label(event, guard[1:-1] if re.fullmatch(r"\[_*]", masked(guard)) else guard, action)
        id = cell["id"] if re.fullmatch(ID, cell["id"]) else None
        if cell["target"] or not event:
            _arrow(outline, like(row[0], source), cell["target"], label, id)
        else:
            raise MbtError(
                "This row needs the next state. Write `reject` to refuse the event, or `stay`.", cell["target"]
            )


def _arrow(outline: Outline, source: Span, target: Span, label: Label, id: str | None = None) -> None:
    def named(text: Span) -> Span:
        return text if text == TERMINAL else like(text, quote(unquote(text)))

    event, builder = unquote(label.event), outline.builder
    if _BLANK.fullmatch(target) and not target.isalpha():
        outline.mention(named(source), Claim.SOURCE)
    elif target.lower() in ("reject", "⊘", "⊘ reject", "거부", "拒否"):
        builder.reject(
            outline.mention(named(source), Claim.SOURCE), event, guard=label.guard, output=label.action, id=id
        )
    elif target.lower() == "stay":
        name = outline.mention(named(source), Claim.SOURCE)
        builder.transition(name, None, event, guard=label.guard, action=label.action, id=id)
    else:
        outline.arrow(named(source), named(target), label._replace(event=event and quote(event)), id)


def _matrix(rows: Rows) -> Rows | None:
    """The state table with its states down the side, if most cells lead to one of them."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return None
    heads = {row[0] for row in rows} - {""}
    remarks = [n for n, cell in enumerate(rows[0]) if _REMARKS.fullmatch(cell)]
    remarks = [n for n in remarks if not any(row[n] in heads or row[n].startswith(("→", "⊘")) for row in rows)]
    kept = sorted({*range(len(rows[0]))}.difference(remarks))
    kept.sort(key=lambda n: not re.fullmatch(f"(?i)(current )?({_STATE})s?", rows[0][n]))
    rows, best, share = [[row[n] for n in kept] for row in rows], None, 0.0
    for way in (rows, [list(column) for column in zip(*rows, strict=True)]) if kept[1:] else ():
        if (
            len(way) > 2
            and len({*way[0][1:]} - {""}) == 1
            and way[0][1:] != [way[0][1]]
            and way[1][0] in ("", way[0][0])
        ):
            way = way[1:]  # a heading such as `Event` above the events
        if not all(way[0][1:]):
            continue
        if _is_marked(way):
            return way
        is_named = bool(re.search(f"(?i){_STATE}", way[0][0]))
        is_yes_no = all(_YES_OR_NO.fullmatch(row[0]) for row in way[2:]) and len(way) > 2
        own = _share(way) + 0.25 * is_named
        if (is_named or not is_yes_no) and own > max(share, 0.7):
            best, share = way, own
    return best


def _is_marked(rows: Rows) -> bool:
    """Whether one state has the mark of the initial one, and the cells are arrows too, or at least name states."""
    starts = [row for row in rows[1:] if _STARTS.search(row[0])]
    cells = (cell for row in rows[1:] for cell in row[1:] if cell)
    return len(starts) == 1 and (all(cell.startswith(("→", "⊘")) for cell in cells) or _share(rows) > 0.5)


def _share(rows: Rows) -> float:
    """The share of the cells that lead to a state down the side, or refuse or ignore. It is 0 if none leads on."""
    states = _states(rows)
    cells = list(islice((cell for row in rows[1:] for cell in row[1:] if not _BLANK.fullmatch(cell)), 500))
    targets = [_entry(next(_entries(cell, states)))[0] for cell in cells]
    known = sum(_key(target) in states for target in targets)
    staying = sum(_key(t) not in states and bool(_REFUSAL.fullmatch(t) or _STAYS.fullmatch(t)) for t in targets)
    return (known + staying) / len(cells) if known else 0


def _key(name: str) -> str:
    return unquote(name).casefold()


def _bare(heading: Span) -> Span:
    return like(heading, _ENDS.sub("", _STARTS.sub("", heading)))


def _states(rows: Rows) -> dict[str, Span]:
    """Each state by the ways to name it in a cell. `S1) Idle` is also `S1` and `Idle`."""
    found: dict[str, Span] = {}
    for name in (_bare(row[0]) for row in rows[1:] if row[0]):
        short = re.fullmatch(rf"({ID})\s*[):.]?\s+\(?(.+?)\)?", name)
        found |= dict.fromkeys(map(_key, short.groups() if short else ()), name)
    return found | {_key(name): name for name in (_bare(row[0]) for row in rows[1:] if row[0])}


def _entries(cell: Span, states: dict[str, Span]) -> Iterator[Span]:
    """The transitions in one cell. A `;` between actions separates none."""
    start, bare = 0, masked(cell)
    for cut in re.finditer(r"[;|]\s*|(?<=\s)(?=→|⊘)" + r"|(?<=\s)(?=\[)" * cell.startswith("["), bare):
        following = re.match(r"[^;|/\[]*", bare[cut.end() : cut.end() + 200])
        head = cell[cut.end() : cut.end() + len(following[0] if following else "")].strip()
        is_arrow = cell[cut.end() :].startswith(("→", "⊘")) and not (cell.startswith("[") and not cut[0])
        if cut.start() > start and (
            cut[0].startswith("|")
            or is_arrow
            or bare.startswith("[", cut.end())
            or (cut[0] and _key(head) in states and "[" in bare and cell[:1] not in "→⊘")
        ):
            yield cell[start : cut.start()].strip()
            start = cut.end()
    yield cell[start:].strip()


def _entry(text: Span) -> tuple[Span, Span, Span]:
    """The target, guard and action of `[guard] Target / action` or `Target [guard] / action`."""
    head, *action = split(text, "/", 1)
    guard = head[:0]
    if bracket := re.search(r"\[(?!\*])_*]", masked(head).replace("[_]", "[*]") if TERMINAL in head else masked(head)):
        guard, head = (
            head[bracket.start() + 1 : bracket.end() - 1],
            like(text, head[: bracket.start()] + head[bracket.end() :]),
        )
    return like(text, re.sub(r"^\s*(→|-+>)", "", head).strip()), guard.strip(), action[0] if action else head[:0]


def _read_matrix(outline: Outline, rows: Rows) -> None:
    states, exact = _states(rows), {unquote(_bare(row[0])) for row in rows[1:]}
    marked = [row[0] for row in rows[1:] if _STARTS.search(row[0])]
    state = Span("")
    outline.listed(
        [like(name, quote(unquote(name))) for name in map(_bare, [*marked, *(r[0] for r in rows[1:])]) if name]
    )
    for row in rows[1:]:
        if not (state := _bare(row[0]) or state):
            raise MbtError("This row needs the name of its state.", row[0])
        outline.builder.state(unquote(state), final=bool(_ENDS.search(_STARTS.sub("", row[0]))) or None)
        for heading, cell in zip(rows[0][1:], row[1:], strict=True):
            label = (
                Label()
                if heading == "(no event)"
                else loose_label(heading)
                if "[" in masked(heading)
                else Label(heading)
            )
            for target, guard, action in map(_entry, _entries(cell, states)):
                if _key(target) in states:
                    target = like(cell, quote(unquote(target if unquote(target) in exact else states[_key(target)])))
                elif (_BLANK.fullmatch(target) and not action) or _BLANK.fullmatch(cell):
                    continue
                elif _REFUSAL.fullmatch(target) or _STAYS.fullmatch(target) or _BLANK.fullmatch(target):
                    target = like(cell, "reject" if _REFUSAL.fullmatch(target) else "stay")
                both = like(cell, f"({label.guard}) and ({guard})") if label.guard and guard else guard or label.guard
                _arrow(outline, like(cell, state), target, Label(label.event, both, action))
