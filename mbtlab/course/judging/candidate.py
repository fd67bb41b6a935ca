"""A learner's machine, seen in the exercise's own terms.

The requirements search its graph, whose configurations go by their numbers.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, all_of, substitute, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import explore, replay
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Step, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.naming import Glossary, fold
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Machine

BUDGET = Budget(states=5000, rlimit=500_000)


Path = tuple[Step, ...]


class Breach(NamedTuple):
    """A run that breaks a requirement."""

    steps: Path
    outcome: str
    """What the model does at its end, as a clause: "the model is in Idle"."""


class Candidate:
    """The exercise's `roles` are the states that it speaks of. A state plays the role that it is named after.

    One with a name of the learner's own plays each role whose `accepts` and `refuses` describe it.
    """

    def __init__(self, part: Part, machine: Machine) -> None:
        self.part = part
        self.machine = machine
        self.graph = explore(machine, budget=_search_for(machine), reduced=True)
        aka = part.spec.get("aka") or {}
        self._signs = part.spec.get("roles") or {}
        """For each role, the events that it `accepts` and `refuses`."""
        self._glossary = Glossary([*self._signs, *aka], aka)
        self._inputs = {self.key(variable.name): variable.var for variable in machine.inputs}
        self._possible_roles = cache(self._find_possible_roles)
        self._cast: dict[int, str] = {}
        """The role that each configuration is first found to play, on following `keeps`."""

    def key(self, name: str) -> str:
        """The same for all the names of one thing."""
        return fold(self._glossary(name) or name)

    def own_event(self, event: str) -> str:
        """The learner's name for one of the exercise's events."""
        return next((own for own in self.machine.events if self.key(own) == self.key(event)), event)

    def in_own_terms(self, condition: Expr) -> Expr:
        """One of the exercise's conditions, on the learner's names for the inputs."""
        own_inputs = {var.name: self._inputs.get(self.key(var.name), var) for var in variables(condition)}
        return substitute(condition, own_inputs)

    def edges(self, configuration: int, event: str) -> list[int]:
        """The edges out of a configuration on an event, whatever the learner calls it."""
        key = self.key(event)
        return [edge for edge in self.graph.edges(configuration) if self.key(self.graph.moves[edge].event) == key]

    def is_named(self, configuration: int, role: str) -> bool:
        """Whether a state that is active there has the role's name."""
        return self.key(role) in self._state_keys(configuration)

    def plays(self, configuration: int, role: str, move: Move | None = None) -> bool:
        """Whether it can stand for the role. With the move that led there, states that it passed through count too."""
        if self.key(role) in self._possible_roles(configuration):
            return True
        return move is not None and self.key(role) in map(self.key, move.entered)

    def clearly_plays(self, configuration: int, role: str) -> bool:
        """By its name, by the way there, or else by what it accepts. What it refuses is too little to go by."""
        if configuration in self._cast or not (self._signs.get(role) or {}).get("accepts"):
            return self.is_named(configuration, role) or self._cast.get(configuration) == role
        return self.plays(configuration, role)

    def takes(self, configuration: int, role: str, move: Move) -> bool:
        """Give it the role if it can play it. It has one at most, unless the step passed through another state."""
        if self.key(role) not in self._possible_roles(configuration):
            return self.plays(configuration, role, move)
        first_role = self._cast.setdefault(configuration, role)
        return first_role == role or self.is_named(configuration, role) or len(move.fired) > 1

    def miscast(self, configuration: int, role: str) -> str:
        """Where it is and, if that has a name of the learner's own, why it cannot stand for the role."""
        where = self.where(configuration)
        if any(self.is_named(configuration, other) for other in self._signs):
            return where
        places = {"state": where, "role": role}
        refused, accepted = self._wrongly_treated(configuration, self._signs.get(role) or {})
        if refused:
            return gettext("{state}, which cannot be {role}, since it refuses `{event}`", event=refused[0], **places)
        if accepted:
            return gettext("{state}, which cannot be {role}, since it accepts `{event}`", event=accepted[0], **places)
        if configuration in self._cast:
            other = self._cast[configuration]
            return gettext("{state}, which cannot be {role}, since it stands for {other}", other=other, **places)
        return where

    def where(self, configuration: int) -> str:
        """Its active states, for a message."""
        return ", ".join(self.graph.view(configuration).active)

    def path(self, configuration: int) -> Path:
        """A shortest run that leads there."""
        return tuple(map(self.graph.step, self.graph.path(configuration)))

    def step(self, configuration: int, move: Move, required: Expr) -> Step:
        """A move as a step, with inputs that also meet a requirement's condition, even if the guards ignore them."""
        assumed = self.graph.stepper.assumed(self.graph.configurations[configuration])
        condition = all_of([move.when, required, assumed])
        unknown = {var.name for var in variables(condition) if var.unknown}
        witness = {name: value for name, value in solve(condition, BUDGET).witness.items() if name not in unknown}
        defaults = {var.name: var.domain.default for var in self.graph.stepper.inputs(move.event)}
        return Step(move.event, defaults | witness, move.fired)

    def remark(self, rule: str, breach: Breach, lost: float, mistake: str = "") -> Remark:
        """A broken rule, with the events that show it. A rule in the author's own words is its own `mistake`."""
        try:
            trace = replay(self.machine, breach.steps, budget=BUDGET)
        except MbtError:  # the last step is one that the learner's machine has no words for
            trace = None
        if breach.steps:
            example = gettext("After `{steps}`, {outcome}.", steps=spell_steps(breach.steps), outcome=breach.outcome)
        else:
            example = gettext("At the start, {outcome}.", outcome=breach.outcome)
        return Remark(f"{rule} {example}", lost, mistake or rule, trace)

    def _state_keys(self, configuration: int) -> frozenset[str]:
        view = self.graph.view(configuration)
        return frozenset(map(self.key, (*view.active, *view.enclosing)))

    def _find_possible_roles(self, configuration: int) -> frozenset[str]:
        """The keys of its states and, if none is named after a role, of each role that it behaves like."""
        keys = set(self._state_keys(configuration))
        if keys.isdisjoint(map(self.key, self._signs)):
            for role, signs in self._signs.items():
                if signs and not any(self._wrongly_treated(configuration, signs)):
                    keys.add(self.key(role))
        return frozenset(keys)

    def _wrongly_treated(self, configuration: int, signs: Mapping[str, Iterable[str]]) -> tuple[list[str], list[str]]:
        """The events that it refuses though a role accepts them, and those that it accepts though the role refuses."""
        successors = list(self.graph.successors(configuration))
        accepted = {self.key(move.event) for move, _ in successors}
        # Changing nothing will do as a refusal.
        changing = {self.key(move.event) for move, target in successors if target != configuration}
        wrongly_refused = [event for event in signs.get("accepts", ()) if self.key(event) not in accepted]
        wrongly_accepted = [event for event in signs.get("refuses", ()) if self.key(event) in changing]
        return wrongly_refused, wrongly_accepted


def _search_for(machine: Machine) -> Budget:
    """Amounts are left open, and anything else is searched value by value."""
    first, *_ = machine.searches(BUDGET)
    return first if first.symbolic else BUDGET


def may_hold(*conditions: Expr) -> bool:
    """Whether some inputs meet all the conditions. Where the solver cannot tell, they may."""
    return solve(all_of(conditions), BUDGET).possible is not False
