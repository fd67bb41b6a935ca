"""The runs of a program that have a given length, by bounded model checking.

Each step has its own copy of every variable and input. `at_N_K` says that a run is at node N after K legs. It is true
only if some leg into N is taken just before, and a leg is taken only from its tail. So Z3's model holds a whole run.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import z3

from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Var
from mbtlab.core.logic.smt import BACKSTOP, LOCK, SORTS, value_of
from mbtlab.core.symbolic.legs import IMPOSSIBLE, OUTSIDE, UNDECIDED, Leg, Passage, Reached
from mbtlab.core.symbolic.spelling import Spelling


class Unrolling:
    def __init__(self, legs: Sequence[Leg], spelling: Spelling, rlimit: int) -> None:
        """`rlimit` is for each question."""
        self._spelling = spelling
        self._leaving: dict[int, list[Leg]] = {}
        for leg in legs:
            self._leaving.setdefault(leg.tail, []).append(leg)
        self._entering: list[dict[int, list[Leg]]] = [{OUTSIDE: []}]
        """After each number of legs, the nodes that arrows lead to, each with the legs that do."""
        self._taken: dict[tuple[int, int], str] = {}
        """By a leg's id and a step, the name that says that it is taken then."""
        self._declared: set[str] = set()
        self._unsent = [f"(declare-const at_{OUTSIDE}_0 Bool)"]
        self._declare(spelling.held, 0)
        self._questions = 0
        self._context = z3.Context()  # of its own, so that answers do not depend on what Z3 was asked before
        self._solver = z3.SimpleSolver(self._context)
        self._solver.set("ctrl_c", False, "timeout", BACKSTOP, "rlimit", rlimit)

    def nodes_after(self, length: int) -> Collection[int]:
        """Where runs of so many legs may be, going by the arrows alone."""
        while len(self._entering) <= length:
            self._add_step()
        return self._entering[length].keys()

    def run_to(self, goals: Sequence[Leg], length: int) -> Reached:
        """A run of so many legs, and then one of the goals."""
        nodes = self.nodes_after(length)
        goals = [goal for goal in goals if goal.tail in nodes]
        if not goals:
            return IMPOSSIBLE
        self._questions += 1
        question = f"question_{self._questions}"
        self._define(question, self._any_taken(goals, length))
        with LOCK:
            self._solver.from_string("".join(self._unsent))
            self._unsent.clear()
            verdict = self._solver.check(z3.Bool(question, self._context))
            if verdict == z3.sat:
                return self._run_in(self._solver.model(), goals, length)
        return IMPOSSIBLE if verdict == z3.unsat else UNDECIDED

    # Telling Z3

    def _add_step(self) -> None:
        step = len(self._entering) - 1
        entering: dict[int, list[Leg]] = {}
        for node in self._entering[step]:
            for leg in self._leaving.get(node, ()):
                entering.setdefault(leg.head, []).append(leg)
        for node, legs in entering.items():
            self._define(f"at_{node}_{step + 1}", self._any_taken(legs, step))
        self._entering.append(entering)

    def _any_taken(self, legs: Iterable[Leg], step: int) -> str:
        return f"(or false {' '.join(self._taking(leg, step) for leg in legs)})"

    def _taking(self, leg: Leg, step: int) -> str:
        if (id(leg), step) not in self._taken:
            name = f"leg_{len(self._taken)}"
            self._taken[id(leg), step] = name
            spelt = self._spelling.of(leg)
            self._declare(spelt.chosen, step)
            self._declare(self._spelling.held, step + 1)
            relation = spelt.relation.replace("@", f"_{step}").replace("#", f"_{step + 1}")
            self._define(name, f"(and at_{leg.tail}_{step} {relation})")
        return self._taken[id(leg), step]

    def _define(self, name: str, only_if: str) -> None:
        self._unsent.append(f"(declare-const {name} Bool)(assert (=> {name} {only_if}))")

    def _declare(self, names: Iterable[Var], step: int) -> None:
        for var in names:
            symbol = self._symbol(var, step)
            if symbol not in self._declared:
                self._declared.add(symbol)
                self._unsent.append(f"(declare-const {symbol} {SORTS[var.domain.kind]})")

    def _symbol(self, var: Var, step: int) -> str:
        return self._spelling.before(var).replace("@", f"_{step}")

    # Reading its model

    def _run_in(self, model: Any, goals: Sequence[Leg], length: int) -> Reached:
        """Follow the legs that are taken, from the goal back to the start."""
        backwards = []
        candidates = goals
        for step in range(length, -1, -1):
            leg = next(leg for leg in candidates if self._holds(model, self._taken[id(leg), step]))
            inputs = [var for var in self._spelling.of(leg).chosen if not var.unknown]
            found = {self._spelling.before(var): self._value(model, var, step) for var in inputs}
            witness = self._spelling.script.witness(inputs, found)
            if witness is None:
                return UNDECIDED
            backwards.append(Passage(leg, witness))
            candidates = self._entering[step][leg.tail]
        return Reached(True, tuple(reversed(backwards)))

    def _holds(self, model: Any, name: str) -> bool:
        return bool(z3.is_true(model.eval(z3.Bool(name, self._context))))

    def _value(self, model: Any, var: Var, step: int) -> Value | None:
        constant = {"Bool": z3.Bool, "Int": z3.Int, "Real": z3.Real}[SORTS[var.domain.kind]]
        return value_of(model.eval(constant(self._symbol(var, step), self._context), model_completion=True))
