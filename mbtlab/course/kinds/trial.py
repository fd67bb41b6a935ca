"""Tests that say what they expect, run on a real `system` of `course.systems`, in `at_most` steps.

They are scored on the solution's `faults`, each with a hint, and must pass on the system without one.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError, counted, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import plain_values
from mbtlab.core.testing.expectation import Expect, Mismatch
from mbtlab.core.testing.suite import Script, Suite
from mbtlab.core.trace import spell_steps
from mbtlab.course import systems
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.suite import written
from mbtlab.course.verdict import Remark
from mbtlab.suites import stored as formats
from mbtlab.suites.driver.driving import Driver
from mbtlab.suites.driver.matching import identifier

_HINTS = 3
_TYPES = {bool: "true or false", int: "a whole number"}


def stored(value: Any) -> Any:
    """A suite, or a list of suites and written tests."""
    if not isinstance(value, Suite | list | tuple):
        return value
    tests = (test for one in value for test in (one if isinstance(one, Suite) else [one]))
    lines = dict.fromkeys(test if isinstance(test, str) else formats.written(test) for test in tests)
    return "".join(f"{line}\n" for line in lines)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    system = import_module(f"{systems.__name__}.{part.needs('system')}").System
    scripts = formats.read(Source(written(answer)))
    if (steps := sum(len(script.steps) for script in scripts)) > part.needs("at_most"):
        yield Remark(f"The tests take {steps:,} steps, and {part.spec['at_most']} are allowed.", 1, "too many steps")
        return
    for script in scripts:
        _require_meaning(system, script)
    if silent := [n for n, script in enumerate(scripts, 1) if script.steps and not any(script.recorded)]:
        yield Remark(f"Test {silent[0]} expects nothing. Say what a step leads to, as in `event -> State`.")

    def attempt(script: Script, fault: str = "") -> Mismatch | None:
        return Driver(partial(system, fault), {}, Path(), None).attempt(_expectations(script))

    alarms = [(script, found) for script in scripts if (found := attempt(script))]
    if alarms:
        script, found = min(alarms, key=lambda alarm: alarm[1].step)
        yield Remark(
            f"False alarms: {len(alarms)} of {len(scripts)} tests fail on the right implementation, and so count for "
            f"nothing. After `{spell_steps(script.steps[: found.step])}` one expects {found.expected}, "
            f"but gets {found.actual}. Ask the author, and correct the model.",
            0.5,
            "false alarm",
        )
    sound = [script for script in scripts if all(script is not other for other, _ in alarms)]
    faults = part.spec.get("faults") or {}
    missed = [fault for fault in faults if not any(attempt(script, fault) for script in sound)]
    if faults:
        yield Remark(
            f"Your tests catch {len(faults) - len(missed)} of {len(faults)} hidden faults in {counted(steps, 'steps')}."
        )
    for fault in missed[:_HINTS]:
        yield Remark(f"A fault gets through. {faults[fault]}", 1 / len(faults), f"misses {fault}")
    if rest := len(missed[_HINTS:]):
        yield Remark(
            f"Catch those to get hints on the other {rest}.",
            rest / len(faults),
            "misses many faults",
        )


def _require_meaning(system: Any, script: Script) -> None:
    """Refuse a test that the rig cannot run, or would run as something else than was meant."""
    for step in (step for step in script.steps if step.event):
        if identifier(step.event) not in system.EVENTS:
            raise MbtError(f"The system has no event `{step.event}`.{did_you_mean(step.event, system.EVENTS)}")
        taken = signature(getattr(system(), identifier(step.event))).parameters
        for name, value in step.inputs.items():
            if name not in taken:
                advice = " If it is a table's result, join your table and your machine as layers."
                raise MbtError(f"`{step.event}` has no input `{name}`.{did_you_mean(name, taken)}{advice}")
            if (wanted := taken[name].annotation) in _TYPES and type(value) is not wanted:
                raise MbtError(f"In `{step}`, `{name}` takes {_TYPES[wanted]}.")
    if any(said.get("rejected") and not said.get("active") for said in script.recorded):
        raise MbtError("The rig sees a refusal by the state that it leaves. Name that, as in `-> refused in State`.")


def _expectations(script: Script) -> list[Expect]:
    return [Expect()] + [
        Expect(
            step.event,
            plain_values(step.inputs),
            state=said.get("active", ()),
            values=plain_values(said.get("values", {})),
            refused=said.get("rejected", False),
        )
        for step, said in zip([step for step in script.steps if step.event], script.recorded, strict=True)
    ]


KIND = Kind(check, needs_solution=False, stored=stored)
