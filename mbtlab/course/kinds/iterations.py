"""The iterations Y1, Y2, … of the fixed point of `formula`, on the machine `structure`, with the atoms of `define`.

Each is a list of states, or text such as `A, B` or `{}`. The last may be repeated, or not.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark
from mbtlab.machines.formats.typed import machine
from mbtlab.temporal.fixpoints import FixedPoint, fixed_point
from mbtlab.temporal.views.fixed_point import marked


def form(part: Part, answer: Any) -> dict[str, Any]:
    typed = [", ".join(map(str, row)) or "{}" if isinstance(row, list) else str(row or "") for row in _rows(answer)]
    return {"point": _point(part), "picture": marked(_point(part), {}), "typed": typed}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    point = _point(part)
    if not isinstance(answer, list):
        raise MbtError('Give a list with the states of each iteration, such as ["B", "A, B"].')
    given = [_states(point, row) for row in _rows(answer)]
    right = point.iterations[1:-1] or point.iterations[1:]
    for number, guess in enumerate(given, 1):
        if mistakes := point.mistakes(number, guess):
            yield Remark(mistakes[0], max(len(right) - number + 1, 1) / len(right), f"Y{number}")
            if number <= len(right) and guess == point.iterations[number] ^ point.iterations[number - 1]:
                yield Remark("You wrote the states that change. Write the whole new set.")
            return
    if len(given) < len(right):
        text = f"Y{len(given)} is right, but it is not the fixed point yet. Go on until nothing changes."
        yield Remark(text, 1 - len(given) / len(right), "stops early")


def _point(part: Part) -> FixedPoint:
    if "point" not in part.cache:
        try:
            model = machine(part.needs("structure"))
            part.cache["point"] = fixed_point(model, part.needs("formula"), define=part.spec.get("define"))
        except MbtError as error:
            raise ExerciseError(f"The part `{part.name}` of this exercise is at fault. {error.message}") from None
    point: FixedPoint = part.cache["point"]
    return point


def _rows(answer: Any) -> list[Any]:
    rows = list(answer) if isinstance(answer, list) else []
    while rows and (rows[-1] in (None, {}) or not str(rows[-1]).strip()):
        rows.pop()
    return rows


def _states(point: FixedPoint, row: Any) -> frozenset[str]:
    words = (
        re.findall(r"[^\s,，、;{}｛｝\[\]∅]+", re.sub(r"^\s*[Yy]\d+\s*[=:]", "", row))
        if isinstance(row, str)
        else row or ()
    )
    if not isinstance(words, list | tuple):
        words = [words]
    meaning = Glossary(point.states)
    named = [word for word in words if meaning(word) or str(word).lower() not in ("none", "empty", "-")]
    if unknown := [word for word in named if not meaning(word)]:
        raise MbtError(f"There is no state `{unknown[0]}`. The states are {', '.join(point.states)}.")
    return frozenset(filter(None, map(meaning, named)))


KIND = Kind(check, needs_solution=True, form=form)
