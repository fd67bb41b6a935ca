"""What really happens in a machine: the evidence that all the criteria share."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, spell_values
from mbtlab.core.logic.expr import Expr, Op, all_of, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.graph import explore
from mbtlab.core.statespace.paths import Leg, inputs_along
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.stepping import Fault, Move
from mbtlab.core.trace import Step
from mbtlab.machines.model import Machine
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.reduction import ceilings, idle_variables

CUT_SHORT = "Is that so beyond the point where the search stopped?"
_UNKNOWN = "Can the unknown values really come out that way?"
_MAX_DEPENDENT = 6


class Evidence(NamedTuple):
    """A configuration, and values with which something happens there."""

    at: int
    inputs: dict[str, Value]
    doubt: str


class Survey:
    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.machine, self.budget = machine, budget
        self.graph = graph = explore(machine, budget=budget, reduced=True)
        self._undecided = False
        self._step = cache(graph.step)
        self._lumps = bool(ceilings(machine) or idle_variables(machine))
        self._exact = Interpreter(machine, budget)
        self._guessed = {v.name for v in machine.inputs if not v.declared}
        self._sure = self._sure_edges()
        self.order = [*self._sure, *(n for n in range(len(graph)) if n not in self._sure)]
        """The configurations, nearest first, and those that rest on unknown values last."""
        first = {id(move): (move, n) for move, n in graph.starts}
        for n in self.order:
            for edge in graph.edges(n):
                first.setdefault(id(graph.moves[edge]), (graph.moves[edge], n))
        self.moves = list(first.values())
        """Each different move, with the first configuration that it leaves."""
        self.attempted = {name for move, _ in self.moves for name in move.fired}
        """The transitions that are ever enabled, though the step may then fail."""
        self.initial = {state for move, _ in graph.starts for state in move.entered}
        self.reached = self.initial | {state for move, _ in self.moves if not move.fault for state in move.entered}
        if any(move.fault for move, _ in graph.starts):
            self.reached |= {*graph.view(0).active, *graph.view(0).enclosing}

    @cached_property
    def exhaustive(self) -> bool:
        return self.graph.expanded == len(self.graph) and all(m.fault is not Fault.LIMIT for m, _ in self.moves)

    def limits(self) -> tuple[str, ...]:
        reasons = {
            f"the search stopped after {self.graph.expanded:,} configurations": self.graph.expanded < len(self.graph),
            "some steps were too long to follow": any(move.fault is Fault.LIMIT for move, _ in self.moves),
            "the solver could not decide some guards": self._undecided,
        }
        limits = [reason for reason, applies in reasons.items() if applies]
        if supposed := self._supposed():
            names = ", ".join(supposed)
            limits.append(gettext("it rests on unknown values whether these ever fire: {names}", names=names))
        return tuple(limits)

    def _supposed(self) -> list[str]:
        """The transitions that fire only if a variable that the search has lost has a suitable value."""
        lost = {variable.name for variable in self.machine.variables}
        certain, supposed = set[str](), set[str]()
        if not any(move.stores for move, _ in self.moves):
            return []
        for move, n in self.moves:
            if not move.fault:
                reads_lost = any(var.name in lost for var in variables(move.when))
                (supposed if reads_lost and not self._can_be_shown(move, n) else certain).update(move.fired)
        return [t.id for t in self.machine.transitions if t.id in supposed - certain]

    def _can_be_shown(self, move: Move, n: int) -> bool:
        """Whether some inputs take a run along the shortest path to a configuration, and then make the move."""
        graph = self.graph
        edges = graph.path(n)
        first = graph.source(edges[0]) if edges else n
        start = next(made for made, reached in graph.starts if reached == first)
        moves = [start, *(graph.moves[edge] for edge in edges), move]
        return inputs_along([Leg(made.when, dict(made.stores)) for made in moves], self.budget) is not None

    def evidence(self, n: int, condition: Expr) -> Evidence | None:
        """How the condition can hold in a configuration, if it can."""
        condition = all_of([condition, self.graph.stepper.assumed(self.graph.configurations[n])])
        possible, witness = solve(condition, self.budget)
        if possible is False:
            return None
        if possible is None:
            self._undecided = True
            return Evidence(n, {}, "Can that happen? The solver could not tell.")
        listed = all_of(Op("!=", (var, OTHER)) for var in variables(condition) if OTHER in var.domain.values[2:])
        plainer = solve(all_of([condition, listed]), self.budget)
        if n not in self._sure or any(var.unknown for var in variables(condition)):
            doubt = _UNKNOWN
        elif not plainer.possible:
            doubt = "Can it have a value that the model never mentions? Declare its values to say."
        elif self._needs_independence(condition):
            doubt = "Can these conditions really come together so? Declare them, and `assume` what ties them."
        else:
            doubt = ""
        return Evidence(n, dict(plainer.witness if plainer.possible else witness), doubt)

    def details(self, evidence: Evidence, guards: Iterable[Expr] = ()) -> dict[str, Any]:
        """A finding's path, doubt and witness. The witness shows the variables that the guards read."""
        path = self.path(evidence.at)
        read = {var.name for var in variables(*guards)}
        stored = {name: value for name, value in self._values_after(path, evidence.at).items() if name in read}
        return {"path": path, "witness": stored | evidence.inputs, "doubt": evidence.doubt}

    def path(self, n: int) -> tuple[Step, ...]:
        graph, edges = self.graph, []
        while (edge := self._sure.get(n, graph.found_by[n])) >= 0:
            edges.append(edge)
            n = graph.source(edge)
        return tuple(map(self._step, reversed(edges)))

    def path_to(self, state: str) -> tuple[Step, ...]:
        """The shortest steps that enter a state."""
        if state in self.initial or state not in self._entries:
            return ()
        move, n = self._entries[state]
        edge = next(edge for edge in self.graph.edges(n) if self.graph.moves[edge] is move)
        return (*self.path(n), self.graph.step(edge))

    def nearest(self, states: Iterable[str]) -> str:
        return min(states, key=lambda state: -1 if state in self.initial else self._entries.get(state, (0, -1))[1])

    def real_moves(self) -> Iterator[Move]:
        return (move for move, _ in self.moves if not move.fault)

    @cached_property
    def _entries(self) -> dict[str, tuple[Move, int]]:
        return {state: (move, n) for move, n in reversed(self.moves) if not move.fault for state in move.entered}

    def _sure_edges(self) -> dict[int, int]:
        """For each configuration that is reached without relying on an unknown, the edge that finds it."""
        graph = self.graph
        found = {n: -1 for move, n in graph.starts if move.sure}
        todo = list(found)
        for n in todo:
            for edge in graph.edges(n):
                if graph.targets[edge] not in found and graph.moves[edge].sure:
                    found[graph.targets[edge]] = edge
                    todo.append(graph.targets[edge])
        return found

    def _values_after(self, path: tuple[Step, ...], n: int) -> dict[str, Value | None]:
        """The search lumps a counter's large values together, so its true value comes from a real run."""
        lumped = self.graph.view(n)
        if not self._lumps:
            return dict(lumped.values)
        stepper = self._exact
        c: Any = stepper.initial()[0][1]
        try:
            for step in path:
                c = outcomes(stepper, c, step)[0][1]
        except MbtError:  # the path relies on an unknown value, and the real run went another way
            return dict(lumped.values)
        view = stepper.view(c) if stepper.view(c).active == lumped.active else lumped
        return {name: None if value is None else view.values[name] for name, value in lumped.values.items()}

    def _needs_independence(self, condition: Expr) -> bool:
        """False if one value of one undeclared yes/no input brings it about, whatever the others are."""
        names = [var.name for var in variables(condition) if var.name in self._guessed and var.domain.kind == "bool"]
        if not 1 < len(names) <= _MAX_DEPENDENT:
            return len(names) > 1
        rows = list(product((False, True), repeat=len(names)))
        holds = [solve(substitute(condition, dict(zip(names, row, strict=True))), self.budget).possible for row in rows]
        return not any(
            all(held for row, held in zip(rows, holds, strict=True) if row[index] == value)
            for index in range(len(names))
            for value in (False, True)
        )


def when(details: dict[str, Any]) -> str:
    """The witness as the end of a sentence."""
    return f" when {spell_values(details['witness'])}" if details["witness"] else ""


def on(event: str | None) -> str:
    return f"on `{event}`" if event else "without an event"
