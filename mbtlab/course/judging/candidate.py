"""A learner's machine, seen in the exercise's own terms."""

from collections.abc import Iterable, Mapping
from functools import cache

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, substitute, variables
from mbtlab.core.statespace import explore, replay
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Step, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.naming import Glossary, fold
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Machine

BUDGET = Budget(states=5000, rlimit=500_000)


class Candidate:
    """The exercise's `roles` are the states that it speaks of. A state plays the role that it is named after.

    One with a name of the learner's own plays each role whose `accepts` and `refuses` describe it.
    """

    def __init__(self, part: Part, machine: Machine) -> None:
        self.part, self.machine = part, machine
        self.graph = explore(machine, budget=BUDGET, reduced=True)
        self._aka = part.spec.get("aka") or {}
        self._roles = part.spec.get("roles") or {}
        self._role = Glossary([*self._roles, *self._aka], self._aka)
        self._inputs = {self.key(variable.name): variable.var for variable in machine.inputs}
        self.roles = cache(self._roles_of)
        self.cast: dict[int, str] = {}
        """The role that each configuration is first found to play, on following `keeps`."""

    def key(self, name: str) -> str:
        """The same for all the names of one thing."""
        return fold(self._role(name) or name)

    def own_event(self, event: str) -> str:
        return next((own for own in self.machine.events if self.key(own) == self.key(event)), event)

    def edges(self, n: int, event: str) -> list[int]:
        return [edge for edge in self.graph.edges(n) if self.key(self.graph.moves[edge].event) == self.key(event)]

    def plays(self, n: int, role: str, move: Move | None = None) -> bool:
        """With the move that led there, states that it passed through count too."""
        return self.key(role) in self.roles(n) or self.key(role) in map(self.key, move.entered if move else ())

    def clearly_plays(self, n: int, role: str) -> bool:
        """By its name, by the way there, or else by what it accepts. What it refuses is too little to go by."""
        if n in self.cast or not (self._roles.get(role) or {}).get("accepts"):
            return self.is_named(n, role) or self.cast.get(n) == role
        return self.plays(n, role)

    def takes(self, n: int, role: str, move: Move) -> bool:
        """Give it the role if it can play it. It has one at most, unless the step passed through another state."""
        if self.key(role) not in self.roles(n):
            return self.plays(n, role, move)
        return self.cast.setdefault(n, role) == role or self.is_named(n, role) or len(move.fired) > 1

    def miscast(self, n: int, role: str) -> str:
        """Where it is and, if that has a name of the learner's own, why it cannot stand for the role."""
        where, signs = self.where(n), self._roles.get(role) or {}
        if any(self.is_named(n, other) for other in self._roles):
            return where
        reasons = [f"{'refuses' if taken else 'accepts'} `{event}`" for event, taken in self._against(n, signs)]
        reasons += [f"stands for {self.cast[n]}"] if n in self.cast else []
        return f"{where}, which cannot be {role}, since it {reasons[0]}" if reasons else where

    def is_named(self, n: int, role: str) -> bool:
        view = self.graph.view(n)
        return self.key(role) in map(self.key, (*view.active, *view.enclosing))

    def in_own_terms(self, condition: Expr) -> Expr:
        """One of the exercise's conditions, on the learner's names for the inputs."""
        return substitute(condition, {v.name: self._inputs.get(self.key(v.name), v) for v in variables(condition)})

    def where(self, n: int) -> str:
        return ", ".join(self.graph.view(n).active)

    def path(self, n: int) -> tuple[Step, ...]:
        return tuple(map(self.graph.step, self.graph.path(n)))

    def remark(self, rule: str, steps: Iterable[Step], outcome: str, lost: float, mistake: str = "") -> Remark:
        """A broken rule, with the events that show it."""
        steps = tuple(steps)
        try:
            trace = replay(self.machine, steps, budget=BUDGET)
        except MbtError:  # the last step is one that the learner's machine has no words for
            trace = None
        when = f"After `{spell_steps(steps)}`" if steps else "At the start"
        return Remark(f"{rule} {when}, {outcome}.", lost, mistake or rule, trace)

    def _roles_of(self, n: int) -> frozenset[str]:
        view = self.graph.view(n)
        named = frozenset(map(self.key, (*view.active, *view.enclosing)))
        if named.intersection(map(self.key, self._roles)):
            return named
        return named | {self.key(role) for role, signs in self._roles.items() if signs and not self._against(n, signs)}

    def _against(self, n: int, signs: Mapping[str, Iterable[str]]) -> list[tuple[str, bool]]:
        """The events that it treats wrongly, and whether each is to be accepted. Changing nothing is a refusal too."""
        accepted = {self.key(move.event) for move, _ in self.graph.successors(n)}
        changing = {self.key(move.event) for move, target in self.graph.successors(n) if target != n}
        return [
            *((event, True) for event in signs.get("accepts", ()) if self.key(event) not in accepted),
            *((event, False) for event in signs.get("refuses", ()) if self.key(event) in changing),
        ]
