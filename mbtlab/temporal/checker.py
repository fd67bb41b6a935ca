"""Checks properties on an encoded model, whatever it was encoded from."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from mbtlab.core.errors import MbtError
from mbtlab.temporal.encoding import Encoding
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.outcomes import Outcome, Rows
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.ctl import Ctl, delay, existential, never_reached, quantifiers
from mbtlab.temporal.symbolic.ltl import Tableau
from mbtlab.temporal.symbolic.paths import Path, points, shortest, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import Node, conjuncts, is_temporal
from mbtlab.temporal.vacuity import vacuity


class Logics:
    """Each logic on one system."""

    def __init__(self, system: System, condition: Callable[[Node], BDD]) -> None:
        self.system, self._condition = system, condition
        self.ctl = Ctl(system, condition)
        self._tableaux: dict[Node, Tableau] = {}

    def holds(self, logic: str, formula: Node) -> bool:
        if logic == "CTL":
            return self.ctl.holds(existential(formula))
        if logic == "LTL":
            return all(self._tableau(part).holds for part in conjuncts(formula))
        return not self._breaking(formula).satisfiable()

    def counterexample(self, logic: str, formula: Node) -> tuple[System, Path]:
        system = self.system
        if logic == "CTL":
            return system, self.ctl.counterexample(existential(formula))
        if logic == "LTL":
            found = [(t.system, t.counterexample()) for t in map(self._tableau, conjuncts(formula)) if not t.holds]
            return min(found, key=lambda pair: len(pair[1].states))
        path, bad = shortest(system, system.initial, self._breaking(formula)), ~self._condition(formula)
        assert path
        if system.is_stepwise(bad):
            path = path.then(step(system, path.states[-1], system.space.true, bad))
        return system, path

    def _breaking(self, invariant: Node) -> BDD:
        system, bad = self.system, ~self._condition(invariant)
        return system.predecessors(system.space.true, bad) if system.is_stepwise(bad) else system.reachable & bad

    def _tableau(self, formula: Node) -> Tableau:
        if formula not in self._tableaux:
            self._tableaux = dict(list(self._tableaux.items())[-8:])
            self._tableaux[formula] = Tableau(self.system, self._condition, formula)
        return self._tableaux[formula]


class Checker:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._system = encoding, encoding.system
        self._condition = cache(encoding.condition)
        self._logics = Logics(self._system, self._condition)
        _ = self._system.reachable

    def check(self, prop: Property, *, doubt: bool = True) -> Outcome:
        """With `doubt`, a true property is also tried for vacuity and for resting on a deadlock."""
        system, logics, (logic, formula) = self._system, self._logics, prop[:2]
        system.space.task = f"Checking {prop.text[:60]}"
        self._read_atoms(formula)
        if logic == "COMPUTE":
            start, goal = (logics.ctl.states(existential(arg)) for arg in formula.args)
            return Outcome(None, delay(system, formula.op, start, goal))
        if not logics.holds(logic, formula):
            lacks = logic == "CTL" and _wants_run(existential(formula))
            return Outcome(False, run=self.rows(*logics.counterexample(logic, formula)), lacks_run=lacks)
        witness, starts = None, system.initial if logic == "INVAR" else system.initial & system.fair
        if logic == "CTL" and starts.satisfiable() and _can_show(core := existential(formula), True):
            witness = self.rows(system, logics.ctl.explain(core, True, starts))
        if not doubt:
            return Outcome(True, run=witness)
        deadlock = self._resting_on_deadlock(prop)
        return Outcome(True, None, witness, *("", "") if deadlock else self._vacuity(prop, starts), deadlock)

    def rows(self, system: System, path: Path) -> Rows:
        """The run as the model sees it, with its loop starting as early as it can."""
        encoding = self._encoding
        states, start = (
            [(encoding.row(at), encoding.idle(steps)) for at, steps in points(system, path)],
            path.loop_start,
        )
        if start is not None:
            loop = states[start:]
            period = next(n for n in range(1, len(loop) + 1) if loop == loop[:n] * (len(loop) // n))
            del states[start + period :]
            while start and states[start - 1] == states[-1]:
                start -= 1
                states.pop()
        return Rows(tuple(row for row, _ in states), start, tuple(idle for _, idle in states))

    def _read_atoms(self, formula: Node) -> None:
        """So that a fault in any of them is reported, whatever the verdict."""
        if is_temporal(formula) or formula.op in ("MIN", "MAX"):
            for arg in formula.args:
                self._read_atoms(arg)
        else:
            self._condition(formula)

    def _vacuity(self, prop: Property, starts: BDD) -> tuple[str, str]:
        if not self._system.initial.satisfiable():
            return "the model has no initial state, so every property holds", ""
        if not starts.satisfiable():
            return "the model has no fair, endless run, so every CTL and LTL property holds", ""

        def holds(formula: Node) -> bool:
            try:
                return self._logics.holds(prop.logic, formula)
            except MbtError:  # the part guarded a division or an index, so it does play a part
                return False

        possibility = prop.logic == "CTL" and quantifiers(existential(prop.formula)) == {"E"}
        return ("", "") if possibility else vacuity(prop, holds)

    def _resting_on_deadlock(self, prop: Property) -> Rows | None:
        if not self._onwards or self._onwards[1].holds(prop.logic, prop.formula):
            return None
        path = shortest(self._system, self._system.initial, self._onwards[0])
        return path and self.rows(self._system, path)

    @cached_property
    def _onwards(self) -> tuple[BDD, Logics] | None:
        found = self._encoding.without_deadlocks()
        return found and (found[0], Logics(found[1], self._condition))


def _wants_run(node: Node) -> bool:
    """Whether it is `E…`, perhaps after a premise, perhaps under AG."""
    if inner := never_reached(node):
        return inner.op == "!" and inner.args[0].op != "!" and _wants_run(inner.args[0])
    if node.op == "|":
        return all(arg.op == "atom" or _wants_run(arg) for arg in node.args if arg.op != "!" or arg.args[0].args)
    return node.op in ("EX", "EU", "EG", "EBU", "EBG")


def _can_show(node: Node, holds: bool) -> bool:
    """Whether a run can bear witness to the formula."""
    if node.op in ("!", "&", "|"):
        return any(_can_show(arg, holds != (node.op == "!")) for arg in node.args)
    return holds and node.op not in ("atom", "ABU")


def check_all(encoding: Encoding, properties: Sequence[Property], doubt: bool) -> list[Outcome]:
    if not properties:  # encoding has found any fault of the model
        return []
    checker = Checker(encoding)
    return [checker.check(prop, doubt=doubt) for prop in properties]


def check_graph(kripke: Kripke, properties: Sequence[Property], doubt: bool, room: Room) -> list[Outcome]:
    return check_all(KripkeEncoding(kripke, room), properties, doubt)
