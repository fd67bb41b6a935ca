"""A model's tests as the cases of one pytest function."""

from __future__ import annotations

import inspect
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.writing import StrPath
from mbtlab.core.loading import load
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.suites import player
from mbtlab.suites.criteria import Criteria
from mbtlab.suites.exporting import title_of
from mbtlab.suites.harness import Harness, MappingFile, expectations, is_typed
from mbtlab.suites.preparing import suite_to_run
from mbtlab.suites.running import Run, require_suite, run_on
from mbtlab.suites.settings import Settings

Function = TypeVar("Function", bound=Callable[..., Any])


class NeverSeenWarning(UserWarning):
    """A case has passed, but the system did not take all the transitions that it was meant for."""


class Case:
    """One test of a model."""

    def __init__(self, suite: Suite, number: int, mapping: MappingFile, settings: Settings) -> None:
        self.number = number
        self.trace: Trace = suite[number - 1]
        """What the model does."""
        self._suite = suite
        self._mapping = mapping
        self._settings = settings

    @property
    def requirements(self) -> tuple[str, ...]:
        """The ids of those that it exercises."""
        return self.trace.requirements

    @property
    def id(self) -> str:
        """Such as `07-pay_refused_in_Paid`, which `pytest -k` and any shell take as it is."""
        words = re.sub(r"\W+", "_", title_of(expectations(self.trace)[1:])).strip("_")
        return f"{self.number:02}-{words}"

    def run(self, adapter: Any = None) -> Run:
        """Run the test on an adapter, or on whatever makes new ones. Only then can a failure be shrunk."""
        __tracebackhide__ = True
        settings = self._settings
        is_maker = adapter is None or isinstance(adapter, str | type | partial) or inspect.isroutine(adapter)
        if not is_maker:
            if settings.instances > 1:
                raise MbtError(gettext("With `instances`, give what makes an adapter: `case.run(lambda: Adapter(…))`."))
            settings = settings._replace(shrink=False, restarts=False)
        harness = Harness.of(self._suite, adapter if is_maker else lambda **start: adapter, self._mapping)
        own = Suite(model=self._suite.model, tests=(self.trace,))
        result = run_on(harness, own, settings, company=self._suite.tests)

        if result.failures:
            told = gettext("After {after}:\n  expected: {expected}\n  actual:   {actual}", **result.rows()[0])
            raise AssertionError("\n".join([told, *result.advice]))
        # Code that shows only its outputs has nothing to show in a test without any.
        has_outputs = any(moment.move.outputs for test in self._suite for moment in test.moments)
        if self.trace.steps and not result.shows_anything and not has_outputs:
            raise MbtError(harness.wiring.nothing_shown)
        planned = {name for moment in self.trace.moments for name in moment.move.fired}
        result = replace(result, never_seen=tuple(name for name in result.never_seen if name in planned))
        if result.never_seen:
            message = gettext("The system was never seen to take {names}.", names=", ".join(result.never_seen))
            warnings.warn(message, NeverSeenWarning, stacklevel=2)
        return result

    def __repr__(self) -> str:
        return f"<case {self.number}: {spell_steps(self.trace.script)}>"


def tests(
    source: StrPath | Model | Suite,
    cover: Criteria,
    stored: StrPath | None,
    mapping: MappingFile,
    settings: Settings,
    options: dict[str, Any],
) -> Callable[[Function], Function]:
    """The decorator that gives a test function its parameter `case`."""
    import pytest

    if not isinstance(source, str | os.PathLike | Model | Suite):
        raise MbtError(gettext('Say which model the tests are of, as in `@mbt.tests("order.fsm")`.'))
    if (stored or isinstance(source, Suite)) and (cover or options):
        name = "cover" if cover else next(iter(options))
        raise MbtError(gettext("A suite is run as it is. To use `{option}`, give the model.", option=name))

    def decorate(function: Function) -> Function:
        folder = Path(inspect.getfile(inspect.unwrap(function))).resolve().parent
        given = load(_found(source, folder)) if isinstance(source, str | os.PathLike) else source
        if isinstance(given, Model) and stored:
            suite = player.suite(given, _found(stored, folder), budget=settings.budget)
        elif isinstance(given, Model):
            with in_file(given.file):
                suite = suite_to_run(
                    given, cover, wait=settings.wait, seed=settings.seed, budget=settings.budget, **options
                )
        else:
            suite = require_suite(given, "tests")
        if not suite.tests:
            raise MbtError(gettext("This suite has no tests, so a run would prove nothing."))
        table = mapping
        if isinstance(mapping, os.PathLike) or (isinstance(mapping, str) and not is_typed(mapping)):
            table = _found(mapping, folder)
        cases = [Case(suite, number, table, settings) for number in range(1, len(suite) + 1)]
        marked = [_with_marks(case) for case in cases]
        return cast(Function, pytest.mark.parametrize("case", marked, ids=[case.id for case in cases])(function))

    # Declare the mark, so that --strict-markers accepts it. Only a plugin has a public way to.
    if config := getattr(pytest.mark, "_config", None):
        config.addinivalue_line("markers", "requirement(id): a requirement that the test exercises")  # not a message
    return decorate


def _with_marks(case: Case) -> object:
    import pytest

    marks = [pytest.mark.requirement(id=id) for id in case.requirements]
    return pytest.param(case, marks=marks) if marks else case


def _found(path: StrPath, folder: Path) -> Path:
    """A file beside the test's own or in a folder above it, so that it does not matter where pytest is started."""
    places = [place / path for place in (folder, *folder.parents, Path.cwd())]
    return next((place for place in places if place.is_file()), places[0])
