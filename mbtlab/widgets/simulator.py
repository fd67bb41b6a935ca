"""The simulator, for any model that steps."""

import random
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.findings import Finding
from mbtlab.core.lint import lint
from mbtlab.core.logic.domain import Value, spell, spell_values
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.statespace.simulation import Simulation
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.showing import draw
from mbtlab.widgets.editor import LIVE
from mbtlab.widgets.panel import Panel


class Simulator(Panel):
    template = "simulator.html"

    def __init__(self, model: Model, finding: Finding | None = None) -> None:
        self.simulation = Simulation(model)
        stepper = self.simulation.stepper
        self.inputs = {var.name: var for event in stepper.events for var in stepper.inputs(event)}
        self.typed = {name: spell(var.domain.default) for name, var in self.inputs.items()}
        """What stands in the field of each input."""
        self.replaying: Finding | None = None
        self.playing = False
        """While this is set, the page presses Random step by itself."""
        self._random = random.Random(0)
        if finding:
            self._replay(finding)
        super().__init__()

    @property
    def trace(self) -> Trace:
        return self.simulation.trace

    @cached_property
    def findings(self) -> list[Finding]:
        """Those of the lint that have something to replay."""
        model = self.simulation.model
        if not notation_of(model).rules():
            return []
        return [finding for finding in lint(model, budget=LIVE).findings if finding.path or finding.witness]

    def context(self) -> dict[str, Any]:
        trace = self.trace
        last = trace.moments[-1]
        marks = dict.fromkeys(last.move.fired, Mark("warning" if last.move.fault else "passed"))
        marks |= dict.fromkeys(last.view.active, Mark("active"))
        return {
            "picture": draw(self.simulation.model, marks),
            "view": last.view,
            "values": spell_values(last.view.values),
            "rows": trace.rows(),
            "enabled": {move.event for move in self.simulation.enabled()},
            "choices": self.open_choices(),
        }

    def open_choices(self) -> list[Moment]:
        """The outcomes of the last step among which the user must pick, since the model allows several."""
        view_of = self.simulation.stepper.view
        return [Moment(taken.step, taken.move, view_of(taken.configuration)) for taken in self.simulation.undecided]

    def on_input(self, name: str, value: str) -> None:
        self.typed[name] = value

    def on_fire(self, event: str) -> None:
        self.playing = False
        inputs = {var.name: self._typed_value(var.name) for var in self.simulation.stepper.inputs(event)}
        self.simulation.fire(Step(event, inputs))

    def on_choose(self, index: int) -> None:
        self.simulation.choose(index)

    def on_back(self) -> None:
        self.playing = False
        self.simulation.back()

    def on_forward(self) -> None:
        self.simulation.forward()

    def on_restart(self) -> None:
        """Forward then walks the same run again."""
        self.playing = False
        self.replaying = None
        self.simulation.restart([*self.trace.script, *self.simulation.planned])

    def on_random(self) -> None:
        """Take any step that the model accepts. Playing stops where there is no further one."""
        if moves := self.simulation.enabled():
            self.simulation.fire(self.simulation.step_for(self._random.choice(moves)))
        self.playing = self.playing and bool(self.simulation.enabled())

    def on_play(self) -> None:
        self.playing = not self.playing

    def on_replay(self, value: str) -> None:
        """`value` is a position in `findings`, or empty for the heading of their menu."""
        if value:
            self._replay(self.findings[int(value)])

    def _replay(self, finding: Finding) -> None:
        """Run the finding's path and set the inputs to its witness. Back and Forward then walk along it."""
        self.playing = False
        self.replaying = finding
        self._walk(finding.path)
        for name, value in finding.witness.items():
            if name in self.inputs and value is not None:
                self.typed[name] = spell(value)

    def _walk(self, steps: Iterable[Step]) -> None:
        """Start again, and take all these steps."""
        self.simulation.restart(steps)
        while self.simulation.planned:
            self.simulation.forward()

    def _typed_value(self, name: str) -> Value:
        """The value that stands in an input's field."""
        text, domain = self.typed[name], self.inputs[name].domain
        if domain.kind == "text" or text in domain.values:  # however it is spelt
            return text
        try:
            return parse_value(text)
        except MbtError:
            message = gettext(
                "`{name}` takes {domain}, and `{text}` is not such a value.", name=name, domain=domain, text=text
            )
            raise MbtError(message) from None
