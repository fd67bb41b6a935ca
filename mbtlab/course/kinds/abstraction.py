"""A list of states, each `{state, observable, controllable, fate}`. A fate is keep, drop, or a state to merge into.

With `states` (name: description) the feature is prepared, and the solution's `key` gives each state its
`observable`, `controllable` and right `fates`. Without, the learner lists `least` or more of their own.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary, fold, rows_of, yes_or_no
from mbtlab.course.verdict import Remark

KEEP, DROP = "keep", "drop"
_FATES = Glossary([KEEP, DROP], {KEEP: ["유지", "残す"], DROP: ["remove", "delete", "제거", "삭제", "削除"]})


class Row(NamedTuple):
    """What the learner says of one state. A question that is not answered is None."""

    state: str
    observable: bool | None
    controllable: bool | None
    fate: str

    @property
    def is_finished(self) -> bool:
        return self.observable is not None and self.controllable is not None and bool(self.fate)


def form(part: Part, answer: Any) -> dict[str, Any]:
    return {"yes_or_no": yes_or_no}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    given = rows_of(answer, "{state: Cart, observable: yes, controllable: yes, fate: keep}")
    prepared = part.spec.get("states")
    if prepared and not any("state" in row for row in given):  # the rows then follow the order of the states
        given = [{"state": name, **row} for name, row in zip(prepared, given, strict=False)]
    named = [str(row["state"]).strip() for row in given if str(row.get("state", "")).strip()]
    rows = {name: Row(name, None, None, "") for name in prepared or ()}
    rows |= _read_rows(given, Glossary(prepared or named, part.spec.get("aka")))

    least = int(part.spec.get("least", 0))
    if len(rows) < least:
        text = gettext("List at least {least} states; you have {count}.", least=least, count=len(rows))
        if len(set(map(fold, named))) < len(named):
            text += " " + gettext("A name that stands twice counts once.")
        yield Remark(text, 1 - len(rows) / least, gettext("too few states"))

    share = 1 / max(len(rows), least, 1)
    unfinished = [row.state for row in rows.values() if not row.is_finished]
    if unfinished:
        text = gettext(
            "Answer both questions, and say what becomes of the state, for: {states}.", states=", ".join(unfinished)
        )
        yield Remark(text, share * len(unfinished), gettext("not finished"))
    for row in rows.values():
        if not row.is_finished:
            continue
        problem = _inconsistency(row, rows)
        if not problem and part.solved and prepared:
            problem = _departure_from_key(row, part.needs("key"))
        if problem:
            yield Remark(problem, share, row.state if prepared else gettext("inconsistent"))
    if not unfinished:
        yield _summary(rows)


def _read_rows(given: list[dict[str, object]], states: Glossary) -> dict[str, Row]:
    """The rows that name a state, by that state."""
    rows = {}
    for row in given:
        state = states(row.get("state", ""))
        if state:
            fate = str(row.get("fate", "")).strip().removeprefix("merge into ")
            fate = _FATES(fate) or states(fate) or fate
            rows[state] = Row(state, yes_or_no(row.get("observable")), yes_or_no(row.get("controllable")), fate)
    return rows


def _inconsistency(row: Row, rows: Mapping[str, Row]) -> str:
    """How a row contradicts the learner's own answers. Empty if it does not."""
    if row.fate == KEEP and not row.observable:
        return gettext("{state}: you say that a test cannot observe it, so merge or drop it.", state=row.state)
    if row.fate == KEEP and not row.controllable:
        return gettext("{state}: you say that a test cannot cause it, so merge or drop it.", state=row.state)
    is_merged = row.fate not in (KEEP, DROP)
    if is_merged and (row.fate not in rows or rows[row.fate].fate != KEEP):
        return gettext(
            "{state}: it is merged into `{other}`, which is not a state that you keep.", state=row.state, other=row.fate
        )
    return ""


def _departure_from_key(row: Row, key: Mapping[str, Any]) -> str:
    """A hint at the first thing in which a row differs from the solution. Empty if it is right."""
    state = row.state
    right = key[state]
    if row.observable != right["observable"]:
        return gettext("{state}: look again at whether a response, the screen or a stored value shows it.", state=state)
    if row.controllable != right["controllable"]:
        return gettext("{state}: look again at whether a test can cause it whenever it wants to.", state=state)
    if row.fate in right["fates"]:
        return ""
    if KEEP in right["fates"] or row.fate == KEEP:
        return gettext(
            "{state}: ask what the user can do there, and whether another state lets them do just the same.",
            state=state,
        )
    return gettext("{state}: merge it into the state that the user sees meanwhile, or drop it.", state=state)


def _summary(rows: Mapping[str, Row]) -> Remark:
    """How far the learner has abstracted. Keeping fewer than two states costs half the points."""
    kept = sum(row.fate == KEEP for row in rows.values())
    text = gettext("{listed} states became {kept}.", listed=len(rows), kept=kept)
    if kept < 2:
        advice = gettext("That is too few to test anything. Keep each state that changes what the user can do.")
        return Remark(f"{text} {advice}", 0.5, gettext("one state is left"))
    if kept == len(rows):
        text += " " + gettext("Did you list the steps inside the system too?")
    return Remark(text)


KIND = Kind(check, needs_solution=False, form=form)
