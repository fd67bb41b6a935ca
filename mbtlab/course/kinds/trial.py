"""Tests that say what they expect, run on a real `system` of `course.systems`, in `at_most` steps.

They are scored on the solution's `faults`, each with a hint, and must pass on the system without one.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import plain_values
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.testing.expectation import Expect, Mismatch
from mbtlab.core.testing.suite import Script, Suite
from mbtlab.core.trace import Step, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.suite import written
from mbtlab.course.systems import System, system_named
from mbtlab.course.verdict import Remark
from mbtlab.suites import stored as formats
from mbtlab.suites.driver.driving import Driver
from mbtlab.suites.driver.matching import identifier

_HINTS = 3
_WRONG_TYPE = {
    bool: N_("In `{step}`, `{name}` takes true or false."),
    int: N_("In `{step}`, `{name}` takes a whole number."),
}


def stored(value: Any) -> Any:
    """A suite, or a list of suites and written tests, as text with each test once."""
    if not isinstance(value, Suite | list | tuple):
        return value
    tests: list[Any] = []
    for item in value:
        if isinstance(item, Suite):
            tests += item
        else:
            tests.append(item)
    lines = dict.fromkeys(test if isinstance(test, str) else formats.written(test) for test in tests)
    return "".join(f"{line}\n" for line in lines)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    system = system_named(str(part.needs("system")))
    scripts = formats.read(Source(written(answer)))
    steps = sum(len(script.steps) for script in scripts)
    most = part.needs("at_most")
    if steps > most:
        text = gettext("The tests take {steps} steps, and {most} are allowed.", steps=f"{steps:,}", most=most)
        yield Remark(text, 1, gettext("too many steps"))
        return
    for script in scripts:
        _require_runnable(system, script)
    silent = [number for number, script in enumerate(scripts, 1) if script.steps and not any(script.recorded)]
    if silent:
        yield Remark(
            gettext(
                "Test {number} expects nothing. Say what a step leads to, as in `event -> State`.", number=silent[0]
            )
        )

    # A test that fails on the right implementation would fail on every faulty one too, so it is set aside.
    sound = []
    alarms = []
    for script in scripts:
        mismatch = _run(system, script)
        if mismatch:
            alarms.append(_FalseAlarm(script, mismatch))
        else:
            sound.append(script)
    if alarms:
        yield _false_alarms(alarms, len(scripts))
    if part.spec.get("faults"):
        yield from _hidden_faults(system, sound, part.spec["faults"], steps)


def _run(system: type[System], script: Script, fault: str = "") -> Mismatch | None:
    """Run a test on the system, with this fault in it. None if the test passes."""
    return Driver(partial(system, fault), {}, Path(), None).attempt(_expectations(script))


class _FalseAlarm(NamedTuple):
    script: Script
    mismatch: Mismatch


def _false_alarms(alarms: list[_FalseAlarm], tests: int) -> Remark:
    """Shows the one that fails soonest."""
    script, mismatch = min(alarms, key=lambda alarm: alarm.mismatch.step)
    text = gettext(
        "False alarms: {alarms} of {tests} tests fail on the right implementation, and so count for nothing. "
        "After `{steps}` one expects {expected}, but gets {actual}. Ask the author, and correct the model.",
        alarms=len(alarms),
        tests=tests,
        steps=spell_steps(script.steps[: mismatch.step]),
        expected=mismatch.expected,
        actual=mismatch.actual,
    )
    return Remark(text, 0.5, gettext("false alarm"))


def _hidden_faults(
    system: type[System], scripts: list[Script], hints: Mapping[str, str], steps: int
) -> Iterator[Remark]:
    """Each fault that no test catches costs an equal share. Only the first few give their hint away."""
    missed = [fault for fault in hints if not any(_run(system, script, fault) for script in scripts)]
    text = ngettext(
        "Your tests catch {caught} of {faults} hidden faults in {count} step.",
        "Your tests catch {caught} of {faults} hidden faults in {count} steps.",
        steps,
        caught=len(hints) - len(missed),
        faults=len(hints),
    )
    yield Remark(text)
    for fault in missed[:_HINTS]:
        yield Remark(
            gettext("A fault gets through. {hint}", hint=hints[fault]),
            1 / len(hints),
            gettext("misses {item}", item=fault),
        )
    others = len(missed[_HINTS:])
    if others:
        text = gettext("Catch those to get hints on the other {count}.", count=others)
        yield Remark(text, others / len(hints), gettext("misses many faults"))


def _require_runnable(system: type[System], script: Script) -> None:
    """Refuse a test that the rig cannot run, or would run as something else than was meant."""
    for step in script.steps:
        if step.event:
            _require_known_step(system, step)
    if any(expected.get("rejected") and not expected.get("active") for expected in script.recorded):
        raise MbtError(
            gettext("The rig sees a refusal by the state that it leaves. Name that, as in `-> refused in State`.")
        )


def _require_known_step(system: type[System], step: Step) -> None:
    """The rig calls the method that is named after the event, so the step's inputs must be that method's."""
    method = identifier(step.event)
    if method not in system.EVENTS:
        text = gettext("The system has no event `{event}`.", event=step.event)
        raise MbtError(text + did_you_mean(step.event, system.EVENTS))
    parameters = signature(getattr(system(), method)).parameters
    for name, value in step.inputs.items():
        if name not in parameters:
            text = gettext("`{event}` has no input `{name}`.", event=step.event, name=name)
            advice = gettext("If it is a table's result, join your table and your machine as layers.")
            raise MbtError(f"{text}{did_you_mean(name, parameters)} {advice}")
        wanted = parameters[name].annotation
        if wanted in _WRONG_TYPE and type(value) is not wanted:
            raise MbtError(gettext(_WRONG_TYPE[wanted], step=step, name=name))


def _expectations(script: Script) -> list[Expect]:
    """A written test as the driver takes it."""
    expectations = [Expect()]  # nothing is expected of the start
    steps = [step for step in script.steps if step.event]
    for step, expected in zip(steps, script.recorded, strict=True):
        expectation = Expect(
            step.event,
            plain_values(step.inputs),
            state=expected.get("active", ()),
            values=plain_values(expected.get("values", {})),
            refused=expected.get("rejected", False),
        )
        expectations.append(expectation)
    return expectations


KIND = Kind(check, needs_solution=False, stored=stored)
