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
        self.simulation = simulation = Simulation(model)
        self.inputs = {var.name: var for event in simulation.stepper.events for var in simulation.stepper.inputs(event)}
        self.typed = {name: spell(var.domain.default) for name, var in self.inputs.items()}
        self.replaying: Finding | None = None
        self.playing = False
        self._random = random.Random(0)
        if finding:
            self._replay(finding)
        super().__init__()

    @property
    def trace(self) -> Trace:
        return self.simulation.trace

    @cached_property
    def findings(self) -> list[Finding]:
        model = self.simulation.model
        found = lint(model, budget=LIVE).findings if notation_of(model).rules() else ()
        return [f for f in found if f.path or f.witness]

    def context(self) -> dict[str, Any]:
        simulation, trace = self.simulation, self.trace
        _, move, view = trace.moments[-1]
        tone = "warning" if move.fault else "passed"
        marks = dict.fromkeys(move.fired, Mark(tone)) | dict.fromkeys(view.active, Mark("active"))
        return {
            "picture": draw(simulation.model, marks),
            "view": view,
            "values": spell_values(view.values),
            "rows": trace.rows(),
            "enabled": {move.event for move in simulation.enabled()},
            "choices": [Moment(step, move, simulation.stepper.view(c)) for step, move, c in simulation.undecided],
        }

    def on_input(self, name: str, value: str) -> None:
        self.typed[name] = value

    def on_fire(self, event: str) -> None:
        self.playing = False
        inputs = {var.name: self._value(var.name) for var in self.simulation.stepper.inputs(event)}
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
        self.playing, self.replaying = False, None
        self.simulation.restart([*self.trace.script, *self.simulation.planned])

    def on_random(self) -> None:
        if moves := self.simulation.enabled():
            self.simulation.fire(self.simulation.step_for(self._random.choice(moves)))
        self.playing = self.playing and bool(self.simulation.enabled())

    def on_play(self) -> None:
        self.playing = not self.playing

    def on_replay(self, value: str) -> None:
        if value:
            self._replay(self.findings[int(value)])

    def _replay(self, finding: Finding) -> None:
        """Run the finding's path and set the inputs to its witness. Back and Forward then walk along it."""
        self.playing, self.replaying = False, finding
        self._walk(finding.path)
        self.typed |= {name: spell(v) for name, v in finding.witness.items() if name in self.inputs and v is not None}

    def _walk(self, steps: Iterable[Step]) -> None:
        self.simulation.restart(steps)
        while self.simulation.planned:
            self.simulation.forward()

    def _value(self, name: str) -> Value:
        text, domain = self.typed[name], self.inputs[name].domain
        try:
            return text if text in domain.values else parse_value(text)
        except MbtError:
            raise MbtError(f"`{name}` takes {domain}, and `{text}` is not such a value.") from None
