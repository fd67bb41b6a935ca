"""Tests from trap properties: claim that something never happens, and keep the counterexample."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.trace import Moment
from mbtlab.smv.arrows import is_at
from mbtlab.smv.cases import every_branch
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.smv.stepping import SmvStepper
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.paths import points, shortest, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.syntax.tree import TIGHTEST, Node, conjunction, conjuncts, make, negation, spell, spell_constant

Test = tuple[Moment, ...]


class Trap(NamedTuple):
    item: str
    formula: str
    """It claims that the item is never covered."""
    elements: tuple[str, ...]
    infeasible: str = ""
    """Why no test covers the item, if none does."""


class Traps:
    def __init__(self, model: Smv, criterion: str, room: Room) -> None:
        self._model, self._encoding = model, SmvEncoding(model, room)
        self._system, self._stepper = self._encoding.system, SmvStepper(model, self._encoding)
        self._of_states = criterion == "states"
        self._ltl = self._system.fair == self._system.reachable  # LTL would overlook the states outside fair runs
        self._goals: dict[str, BDD] = {}
        self._known: dict[BDD, set[str]] = {}
        self.all: list[Trap] = []
        self._system.space.task = "Setting traps"
        if criterion in ("states", "transitions") and not self._stepper.roles.machines:
            raise MbtError("No variable of this model holds a state: an enumeration whose next value the model sets.")
        {"states": self._states, "transitions": self._transitions}.get(criterion, lambda: self._guards(criterion))()

    def tests(self, max_length: int | None) -> list[Test]:
        """Shortest counterexamples, to the farthest traps first, less those that cover nothing of their own."""
        rings, found, left = self._system.rings, dict[str, tuple[Test, set[str]]](), set(self._goals)
        starts = {item: self._sources(goal) for item, goal in self._goals.items()}
        depth = {
            item: next(n for n, ring in enumerate(rings) if (ring & s).satisfiable()) for item, s in starts.items()
        }
        for item in sorted(depth, key=lambda item: -depth[item]):
            if item in left and depth[item] + (not self._of_states) <= (max_length or len(rings)):
                test = self._counterexample(starts[item], self._goals[item])
                found[item] = test, self.covered_by(test)
                left -= found[item][1]
        for item, (_, covers) in list(found.items()):
            if covers <= set().union(*(others for key, (_, others) in found.items() if key != item)):
                del found[item]
        return [found[item][0] for item in self._goals if item in found]

    def covered_by(self, test: Test) -> set[str]:
        if self._of_states:
            places = [self._stepper.state(moment.view) for moment in test]
        else:
            places = [self._stepper.transition(a.view, b) for a, b in pairwise(test) if not b.move.fault]
        for place in places:
            if place not in self._known:
                self._known[place] = {item for item, goal in self._goals.items() if (goal & place).satisfiable()}
        return set().union(*(self._known[place] for place in places))

    def _counterexample(self, start: BDD, goal: BDD) -> Test:
        system = self._system
        path = shortest(system, system.initial, start)
        assert path
        if not self._of_states:
            path = path.then(step(system, path.states[-1], system.space.true, goal))
        rows = [self._encoding.row(point) for point, _ in points(system, path)]
        return self._stepper.start(rows[0]), *(self._stepper.moment(*pair) for pair in pairwise(rows))

    def _states(self) -> None:
        roles = self._stepper.roles
        for variable in roles.machines:
            for value in self._model.variables[variable].values:
                self._add(place := roles.place(variable, value), is_at(variable, value), None, place)

    def _transitions(self) -> None:
        roles, arrows = self._stepper.roles, self._stepper.arrows
        for a in arrows.all:
            item = f"{a.id}: {roles.place(a.variable, a.source)} → {spell_constant(a.target)}"
            self._add(item, conjunction([is_at(a.variable, a.source), a.guard]), is_at(a.variable, a.target), a.id)
        for variable, branch in arrows.shadowed:
            item = f"next({variable}), line {branch.condition.line}: {spell(branch.condition)}"
            self._add(item, arrows.reached([*branch.outer, branch.condition], branch.earlier), None)

    def _guards(self, criterion: str) -> None:
        model = self._model
        expressions = [a.value for a in model.assignments if a.when != "init"]
        expressions += [*(node for section, node in model.constraints if section == "TRANS"), *model.defines.values()]
        for branch in (branch for node in expressions for branch in every_branch(node)):
            for condition, others in _conditions(branch.condition, criterion == "mcdc"):
                for outcome, said in ((condition, "true"), (negation(condition), "false")):
                    wanted = self._stepper.arrows.reached([*branch.outer, *others, outcome], branch.earlier)
                    decides = " and decides" * (criterion == "mcdc")
                    self._add(f"line {condition.line}: {spell(condition)} is {said}{decides}", wanted, None)
        if not self.all:
            raise MbtError("This model has no `case`, so it has no conditions to cover. Try `states` or `transitions`.")

    def _add(self, item: str, now: Node, after: Node | None, *elements: str) -> None:
        system, taken = self._system, {trap.item for trap in self.all}
        system.space.tick(len(self.all))
        item = next(text for n in range(len(taken) + 1) if (text := f"{item} ({n + 1})" if n else item) not in taken)
        whole = conjunction([now, make("next", after)]) if after else now
        if not self._ltl:
            formula = f"INVARSPEC !{spell(whole, TIGHTEST)}"
        elif after:
            formula = f"G ({spell(now, 2)} -> !X {spell(after, TIGHTEST)})"
        else:
            formula = f"G {spell(make('!', now) if len(conjuncts(now)) > 1 else negation(now), TIGHTEST)}"
        goal, why = self._encoding.anyhow(whole), "no run reaches it, so its trap property holds"
        if self._sources(goal).satisfiable() and not self._of_states:
            goal, why = self._stepper.testable(goal), "it rests on an input that makes no difference there"
        if self._sources(goal).satisfiable():
            self._goals[item], why = goal, ""
        self.all.append(Trap(item, formula, elements, why))

    def _sources(self, goal: BDD) -> BDD:
        """The reachable states in which the goal is met, or from which a step meets it."""
        system = self._system
        return goal & system.reachable if self._of_states else system.predecessors(system.space.true, goal)


def _conditions(node: Node, decisive: bool, others: tuple[Node, ...] = ()) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each condition, with what the others must be for it to be evaluated, left to right, or to decide the outcome."""
    if node.op == "!":
        yield from _conditions(node.args[0], decisive, others)
    elif node.op in ("&", "|", "->"):
        neutral = [a if node.op == "&" or (node.op, n) == ("->", 0) else negation(a) for n, a in enumerate(node.args)]
        for n, arg in enumerate(node.args):
            yield from _conditions(arg, decisive, (*others, *neutral[:n], *neutral[n + 1 :] * decisive))
    elif node.op != "bool" and node.line is not None:
        yield node, others


def cover(
    model: Smv, criterion: str, given: Sequence[Test] | None, max_length: int | None, room: Room
) -> tuple[list[Trap], list[tuple[Test, set[str]]]]:
    """The traps, and tests with the items that each covers: the given ones, or else generated ones."""
    traps = Traps(model, criterion, room)
    return traps.all, [(test, traps.covered_by(test)) for test in (traps.tests(max_length) if given is None else given)]
