"""Building tests by clicking through a model, while the coverage fills in."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.loading import to_text
from mbtlab.core.logic.domain import spell, spell_values
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.stepping import Move
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Step, Trace, spell_steps
from mbtlab.showing import draw
from mbtlab.suites import generate, suite
from mbtlab.suites.criteria import names_of, resolve
from mbtlab.suites.gauge import Gauge
from mbtlab.suites.player import Tests
from mbtlab.suites.views import coverage as coverage_view
from mbtlab.widgets.editor import LIVE
from mbtlab.widgets.simulator import Simulator
from mbtlab.widgets.workspace import Workspace

_USUAL_CRITERIA = (
    *("states", "transitions", "all-transitions", "1-switch", "round-trips"),
    *("rules", "tasks", "flows", "paths", "boundaries"),
)
"""Where the user names none, each of these that suits the model gets a bar."""
_FEW_EDGES = 100
"""Up to this size of graph, the shortest suite is found as the builder opens."""


def build_tests(model: Model, *criteria: str, tests: Tests = ()) -> "SuiteBuilder":
    """Build tests by clicking, with a bar for each criterion. `.suite` is what has been built."""
    builder = SuiteBuilder(model, criteria, tests)
    builder.keep_with_cell(start=_text_of(model) + builder.as_text())
    return builder


def _text_of(model: Model) -> str:
    """A text that tells this model from others."""
    try:
        return to_text(model)
    except MbtError:  # not all that other tools' files hold can be written
        return repr(model)


class Built(NamedTuple):
    """The builder's work."""

    finished: tuple[Trace, ...]
    in_progress: Trace | None = None


class SuiteBuilder(Simulator, Workspace[Built]):
    """The simulator's run is the test in progress. The workspace adds undo, and keeps the tests."""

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
        self.model = require_model(model, "build_tests")
        if model.kind == "net":
            raise MbtError(gettext("Play a net with `mbt.simulate`, and measure its `.trace` with `mbt.coverage`."))
        self.changed = changed
        names = [resolve(model, name) for name in criteria]
        self.gauges = {name: Gauge(model, name, LIVE) for name in names} or _usual_gauges(model)
        self.finished: list[Trace] = list(suite(model, tests))
        self.criterion = "transitions" if "transitions" in self.gauges else next(iter(self.gauges))
        """The one whose coverage the picture shows."""
        self.comparing = False
        """Whether the shortest suite is shown."""
        self._shortest_suites: dict[str, Suite] = {}

        # Loading the solver takes longer than a click may, so a small model has that done now.
        if not changed and len(self.gauges[self.criterion].reach.possible.edges) <= _FEW_EDGES:
            with suppress(MbtError):
                self._shortest()
        super().__init__(model)

    @property
    def suite(self) -> Suite:
        """The finished tests, and the one in progress."""
        finished, in_progress = self.work
        tests = finished if in_progress is None else (*finished, in_progress)
        return Suite(model=self.model, tests=tests)

    def _shortest(self) -> Suite:
        if self.criterion not in self._shortest_suites:
            self._shortest_suites[self.criterion] = generate(self.model, self.criterion)
        return self._shortest_suites[self.criterion]

    def context(self) -> dict[str, Any]:
        trace = self.trace
        measured = {name: gauge.covered_by([*self.finished, trace]) for name, gauge in self.gauges.items()}
        coverage = measured[self.criterion]
        marks = _marks_where_begun(coverage) | dict.fromkeys(trace.active, Mark("active"))
        return super().context() | {
            "picture": draw(self.model, marks),
            "measured": measured,
            "coverage": coverage,
            "built": self.suite,
            "spell_steps": spell_steps,
            "shortest": self._shortest() if self.comparing else None,
        }

    # As a workspace

    @property
    def work(self) -> Built:
        trace = self.trace
        return Built(tuple(self.finished), trace if trace.steps else None)

    def restore(self, work: Built) -> None:
        self.finished = list(work.finished)
        self._walk(work.in_progress.script if work.in_progress else ())

    def as_text(self) -> str:
        """The suite as JSON, and how many of its tests are finished."""
        return json.dumps(self.suite.to_json() | {"finished": len(self.finished)}, ensure_ascii=False)

    def from_text(self, text: str) -> Built:
        tests = suite(self.model, text).tests
        finished = json.loads(text)["finished"]
        return Built(tests[:finished], tests[finished] if finished < len(tests) else None)

    def store(self) -> None:
        if self.changed:
            self.changed(self.work)
        super().store()

    # What the user does

    def on_click(self, sort: str, name: str) -> None:
        """Take a transition, or go to a state, with the inputs as typed if they allow it."""
        moves = self._moves_through(name)
        if not moves:
            message = gettext(
                "{element} cannot be the next step. The test has come to {position}, and goes on from there.",
                element=name,
                position=self._position(),
            )
            raise MbtError(message)
        step = self._step_as_typed(moves) or self.simulation.step_for(moves[0])
        self.typed |= {name: spell(value) for name, value in step.inputs.items()}
        self.simulation.fire(step)

    def _moves_through(self, element: str) -> list[Move]:
        """The next moves that fire this transition, or else those that enter this state."""
        moves = [move for move, _ in self.simulation.stepper.moves(self.simulation.configuration)]
        firing = [move for move in moves if element in move.fired]
        return firing or [move for move in moves if element in move.entered and not move.fault]

    def _position(self) -> str:
        """The active states, and then the variables' values."""
        view = self.trace.moments[-1].view
        words = list(view.active)
        if view.values:
            words.append(spell_values(view.values))
        return ", ".join(words)

    def _step_as_typed(self, moves: Iterable[Move]) -> Step | None:
        """A step that makes one of these moves with the inputs in the form, if those allow any."""
        simulation = self.simulation
        for move in moves:
            step = simulation.step_for(move)
            try:
                step = step._replace(inputs={name: self._typed_value(name) for name in step.inputs})
                outcomes = simulation.stepper.fire(simulation.configuration, step.event, step.inputs)
            except MbtError:  # what is typed is no value of that input
                continue
            if any(made.fired == move.fired for made, _ in outcomes):
                return step
        return None

    def on_new(self) -> None:
        """Finish the test in progress, and begin the next."""
        self.finished = list(self.suite)
        self.simulation.restart()

    def on_remove(self, index: int) -> None:
        self.finished = [test for position, test in enumerate(self.finished) if position != index]

    def on_criterion(self, name: str) -> None:
        self.criterion = name

    def on_compare(self) -> None:
        self._shortest()  # if there is none, this says why, and nothing is switched
        self.comparing = not self.comparing


def _usual_gauges(model: Model) -> dict[str, Gauge]:
    """One for each usual criterion that has something to cover in this model."""
    gauges = {}
    offered = names_of(model)
    for name in _USUAL_CRITERIA:
        if name in offered:
            with suppress(MbtError):  # too many items, or no layer for it
                gauge = Gauge(model, name, LIVE)
                if gauge.reach.criterion.items:
                    gauges[name] = gauge
    return gauges


def _marks_where_begun(coverage: Coverage) -> dict[str, Mark]:
    """The marks of coverage, only on elements that a test has touched. Else an empty suite would be all warnings."""
    touched = {name for item in coverage.reached for name in coverage.elements[item]}
    return {name: mark for name, mark in coverage_view.marks(coverage).items() if name in touched}
