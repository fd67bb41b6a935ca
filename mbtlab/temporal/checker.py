"""Checks properties on an encoded model, whatever it was encoded from.

`Logics` decides a formula in CTL, in LTL or as an invariant. `Checker` adds what a person needs beside the verdict: a
counterexample or witness, and a warning if a property holds only vacuously or because of a deadlock.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.temporal.encoding import Encoding
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.outcomes import Outcome, Row, Rows
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.ctl import Ctl, delay, existential, never_reached, quantifiers
from mbtlab.temporal.symbolic.ltl import Tableau, always_holding, product
from mbtlab.temporal.symbolic.paths import Path, points, shortest, shortest_from_start, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import Node, conjuncts, is_temporal, make
from mbtlab.temporal.vacuity import Vacuity, vacuity

_PRODUCTS_KEPT = 8
"""Each holds on to its diagrams."""


class Counterexample(NamedTuple):
    system: System
    """For LTL, the product with the formula's tableau."""
    path: Path


class Logics:
    """Each logic on one system."""

    def __init__(self, system: System, condition: Callable[[Node], BDD]) -> None:
        self.system = system
        self.ctl = Ctl(system, condition)
        self._condition = condition
        self._product = lru_cache(_PRODUCTS_KEPT)(partial(product, system))

    def holds(self, logic: str, formula: Node) -> bool:
        logic, formula = self._simplest(logic, formula)
        if logic == "CTL":
            return self.ctl.holds(existential(formula))
        if logic == "LTL":  # several small tableaux cost less than one large one
            return all(self._tableau(part).holds for part in conjuncts(formula))
        return not self.system.two_ways.reaches(self._breaking(formula))

    def counterexample(self, logic: str, formula: Node) -> Counterexample:
        """A run that refutes a formula, which must be false."""
        logic, formula = self._simplest(logic, formula)
        system = self.system
        if logic == "CTL":
            return Counterexample(system, self.ctl.counterexample(existential(formula)))
        if logic == "LTL":
            failing = (tableau for tableau in map(self._tableau, conjuncts(formula)) if not tableau.holds)
            examples = [Counterexample(tableau.system, tableau.counterexample()) for tableau in failing]
            return min(examples, key=lambda example: len(example.path.states))
        path = shortest_from_start(system, self._breaking(formula))
        violation = ~self._condition(formula)
        if system.is_stepwise(violation):
            path = path.then(step(system, path.states[-1], system.space.true, violation))
        return Counterexample(system, path)

    def _simplest(self, logic: str, formula: Node) -> tuple[str, Node]:
        """Where every run goes on and is fair, `AG p` and `G p` are invariants, whose search can stop early."""
        if not self.system.all_runs_count:
            return logic, formula
        always = formula.args[0] if formula.op == "AG" else always_holding(formula)
        if formula.op == "!" and formula.args[0].op == "EF":
            always = make("!", formula.args[0].args[0])
        if always and not is_temporal(always) and not self.system.is_stepwise(self._condition(always)):
            return "INVAR", always
        return logic, formula

    def _breaking(self, invariant: Node) -> BDD:
        """The states that break an invariant, or, if it speaks of steps, that have a step which does."""
        system = self.system
        violation = ~self._condition(invariant)
        if system.is_stepwise(violation):
            return system.predecessors(system.space.true, violation)
        return violation

    def _tableau(self, formula: Node) -> Tableau:
        return Tableau(self.system, self._condition, formula, self._product)


class _WithoutDeadlocks(NamedTuple):
    deadlocks: BDD
    logics: Logics
    """On the system as it would be if runs went on from them."""


class _Position(NamedTuple):
    """One position of a run, in the model's values."""

    row: Row
    idle: frozenset[str]


class Checker:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._system = encoding.system
        self._condition = cache(encoding.condition)
        self._logics = Logics(self._system, self._condition)

    def check(self, prop: Property, *, doubt: bool = True) -> Outcome:
        """With `doubt`, a true property is also tried for vacuity and for resting on a deadlock."""
        system, logics = self._system, self._logics
        system.space.task = gettext("Checking {formula}", formula=prop.text[:60])
        self._read_atoms(prop.formula)
        if prop.logic == "COMPUTE":
            start, goal = (logics.ctl.states(existential(arg)) for arg in prop.formula.args)
            return Outcome(None, value=delay(system, prop.formula.op, start, goal))
        if not logics.holds(prop.logic, prop.formula):
            example = logics.counterexample(prop.logic, prop.formula)
            lacks_run = prop.logic == "CTL" and _wants_run(existential(prop.formula))
            return Outcome(False, run=self.rows(example.system, example.path), lacks_run=lacks_run)

        starts = system.initial if prop.logic == "INVAR" else system.fair_starts
        witness = self._witness(prop, starts)
        if not doubt:
            return Outcome(True, run=witness)
        if deadlock := self._resting_on_deadlock(prop):
            return Outcome(True, run=witness, deadlock=deadlock)
        found = self._vacuity(prop, starts)
        return Outcome(True, run=witness, vacuity=found.note, spare_premise=found.spare_premise)

    def rows(self, system: System, path: Path) -> Rows:
        """A path as the model sees it."""
        encoding = self._encoding
        positions = [
            _Position(encoding.row(point.values), encoding.idle(point.steps)) for point in points(system, path)
        ]
        loop_start = path.loop_start
        if loop_start is not None:
            loop_start = _tighten_loop(positions, loop_start)
        return Rows(
            tuple(position.row for position in positions), loop_start, tuple(position.idle for position in positions)
        )

    def _witness(self, prop: Property, starts: BDD) -> Rows | None:
        """A run that bears out a true CTL property, if it is of a kind that a run can show."""
        if prop.logic != "CTL" or not starts.satisfiable():
            return None
        formula = existential(prop.formula)
        if not _can_show(formula, True):
            return None
        return self.rows(self._system, self._logics.ctl.explain(formula, True, starts))

    def _read_atoms(self, formula: Node) -> None:
        """Encode every atom of a formula, so that a fault in any of them is reported, whatever the verdict."""
        if is_temporal(formula) or formula.op in ("MIN", "MAX"):
            for arg in formula.args:
                self._read_atoms(arg)
        else:
            self._condition(formula)

    def _vacuity(self, prop: Property, starts: BDD) -> Vacuity:
        """Whether a true property holds for a poor reason: there is no run at all, or part of it plays no part."""
        if not self._system.initial.satisfiable():
            return Vacuity(gettext("It holds only vacuously: the model has no initial state, so every property holds."))
        if not starts.satisfiable():
            return Vacuity(
                gettext(
                    "It holds only vacuously: the model has no fair, endless run, so every CTL and LTL property holds."
                )
            )
        if prop.logic == "CTL" and quantifiers(existential(prop.formula)) == {"E"}:
            return Vacuity()  # it says only that something is possible, and its witness shows how

        def holds(formula: Node) -> bool:
            try:
                return self._logics.holds(prop.logic, formula)
            except MbtError:  # the part guarded a division or an index, so it does play a part
                return False

        return vacuity(prop, holds)

    def _resting_on_deadlock(self, prop: Property) -> Rows | None:
        """The way to a deadlock, if a true property would fail were runs to go on from the deadlocks."""
        without = self._without_deadlocks
        if without is None or without.logics.holds(prop.logic, prop.formula):
            return None
        path = shortest(self._system, self._system.initial, without.deadlocks)
        return self.rows(self._system, path) if path else None

    @cached_property
    def _without_deadlocks(self) -> _WithoutDeadlocks | None:
        found = self._encoding.without_deadlocks()
        if found is None:
            return None
        deadlocks, system = found
        return _WithoutDeadlocks(deadlocks, Logics(system, self._condition))


def _tighten_loop(positions: list[_Position], loop_start: int) -> int:
    """Cut a lasso, in place, to the shortest that is the same endless run. Return where its loop now starts.

    Without the tableau's bits, a loop may repeat itself, and the stem may end as the loop does.
    """
    loop = positions[loop_start:]
    period = next(length for length in range(1, len(loop) + 1) if loop == loop[:length] * (len(loop) // length))
    del positions[loop_start + period :]
    while loop_start > 0 and positions[loop_start - 1] == positions[-1]:
        loop_start -= 1
        positions.pop()
    return loop_start


def _wants_run(node: Node) -> bool:
    """Whether an `existential` formula is `E…`, perhaps after a premise, perhaps under AG.

    Such a formula fails because some run does not exist, which no counterexample can show.
    """
    if forbidden := never_reached(node):
        if forbidden.op != "!":
            return False
        invariant = forbidden.args[0]
        return invariant.op != "!" and _wants_run(invariant)
    if node.op == "|":
        return all(_is_literal(arg) or _wants_run(arg) for arg in node.args)
    return node.op in ("EX", "EU", "EG", "EBU", "EBG")


def _is_literal(node: Node) -> bool:
    """Whether it is an atom, or the negation of one."""
    return node.op == "atom" or (node.op == "!" and node.args[0].op == "atom")


def _can_show(node: Node, holds: bool) -> bool:
    """Whether a run can bear witness to an `existential` formula having this truth value."""
    if node.op == "!":
        return _can_show(node.args[0], not holds)
    if node.op in ("&", "|"):
        return any(_can_show(arg, holds) for arg in node.args)
    return holds and node.op not in ("atom", "ABU")


def check_all(encoding: Encoding, properties: Sequence[Property], doubt: bool) -> list[Outcome]:
    if not properties:  # encoding has found any fault of the model
        return []
    checker = Checker(encoding)
    return [checker.check(prop, doubt=doubt) for prop in properties]


def check_graph(kripke: Kripke, properties: Sequence[Property], doubt: bool, room: Room) -> list[Outcome]:
    """The job that `running.run` is given for an explored model."""
    return check_all(KripkeEncoding(kripke, room), properties, doubt)
