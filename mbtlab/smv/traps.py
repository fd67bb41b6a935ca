"""Trap properties (Gargantini and Heitmeyer): claim that something never happens, and keep the counterexample.

Each item of a criterion gets a goal: the states, or the steps, that cover it. The trap property says that no run meets
the goal, and a shortest counterexample to it is a test. If the property holds, the item is infeasible.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.trace import Moment
from mbtlab.smv.arrows import is_at
from mbtlab.smv.cases import every_branch
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.smv.stepping import SmvStepper
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.paths import points, shortest, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.syntax.tree import (
    BINDING,
    TIGHTEST,
    Node,
    conjunction,
    conjuncts,
    make,
    negation,
    spell,
    spell_constant,
)

Test = tuple[Moment, ...]


class Trap(NamedTuple):
    item: str
    formula: str
    """It claims that the item is never covered."""
    elements: tuple[str, ...]
    infeasible: str = ""
    """Why no test covers the item, if none does."""


class CoveringTest(NamedTuple):
    test: Test
    items: set[str]


class Traps:
    def __init__(self, model: Smv, criterion: str, room: Room) -> None:
        self._model = model
        self._encoding = SmvEncoding(model, room)
        self._system = self._encoding.system
        self._stepper = SmvStepper(model, self._encoding)
        self._of_states = criterion in ("states", "requirements")
        """Whether the goals are sets of states. Or else they are sets of steps."""
        self._ltl = self._system.fair == self._system.reachable  # LTL would overlook the states outside fair runs
        self._goals: dict[str, BDD] = {}
        self._items_at: dict[BDD, set[str]] = {}
        self.all: list[Trap] = []
        self._system.space.task = gettext("Setting traps")
        if criterion in ("states", "transitions") and not self._stepper.roles.machines:
            raise MbtError(
                gettext("No variable of this model holds a state: an enumeration whose next value the model sets.")
            )
        if criterion == "states":
            self._trap_states()
        elif criterion == "requirements":
            self._trap_required()
        elif criterion == "transitions":
            self._trap_transitions()
        else:
            self._trap_conditions(must_decide=criterion == "mcdc")

    def tests(self, max_length: int | None) -> list[Test]:
        """Shortest counterexamples, to the farthest traps first, less those that cover nothing of their own."""
        sources = {item: self._sources(goal) for item, goal in self._goals.items()}
        lengths = {item: self._test_length(states) for item, states in sources.items()}
        found: dict[str, CoveringTest] = {}
        uncovered = set(self._goals)
        for item in sorted(lengths, key=lambda item: -lengths[item]):
            if item in uncovered and (not max_length or lengths[item] <= max_length):
                test = self._counterexample(sources[item], self._goals[item])
                found[item] = CoveringTest(test, self.covered_by(test))
                uncovered -= found[item].items
        for item in list(found):
            covered_by_others = set[str]().union(*(other.items for key, other in found.items() if key != item))
            if found[item].items <= covered_by_others:
                del found[item]
        return [found[item].test for item in self._goals if item in found]

    def _test_length(self, sources: BDD) -> int:
        """The steps of a shortest test that gets to these states, and takes one more if the goal is a step."""
        depth = next(depth for depth, ring in enumerate(self._system.rings) if (ring & sources).satisfiable())
        return depth if self._of_states else depth + 1

    def covered_by(self, test: Test) -> set[str]:
        """The items whose goals some state, or step, of a test meets."""
        if self._of_states:
            places = [self._stepper.state(moment.view) for moment in test]
        else:
            places = [self._stepper.transition(a.view, b) for a, b in pairwise(test) if not b.move.fault]
        for place in places:
            if place not in self._items_at:
                self._items_at[place] = {item for item, goal in self._goals.items() if (goal & place).satisfiable()}
        return set().union(*(self._items_at[place] for place in places))

    def _counterexample(self, start: BDD, goal: BDD) -> Test:
        """A shortest run to one of the `start` states, and if the goal is a set of steps, one of those after it."""
        system = self._system
        path = shortest(system, system.initial, start)
        assert path
        if not self._of_states:
            path = path.then(step(system, path.states[-1], system.space.true, goal))
        rows = [self._encoding.row(point) for point, _ in points(system, path)]
        return self._stepper.start(rows[0]), *(self._stepper.moment(*pair) for pair in pairwise(rows))

    def _trap_states(self) -> None:
        roles = self._stepper.roles
        for variable in roles.machines:
            for value in self._model.variables[variable].values:
                place = roles.place(variable, value)
                self._add(place, is_at(variable, value), None, place)

    def _trap_required(self) -> None:
        for element in self._model.required_elements():
            variable, _, written = element.rpartition(" = ")
            value = next(one for one in self._model.variables[variable].values if spell_constant(one) == written)
            if variable in self._stepper.roles.memory:
                self._add(element, is_at(variable, value), None, self._stepper.roles.place(variable, value))
            else:
                self.all.append(Trap(element, "", (), gettext("it is an input, and no state of the model")))

    def _trap_transitions(self) -> None:
        """A trap for each arrow, and one for each branch that never applies, so that it is reported as infeasible."""
        roles, arrows = self._stepper.roles, self._stepper.arrows
        for arrow in arrows.all:
            item = f"{arrow.id}: {roles.place(arrow.variable, arrow.source)} → {spell_constant(arrow.target)}"
            enabled = conjunction([is_at(arrow.variable, arrow.source), arrow.guard])
            self._add(item, enabled, is_at(arrow.variable, arrow.target), arrow.id)
        for variable, branch in arrows.shadowed:
            item = f"next({variable}), line {branch.condition.line}: {spell(branch.condition)}"
            self._add(item, arrows.reached([*branch.outer, branch.condition], branch.earlier), None)

    def _trap_conditions(self, *, must_decide: bool) -> None:
        """Two traps, true and false, for each condition of each `case`. For MC/DC it must decide the branch, too."""
        model = self._model
        expressions = [assignment.value for assignment in model.assignments if assignment.when != "init"]
        expressions += [constraint.condition for constraint in model.constraints if constraint.section == "TRANS"]
        expressions += model.defines.values()
        suffix = " and decides" if must_decide else ""
        for branch in chain.from_iterable(map(every_branch, expressions)):
            for condition, others in _conditions(branch.condition, must_decide):
                for outcome, truth in ((condition, "true"), (negation(condition), "false")):
                    wanted = self._stepper.arrows.reached([*branch.outer, *others, outcome], branch.earlier)
                    self._add(f"line {condition.line}: {spell(condition)} is {truth}{suffix}", wanted, None)
        if not self.all:
            raise MbtError(
                gettext("This model has no `case`, so it has no conditions to cover. Try `states` or `transitions`.")
            )

    def _add(self, item: str, now: Node, after: Node | None, *elements: str) -> None:
        """Set the trap for an item that is covered where `now` holds, and `after` in the next state if it is given."""
        self._system.space.tick(len(self.all))
        item = self._unique(item)
        whole = conjunction([now, make("next", after)]) if after else now
        goal = self._encoding.unchecked_condition(whole)
        infeasible = ""
        if not self._sources(goal).satisfiable():
            infeasible = gettext("no run reaches it, so its trap property holds")
        elif not self._of_states:
            goal = self._stepper.testable(goal)
            if not self._sources(goal).satisfiable():
                infeasible = gettext("it rests on an input that makes no difference there")
        if not infeasible:
            self._goals[item] = goal
        formula = _never_in_ltl(now, after) if self._ltl else f"INVARSPEC !{spell(whole, TIGHTEST)}"
        self.all.append(Trap(item, formula, elements, infeasible))

    def _unique(self, item: str) -> str:
        """The item's name, with a number after it if another item has that name."""
        taken = {trap.item for trap in self.all}
        unique = item
        number = 1
        while unique in taken:
            number += 1
            unique = f"{item} ({number})"
        return unique

    def _sources(self, goal: BDD) -> BDD:
        """The reachable states in which the goal is met, or from which a step meets it."""
        system = self._system
        return goal & system.reachable if self._of_states else system.predecessors(system.space.true, goal)


def _never_in_ltl(now: Node, after: Node | None) -> str:
    """The LTL formula that says that `now` never holds, or is never followed by `after`."""
    if after:
        return f"G ({spell(now, BINDING['->'] + 1)} -> !X {spell(after, TIGHTEST)})"
    never = make("!", now) if len(conjuncts(now)) > 1 else negation(now)
    return f"G {spell(never, TIGHTEST)}"


def _conditions(
    node: Node, must_decide: bool, others: tuple[Node, ...] = ()
) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each condition, with what the others must be for it to be evaluated, left to right, or to decide the outcome."""
    if node.op == "!":
        yield from _conditions(node.args[0], must_decide, others)
    elif node.op in ("&", "|", "->"):
        neutral = _neutral_operands(node)
        for position, operand in enumerate(node.args):
            needed = neutral[:position]
            if must_decide:
                needed += neutral[position + 1 :]
            yield from _conditions(operand, must_decide, (*others, *needed))
    elif node.op != "bool" and node.line is not None:  # one with no line was not written by the user
        yield node, others


def _neutral_operands(node: Node) -> list[Node]:
    """For each operand of `&`, `|` or `->`, the condition that it leaves the outcome to the others."""
    if node.op == "&":
        return list(node.args)
    if node.op == "|":
        return [negation(operand) for operand in node.args]
    premise, conclusion = node.args
    return [premise, negation(conclusion)]


def cover(
    model: Smv, criterion: str, given: Sequence[Test] | None, max_length: int | None, room: Room
) -> tuple[list[Trap], list[CoveringTest]]:
    """The traps, and tests with the items that each covers: the given ones, or else generated ones."""
    traps = Traps(model, criterion, room)
    tests = traps.tests(max_length) if given is None else given
    return traps.all, [CoveringTest(test, traps.covered_by(test)) for test in tests]
