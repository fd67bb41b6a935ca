"""A run that grows and shrinks one step at a time, as in the simulator."""

from collections.abc import Hashable, Iterable

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import stepper_of
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Moment, Step, Trace


class Simulation:
    def __init__(self, model: Model, budget: Budget = DEFAULT) -> None:
        self.model = require_model(model, "simulate")
        self.stepper = stepper_of(model, budget)
        self._run: list[tuple[Step, Move, Hashable]] = []
        self.undecided: list[tuple[Step, Move, Hashable]] = []
        """The outcomes of the last step, if the model allows several. `choose` takes one."""
        self.planned: list[Step] = []
        """What `forward` takes: steps undone by `back`, or a path to replay."""
        self.restart()

    @property
    def trace(self) -> Trace:
        return Trace(self.model, tuple(Moment(step, move, self.stepper.view(c)) for step, move, c in self._run))

    @property
    def configuration(self) -> Hashable:
        return self._run[-1][2]

    def restart(self, planned: Iterable[Step] = ()) -> None:
        starts = [(Step(""), move, c) for move, c in self.stepper.initial()]
        self._run, self.undecided, self.planned = starts[:1], starts * (len(starts) > 1), list(planned)

    def enabled(self) -> list[Move]:
        """The moves that can really happen now, for some inputs."""
        return [move for move, _ in self.stepper.moves(self.configuration) if not move.fault]

    def step_for(self, move: Move) -> Step:
        return step_for(self.stepper, self.configuration, move)

    def fire(self, step: Step) -> None:
        possible = outcomes(self.stepper, self.configuration, step)
        self.undecided = [(step._replace(via=move.fired), move, c) for move, c in possible]
        self.planned = []
        if len(possible) == 1:
            self.choose(0)

    def choose(self, index: int) -> None:
        chosen = self.undecided[index]
        self._run = [*self._run, chosen] if chosen[0].event else [chosen]
        self.undecided = []

    def back(self) -> None:
        if self.undecided:
            self.undecided = []
        elif len(self._run) > 1:
            self.planned.insert(0, self._run.pop()[0])

    def forward(self) -> None:
        if self.planned:
            step, *rest = self.planned
            self.fire(step)
            self.planned = rest
