"""The requirement `never`: an observer runs beside the learner's machine, for all values of the inputs.

The product of the two is searched breadth first for a run that takes the observer to its state `Wrong`.
"""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from mbtlab.core.logic.expr import Expr, all_of
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Move
from mbtlab.course.judging.candidate import BUDGET, Breach, Candidate, Path, may_hold
from mbtlab.course.judging.reading import authored
from mbtlab.course.judging.real_runs import Suspicions
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Machine
from mbtlab.machines.model.interpreter import Interpreter

SAFETY = 0.4
"""The share of the points that breaking one rule costs."""
WRONG = "Wrong"
STEP_ENDS = "step ends"


def never(candidate: Candidate) -> Iterator[Remark]:
    """`never`: a list of `{says, observer}`. An observer is a machine that must not reach its state `Wrong`.

    For each step that the learner's machine accepts, it hears the event, then `in <role>` for each role
    entered, then `step ends`. It ignores what it has no transition for.
    """
    for rule in candidate.part.spec.get("never") or ():
        breach = _Observer(authored(candidate.part, rule["observer"]), candidate).shortest_breach()
        if breach:
            yield candidate.remark(rule["says"], breach, SAFETY)


class _Reaction(NamedTuple):
    """A configuration that the observer can get to, and the inputs with which it does."""

    configuration: Any
    condition: Expr


class _Observer:
    def __init__(self, machine: Machine, candidate: Candidate) -> None:
        self.candidate = candidate
        self.stepper = Interpreter(machine, BUDGET, reduced=True)
        self.roles = [event.removeprefix("in ") for event in machine.events if event.startswith("in ")]
        self.events = {candidate.key(event): event for event in machine.events}
        self._moves: dict[Hashable, list[tuple[Move, Any]]] = {}

    def shortest_breach(self) -> Breach | None:
        candidate = self.candidate
        _, start = self.stepper.initial()[0]
        # Each entry is the observer's configuration, the learner's, and the run that leads to the two.
        queue: list[tuple[Any, int, Path]] = []
        suspicions: Suspicions[None] = Suspicions(candidate)
        for move, own in candidate.graph.starts:
            for reaction in self._watch(start, move, own):
                queue.append((reaction.configuration, own, ()))
                suspicions.note(None, move, reaction.condition, (reaction.configuration, own))
        seen = {(watching, own) for watching, own, _ in queue}
        for watching, own, path in queue:
            if WRONG in self.stepper.view(watching).active:
                breach = Breach(path, gettext("the model is in {state}", state=candidate.where(own)))
                if not candidate.graph.is_symbolic:
                    return breach
                suspicions.suspect(None, breach, (watching, own))
                continue
            for move, target in candidate.graph.successors(own):
                for after, condition in self._watch(watching, move, target):
                    suspicions.note((watching, own), move, condition, (after, target))
                    if (after, target) not in seen:
                        seen.add((after, target))
                        queue.append((after, target, (*path, candidate.step(own, move, condition))))
        return min((breach for _, breach in suspicions.confirmed()), key=lambda breach: len(breach.steps), default=None)

    def _watch(self, configuration: Any, move: Move, target: int) -> list[_Reaction]:
        """Where the observer can be once it has heard all of a move of the learner's machine."""
        reactions = [_Reaction(configuration, True)]
        for event in self._heard(move, target):
            reactions = [after for before in reactions for after in self._hear(before, event, move)]
        return reactions

    def _heard(self, move: Move, target: int) -> list[str | None]:
        """The observer's events for one move. The first is None if it does not know the move's own event."""
        key = self.candidate.key
        passed = [role for state in move.entered for role in self.roles if key(state) == key(role)]
        reached = [role for role in self.roles if self.candidate.clearly_plays(target, role)]
        entered = [f"in {role}" for role in dict.fromkeys([*passed, *reached])]
        return [self.events.get(key(move.event)), *entered, STEP_ENDS]

    def _hear(self, before: _Reaction, event: str | None, move: Move) -> Iterator[_Reaction]:
        """The observer's reactions to one event, as far as they go together with the learner's move."""
        here = before.configuration
        if here not in self._moves:
            self._moves[here] = list(self.stepper.moves(here))
        options = [_Reaction(target, own.when) for own, target in self._moves[here] if own.event == event]
        for option in options or [_Reaction(here, True)]:
            condition = all_of([before.condition, self.candidate.in_own_terms(option.condition)])
            if may_hold(condition, move.when):
                yield _Reaction(option.configuration, condition)
