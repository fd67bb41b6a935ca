"""A list of states, each `{state, observable, controllable, fate}`. A fate is keep, drop, or a state to merge into.

With `states` (name: description) the feature is prepared, and the solution's `key` gives each state its
`observable`, `controllable` and right `fates`. Without, the learner lists `least` or more of their own.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary, fold, rows_of, yes_or_no
from mbtlab.course.verdict import Remark

KEEP, DROP = "keep", "drop"
_FATES = Glossary([KEEP, DROP], {KEEP: ["유지", "残す"], DROP: ["remove", "delete", "제거", "삭제", "削除"]})


class Row(NamedTuple):
    state: str
    observable: bool | None
    controllable: bool | None
    fate: str


def form(part: Part, answer: Any) -> dict[str, Any]:
    return {"yes_or_no": yes_or_no}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    given = rows_of(answer, "{state: Cart, observable: yes, controllable: yes, fate: keep}")
    prepared = part.spec.get("states")
    if prepared and not any("state" in row for row in given):
        given = [{"state": name, **row} for name, row in zip(prepared, given, strict=False)]
    named = [str(row["state"]).strip() for row in given if str(row.get("state", "")).strip()]
    names = Glossary(prepared or named, part.spec.get("aka"))
    rows = {name: Row(name, None, None, "") for name in prepared or ()}
    for row in given:
        if name := names(row.get("state", "")):
            fate = str(row.get("fate", "")).strip().removeprefix("merge into ")
            marks = yes_or_no(row.get("observable")), yes_or_no(row.get("controllable"))
            rows[name] = Row(name, *marks, _FATES(fate) or names(fate) or fate)
    least = int(part.spec.get("least", 0))
    if len(rows) < least:
        twice = " A name that stands twice counts once." * (len(set(map(fold, named))) < len(named))
        yield Remark(
            f"List at least {least} states; you have {len(rows)}.{twice}", 1 - len(rows) / least, "too few states"
        )
    share = 1 / max(len(rows), least, 1)
    if blank := [name for name, one in rows.items() if None in one or not one.fate]:
        text = f"Answer both questions, and say what becomes of the state, for: {', '.join(blank)}."
        yield Remark(text, share * len(blank), "not finished")
    for one in (one for one in rows.values() if one.state not in blank):
        if problem := _inconsistency(one, rows) or (part.solved and prepared and _mistake(one, part.needs("key"))):
            yield Remark(f"{one.state}: {problem}", share, one.state if prepared else "inconsistent")
    if not blank:
        kept = sum(one.fate == KEEP for one in rows.values())
        if kept < 2:
            advice = " That is too few to test anything. Keep each state that changes what the user can do."
        else:
            advice = " Did you list the steps inside the system too?" if kept == len(rows) else ""
        yield Remark(f"{len(rows)} states became {kept}.{advice}", 0.5 * (kept < 2), "one state is left")


def _inconsistency(row: Row, rows: Mapping[str, Row]) -> str:
    if row.fate == KEEP and not (row.observable and row.controllable):
        return f"you say that a test cannot {'cause' if row.observable else 'observe'} it, so merge or drop it."
    if row.fate not in (KEEP, DROP) and (row.fate not in rows or rows[row.fate].fate != KEEP):
        return f"it is merged into `{row.fate}`, which is not a state that you keep."
    return ""


def _mistake(row: Row, key: Mapping[str, Any]) -> str:
    right = key[row.state]
    if row.observable != right["observable"]:
        return "look again at whether a response, the screen or a stored value shows it."
    if row.controllable != right["controllable"]:
        return "look again at whether a test can cause it whenever it wants to."
    if row.fate not in right["fates"]:
        if KEEP in right["fates"] or row.fate == KEEP:
            return "ask what the user can do there, and whether another state lets them do just the same."
        return "merge it into the state that the user sees meanwhile, or drop it."
    return ""


KIND = Kind(check, needs_solution=False, form=form)
