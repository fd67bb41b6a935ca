"""Tests of the part's `model` that meet the criterion `cover` in `at_most` steps.

Without `cover` it asks for one path, which goes `through` these transitions, events or states, and `ends_in` these.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.loading import read
from mbtlab.core.messages import and_list, gettext
from mbtlab.core.model import Model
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
    tests = suite(model_of(part), written(answer))
    if "through" in part.spec or "ends_in" in part.spec:
        yield from _off_the_path(part, tests)
    else:
        yield from _uncovered(part, tests)
        yield from _masking(tests)
    most = part.spec.get("at_most")
    if most is not None and tests.steps > most:
        text = gettext("The tests take {steps} steps, and {most} are allowed.", steps=tests.steps, most=most)
        yield Remark(text, 0.5, gettext("too many steps"))


def model_of(part: Part) -> Model:
    """The part's model, in any notation that the test builder takes."""
    model = part.once("tested", lambda: read(part.needs("model")))
    return machine_of(part, "model") if model.kind == "machine" else model


def _uncovered(part: Part, tests: Suite) -> Iterator[Remark]:
    measured = coverage(tests.model, tests, part.needs("cover"))
    missed = measured.missed
    if missed:
        text = gettext("{summary} One that is missed: {item}.", summary=measured.summary, item=missed[0])
        yield Remark(text, 0.5 + 0.5 * len(missed) / measured.items, gettext("misses {item}", item=missed[0]), measured)


def _off_the_path(part: Part, tests: Suite) -> Iterator[Remark]:
    if len(tests) != 1:
        yield Remark(gettext("Give one path, as a single test. Remove any other."), 1, gettext("not one path"))
        return
    path = tests[0]
    passed: set[str] = set()
    for moment in path.moments:
        if moment.move.fault:
            text = gettext("`{step}` is refused where your path tries it. Go back, and leave it out.", step=moment.step)
            yield Remark(text, 1, gettext("a refused step"))
            return
        passed.update([moment.move.event, *moment.move.fired])
        if tests.model.kind == "machine":  # in a process, an active task is not done yet
            passed.update(moment.view.active)
    for name in part.spec.get("through") or ():
        if name not in passed:
            yield Remark(
                gettext("Your path does not go through `{name}`.", name=name), 1, gettext("misses {item}", item=name)
            )
    ends = part.spec.get("ends_in") or ()
    if not set(ends) <= set(path.active):
        text = gettext(
            "Your path ends in {actual}, and it should end in {wanted}.",
            actual=and_list(path.active),
            wanted=and_list(ends),
        )
        yield Remark(text, 1, gettext("ends elsewhere"))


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
            yield Remark(text, 0.25, gettext("goes on after an invalid attempt"), test)
            return


KIND = Kind(check, needs_solution=False, stored=stored)
