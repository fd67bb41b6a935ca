"""The iterations Y1, Y2, … of the fixed point of `formula`, on the machine `structure`, with the atoms of `define`.

Each is a list of states, or text such as `A, B` or `{}`. The last may be repeated, or not.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark
from mbtlab.machines.formats.typed import machine
from mbtlab.temporal.fixpoints import FixedPoint, fixed_point
from mbtlab.temporal.views.fixed_point import marked

_LABEL = re.compile(r"^\s*[Yy]\d+\s*[=:]")  # `Y2 =` or `Y2:`
_WORD = re.compile(r"[^\s,，、;{}｛｝\[\]∅]+")  # what stands between separators and the signs for a set
_NO_STATE = ("none", "empty", "-")


def form(part: Part, answer: Any) -> dict[str, Any]:
    point = _fixed_point(part)
    return {"point": point, "picture": marked(point, {}), "typed": [_as_typed(row) for row in _rows(answer)]}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    point = _fixed_point(part)
    if not isinstance(answer, list):
        raise MbtError(gettext('Give a list with the states of each iteration, such as ["B", "A, B"].'))
    given = [_states_in(point, row) for row in _rows(answer)]
    # Y0 is given, and the last iteration only repeats the one before it.
    needed = len(point.iterations[1:-1] or point.iterations[1:])
    for number, guess in enumerate(given, 1):
        mistakes = point.mistakes(number, guess)
        if mistakes:
            # The iterations after a wrong one are lost with it.
            yield Remark(mistakes[0], max(needed - number + 1, 1) / needed, f"Y{number}")
            if number <= needed and guess == point.iterations[number] ^ point.iterations[number - 1]:
                yield Remark(gettext("You wrote the states that change. Write the whole new set."))
            return
    if len(given) < needed:
        text = gettext(
            "Y{number} is right, but it is not the fixed point yet. Go on until nothing changes.", number=len(given)
        )
        yield Remark(text, 1 - len(given) / needed, gettext("stops early"))


def _fixed_point(part: Part) -> FixedPoint:
    def work_out() -> FixedPoint:
        return fixed_point(machine(part.needs("structure")), part.needs("formula"), define=part.spec.get("define"))

    try:
        return part.once("point", work_out)
    except MbtError as error:
        raise part.at_fault(error) from None


def _rows(answer: Any) -> list[Any]:
    """The iterations of an answer, without the fields at its end that were left blank."""
    rows = list(answer) if isinstance(answer, list) else []
    while rows and (rows[-1] in (None, {}) or not str(rows[-1]).strip()):
        rows.pop()
    return rows


def _as_typed(row: Any) -> str:
    """An iteration as its field in the form shows it."""
    if isinstance(row, list):
        return ", ".join(map(str, row)) or "{}"
    return str(row or "")


def _states_in(point: FixedPoint, row: Any) -> frozenset[str]:
    """The states that one iteration of an answer names."""
    if isinstance(row, str):
        words = _WORD.findall(_LABEL.sub("", row))
    elif isinstance(row, list | tuple):
        words = list(row)
    else:
        words = [row] if row else []
    meaning = Glossary(point.states)
    states = set()
    for word in words:
        state = meaning(word)
        if state:
            states.add(state)
        elif str(word).lower() not in _NO_STATE:
            raise MbtError(
                gettext(
                    "There is no state `{name}`. The states are {states}.", name=word, states=", ".join(point.states)
                )
            )
    return frozenset(states)


KIND = Kind(check, needs_solution=True, form=form)
