"""A suite part is answered in the test builder.

The answer is text, with one test a line. The last test goes on where it stopped, unless a blank line after it says that
it is finished. Comments, and typed tests that the model cannot follow, are left out of the builder,
but stay in the answer.
"""

from collections.abc import Callable
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.kinds.suite import model_of, stored, written
from mbtlab.suites import suite
from mbtlab.widgets.suite_builder import Built, SuiteBuilder


class _PathBuilder(SuiteBuilder):
    """For a part that asks for one path: there is no coverage to show, and no second test."""

    template = "parts/path.html"


def builder_for(part: Part, answer: Any, save: Callable[[Any], None]) -> SuiteBuilder:
    """A builder that holds the answer's tests, and saves the answer anew at each change."""
    machine = model_of(part)
    tests: list[Trace] = []
    other_lines: list[str] = []
    ends_in_test = False
    for line in str(stored(answer) or "").splitlines():
        on_line = _tests_on(line, machine)
        tests += on_line
        ends_in_test = bool(on_line)
        if line.strip() and not on_line:
            other_lines.append(line)

    def save_as_text(built: Built) -> None:
        save(_answer_text(other_lines, built))

    if "cover" in part.spec:
        builder = SuiteBuilder(machine, [part.spec["cover"]], tests, changed=save_as_text)
    else:
        builder = _PathBuilder(machine, (), tests, changed=save_as_text)
    if ends_in_test:
        builder.restore(Built(finished=tuple(tests[:-1]), in_progress=tests[-1]))
        builder.redraw()
    return builder


def _tests_on(line: str, machine: Model) -> tuple[Trace, ...]:
    """None on a blank line, a comment, or a line that the machine cannot follow."""
    try:
        return suite(machine, written(line)).tests
    except MbtError:
        return ()


def _answer_text(other_lines: list[str], built: Built) -> str:
    lines = other_lines + [spell_steps(test.steps) for test in built.finished]
    if built.in_progress:
        lines.append(spell_steps(built.in_progress.steps))
    elif lines:
        lines.append("")  # the last test is finished
    return "".join(f"{line}\n" for line in lines)
