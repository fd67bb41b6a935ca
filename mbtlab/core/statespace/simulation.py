"""A run that grows and shrinks one step at a time, as in the simulator."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import stepper_of
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Moment, Step, Trace


class Taken(NamedTuple):
    """A step, and one way that it can go."""

    step: Step
    move: Move
    configuration: Hashable


class Simulation:
    def __init__(self, model: Model, budget: Budget = DEFAULT) -> None:
        self.model = require_model(model, "simulate")
        self.stepper = stepper_of(model, budget)
        self._run: list[Taken] = []
        self.undecided: list[Taken] = []
        """The outcomes of the last step, if the model allows several. `choose` takes one."""
        self.planned: list[Step] = []
        """What `forward` takes: steps undone by `back`, or a path to replay."""
        self.restart()

    @property
    def trace(self) -> Trace:
        moments = (Moment(step, move, self.stepper.view(after)) for step, move, after in self._run)
        return Trace(self.model, tuple(moments))

    @property
    def configuration(self) -> Hashable:
        return self._run[-1].configuration

    def restart(self, planned: Iterable[Step] = ()) -> None:
        """Of several starts the first is taken, and the choice stays open."""
        starts = [Taken(Step(""), move, start) for move, start in self.stepper.initial()]
        self._run = starts[:1]
        self.undecided = starts if len(starts) > 1 else []
        self.planned = list(planned)

    def enabled(self) -> list[Move]:
        """The moves that can really happen now, for some inputs."""
        return [move for move, _ in self.stepper.moves(self.configuration) if not move.fault]

    def step_for(self, move: Move) -> Step:
        return step_for(self.stepper, self.configuration, move)

    def fire(self, step: Step) -> None:
        possible = outcomes(self.stepper, self.configuration, step)
        self.undecided = [Taken(step._replace(via=move.fired), move, after) for move, after in possible]
        self.planned = []
        if len(possible) == 1:
            self.choose(0)

    def choose(self, index: int) -> None:
        chosen = self.undecided[index]
        self._run = [*self._run, chosen] if chosen.step.event else [chosen]  # a start replaces the run
        self.undecided = []

    def back(self) -> None:
        if self.undecided:
            self.undecided = []
        elif len(self._run) > 1:
            self.planned.insert(0, self._run.pop().step)

    def forward(self) -> None:
        if self.planned:
            step, *rest = self.planned
            self.fire(step)
            self.planned = rest
