"""Building tests by clicking through a model, while the coverage fills in."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.loading import to_text
from mbtlab.core.logic.domain import spell, spell_values
from mbtlab.core.model import Model, require_model
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.stepping import Move
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Step, Trace, spell_steps
from mbtlab.showing import draw
from mbtlab.suites import generate, suite
from mbtlab.suites.criteria import names_of, resolve
from mbtlab.suites.measuring import Gauge
from mbtlab.suites.player import Tests
from mbtlab.suites.views import coverage
from mbtlab.widgets.editor import LIVE
from mbtlab.widgets.simulator import Simulator
from mbtlab.widgets.workspace import Workspace

_OF_MACHINES = ("states", "transitions", "all-transitions", "1-switch", "round-trips")
_USUAL = (*_OF_MACHINES, "rules", "tasks", "flows", "paths", "boundaries")
_FEW_EDGES = 100


def build_tests(model: Model, *criteria: str, tests: Tests = ()) -> "SuiteBuilder":
    """Build tests by clicking, with a bar for each criterion. `.suite` is what has been built."""
    builder = SuiteBuilder(model, criteria, tests)
    builder.keep_with_cell(_text_of(model) + builder.as_text())
    return builder


def _text_of(model: Model) -> str:
    try:
        return to_text(model)
    except MbtError:  # not all that other tools' files hold can be written
        return repr(model)


class Built(NamedTuple):
    finished: tuple[Trace, ...]
    going_on: Trace | None = None


class SuiteBuilder(Simulator, Workspace[Built]):
    template = "suite_builder.html"

    def __init__(
        self,
        model: Model,
        criteria: Iterable[str] = (),
        tests: Tests = (),
        *,
        changed: Callable[[Built], None] | None = None,
    ) -> None:
        """With `changed` it answers an exercise, and so does not give the shortest suite away."""
        self.model, self.changed = require_model(model, "build_tests"), changed
        if model.kind == "net":
            raise MbtError("Play a net with `mbt.simulate`, and measure its `.trace` with `mbt.coverage`.")
        self.gauges = {name: Gauge(model, name, LIVE) for name in (resolve(model, name) for name in criteria)}
        for name in () if self.gauges else (name for name in _USUAL if name in names_of(model)):
            with suppress(MbtError):  # too many items, or no layer for it
                if (gauge := Gauge(model, name, LIVE)).reach.criterion.items:
                    self.gauges[name] = gauge
        self.finished: list[Trace] = list(suite(model, tests))
        self.criterion = "transitions" if "transitions" in self.gauges else next(iter(self.gauges))
        self.comparing = False
        self._shortest = cache(lambda name: generate(model, name))
        if not changed and len(self.gauges[self.criterion].reach.possible.edges) <= _FEW_EDGES:
            with suppress(MbtError):  # loading the solver takes longer than a click may
                self._shortest(self.criterion)
        super().__init__(model)

    @property
    def suite(self) -> Suite:
        """The finished tests, and the one in progress."""
        return Suite(model=self.model, tests=(*self.finished, *[self.trace] * bool(self.trace.steps)))

    def context(self) -> dict[str, Any]:
        context, built = super().context(), self.suite
        measured = {name: gauge.covered_by([*self.finished, self.trace]) for name, gauge in self.gauges.items()}
        chosen = measured[self.criterion]
        marks = {name: mark for name, mark in coverage.marks(chosen).items() if not mark.text.startswith("0/")}
        return context | {
            "picture": draw(self.model, marks | dict.fromkeys(self.trace.active, Mark("active"))),
            "measured": measured,
            "chosen": chosen,
            "built": built,
            "spell": spell_steps,
            "shortest": self._shortest(self.criterion) if self.comparing else None,
        }

    @property
    def work(self) -> Built:
        trace = self.trace
        return Built(tuple(self.finished), trace if trace.steps else None)

    def restore(self, work: Built) -> None:
        self.finished = list(work.finished)
        self._walk(work.going_on.script if work.going_on else ())

    def as_text(self) -> str:
        return json.dumps(self.suite.to_json() | {"finished": len(self.finished)}, ensure_ascii=False)

    def from_text(self, text: str) -> Built:
        tests, finished = suite(self.model, text).tests, json.loads(text)["finished"]
        return Built(tests[:finished], *tests[finished:])

    def store(self) -> None:
        if self.changed:
            self.changed(self.work)
        super().store()

    def on_click(self, sort: str, name: str) -> None:
        """Take a transition, or go to a state, with the inputs as typed if they allow it."""
        simulation = self.simulation
        moves = [move for move, _ in simulation.stepper.moves(simulation.configuration)]
        fitting = [move for move in moves if name in move.fired] or [
            m for m in moves if name in m.entered and not m.fault
        ]
        if not fitting:
            now = ", ".join([*self.trace.active, *filter(None, [spell_values(self.trace.moments[-1].view.values)])])
            raise MbtError(f"{name} cannot be the next step. The test has come to {now}, and goes on from there.")
        step = next(filter(None, map(self._as_typed, fitting)), None) or simulation.step_for(fitting[0])
        self.typed |= {name: spell(value) for name, value in step.inputs.items()}
        simulation.fire(step)

    def _as_typed(self, move: Move) -> Step | None:
        """The step that makes this move with the inputs in the form, if they do."""
        step = self.simulation.step_for(move)
        with suppress(MbtError):
            step = step._replace(inputs={name: self._value(name) for name in step.inputs})
            outcomes = self.simulation.stepper.fire(self.simulation.configuration, step.event, step.inputs)
            if any(made.fired == move.fired for made, _ in outcomes):
                return step
        return None

    def on_new(self) -> None:
        self.finished = list(self.suite)
        self.simulation.restart()

    def on_remove(self, index: int) -> None:
        self.finished = [test for number, test in enumerate(self.finished) if number != index]

    def on_criterion(self, name: str) -> None:
        self.criterion = name

    def on_compare(self) -> None:
        self._shortest(self.criterion)
        self.comparing = not self.comparing
