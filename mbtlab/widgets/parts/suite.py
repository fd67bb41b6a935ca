"""A suite part is answered in the test builder."""

from collections.abc import Callable
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.kinds.suite import stored, written
from mbtlab.suites import suite
from mbtlab.widgets.suite_builder import Built, SuiteBuilder


def widget(part: Part, answer: Any, save: Callable[[Any], None]) -> SuiteBuilder:
    """The last test goes on where it stopped, unless a blank line after it says that it is finished.

    Comments, and typed tests that the model cannot follow, are left out of the picture, but stay in the answer.
    """
    machine, lines = machine_of(part, "model"), str(stored(answer) or "").splitlines()
    tests: list[Trace] = []
    unread: list[str] = []
    last: tuple[Trace, ...] = ()
    for line in lines:
        try:
            last = suite(machine, written(line)).tests
        except MbtError:
            last = ()
        tests += last
        if line.strip() and not last:
            unread.append(line)

    def changed(built: Built) -> None:
        texts = [*unread, *(spell_steps(test.steps) for test in built.finished)]
        if built.going_on:
            texts.append(spell_steps(built.going_on.steps))
        elif texts:
            texts.append("")
        save("".join(f"{text}\n" for text in texts))

    builder = SuiteBuilder(machine, [part.needs("cover")], tests, changed=changed)
    if last:
        builder.restore(Built(tuple(tests[:-1]), tests[-1]))
        builder.redraw()
    return builder
