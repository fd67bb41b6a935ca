"""Tests of the part's `model` that meet the criterion `cover` in `at_most` steps."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.suites import coverage, suite

_MAX_CHARACTERS = 200_000


def stored(value: Any) -> Any:
    if isinstance(value, Suite):
        return "".join(f"{spell_steps(test.steps)}\n" for test in value)
    if isinstance(value, list):
        return "".join(f"{', '.join(map(str, test)) if isinstance(test, list) else test}\n" for test in value)
    return value


def written(answer: Any) -> str:
    """An answer as text that cannot be taken for the name of a file."""
    text = stored(answer)
    if not isinstance(text, str) or len(text) > _MAX_CHARACTERS:
        raise MbtError("Write one test a line, with commas between the events.")
    return text + "\n"


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    machine, criterion, most = machine_of(part, "model"), part.needs("cover"), part.spec.get("at_most")
    tests = suite(machine, written(answer))
    measured = coverage(machine, tests, criterion)
    if missed := measured.missed:
        lost = 0.5 + 0.5 * len(missed) / measured.items
        yield Remark(f"{measured.summary} One that is missed: {missed[0]}.", lost, f"misses {missed[0]}", measured)
    for number, test in enumerate(tests, 1):
        if early := [moment.step for moment in test.moments[:-1] if moment.move.fault]:
            text = f"Test {number} goes on after the invalid attempt `{early[0]}`, which could mask a later fault."
            yield Remark(f"{text} End the test there.", 0.25, "goes on after an invalid attempt", test)
            break
    if most is not None and tests.steps > most:
        yield Remark(f"The tests take {tests.steps} steps, and {most} are allowed.", 0.5, "too many steps")


KIND = Kind(check, needs_solution=False, stored=stored)
