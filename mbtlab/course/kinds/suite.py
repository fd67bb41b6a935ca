"""Tests of the part's `model` that meet the criterion `cover` in `at_most` steps."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.suites import coverage, suite

_MAX_CHARACTERS = 200_000


def stored(value: Any) -> Any:
    """A suite or a list of tests, as text."""
    if isinstance(value, Suite):
        lines = [spell_steps(test.steps) for test in value]
    elif isinstance(value, list):
        lines = [", ".join(map(str, test)) if isinstance(test, list) else test for test in value]
    else:
        return value
    return "".join(f"{line}\n" for line in lines)


def written(answer: Any) -> str:
    """An answer as text that cannot be taken for the name of a file."""
    text = stored(answer)
    if not isinstance(text, str) or len(text) > _MAX_CHARACTERS:
        raise MbtError(gettext("Write one test a line, with commas between the events."))
    return text + "\n"


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    machine = machine_of(part, "model")
    criterion = part.needs("cover")
    tests = suite(machine, written(answer))
    measured = coverage(machine, tests, criterion)
    missed = measured.missed
    if missed:
        text = gettext("{summary} One that is missed: {item}.", summary=measured.summary, item=missed[0])
        yield Remark(text, 0.5 + 0.5 * len(missed) / measured.items, f"misses {missed[0]}", measured)
    yield from _masking(tests)
    most = part.spec.get("at_most")
    if most is not None and tests.steps > most:
        text = gettext("The tests take {steps} steps, and {most} are allowed.", steps=tests.steps, most=most)
        yield Remark(text, 0.5, "too many steps")  # not a message


def _masking(tests: Suite) -> Iterator[Remark]:
    """A remark on the first test that does not end at an invalid attempt."""
    for number, test in enumerate(tests, 1):
        invalid = [moment.step for moment in test.moments[:-1] if moment.move.fault]
        if invalid:
            text = gettext(
                "Test {number} goes on after the invalid attempt `{step}`, which could mask a later fault. "
                "End the test there.",
                number=number,
                step=invalid[0],
            )
            yield Remark(text, 0.25, "goes on after an invalid attempt", test)  # not a message
            return


KIND = Kind(check, needs_solution=False, stored=stored)
