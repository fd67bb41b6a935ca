"""The arrows of the state machines inside an SMV model."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from mbtlab.smv.cases import Branch, leaves
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.smv.model.structure import title
from mbtlab.smv.roles import Roles
from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.syntax.tree import (
    TRUE,
    Constant,
    Node,
    conjunction,
    conjuncts,
    constant,
    is_true,
    make,
    name,
    negation,
)


class Arrow(NamedTuple):
    id: str
    variable: str
    source: Constant
    guard: Node
    target: Constant

    @property
    def step(self) -> Node:
        """The condition that a step takes it."""
        before, after = is_at(self.variable, self.source), is_at(self.variable, self.target)
        return make("&", before, self.guard, make("next", after))


def is_at(variable: str, value: Constant) -> Node:
    """The condition that a variable has this value."""
    if isinstance(value, bool):
        return name(variable) if value else make("!", name(variable))
    return make("=", name(variable), constant(value))


class Arrows:
    """One for each branch of a machine's `case`, and each source and target that it has. Staying by default is none."""

    def __init__(self, model: Smv, encoding: SmvEncoding, roles: Roles) -> None:
        self._model = model
        self._encoding = encoding
        self._holds = cache(encoding.unchecked_condition)
        self.all: list[Arrow] = []
        self.shadowed: list[tuple[str, Branch]] = []
        """The branches that apply for no values at all, each with its variable."""
        for variable in roles.machines:
            self._add_machine(variable)

    def reached(self, wanted: Sequence[Node], earlier: Sequence[Node]) -> Node:
        """That the wanted conditions hold and the earlier ones do not, in as few words as will do."""
        parts = [conjunction(wanted)]
        where = self._holds(parts[0]) & self._encoding.typed
        for condition in earlier:
            if (where & self._holds(condition)).satisfiable():  # or else it is ruled out already
                parts.append(negation(conjunction(self._not_implied(condition, where) or [condition])))
                where &= ~self._holds(condition)
        return conjunction(parts)

    def _not_implied(self, condition: Node, where: BDD) -> list[Node]:
        """The conjuncts of a condition that do not go without saying in these states."""
        return [part for part in conjuncts(condition) if (where & ~self._holds(part)).satisfiable()]

    def _add_machine(self, variable: str) -> None:
        """Add the arrows of one variable: from the branches of its `next`, or if it has none, from the steps."""
        values = self._model.variables[variable].values
        at = {value: self._holds(is_at(variable, value)) & self._encoding.typed for value in values}
        for assignment in self._model.assignments:
            if assignment.when == "next" and assignment.name == variable:
                for branch in leaves(assignment.value):
                    self._add_branch(variable, branch, at)
                return
        for source in values:
            after = self._encoding.system.successors(at[source])
            for target in values:
                if target != source and (after & at[target]).satisfiable():
                    self._add(variable, source, TRUE, target)

    def _add_branch(self, variable: str, branch: Branch, at: dict[Constant, BDD]) -> None:
        """Add an arrow for each source and target of one branch. `at` has the states with each value."""
        stays_by_default = is_true(branch.condition) and branch.result.op == "name" and branch.result.value == variable
        if stays_by_default:
            return
        space, terms = self._encoding.system.space, self._encoding.terms
        applies = space.all(map(self._holds, [*branch.outer, branch.condition]))
        applies &= ~space.any(map(self._holds, branch.earlier))
        results = terms.choices(branch.result)
        leads_to = {value: terms.among(terms.constant(value), results) for value in at}
        sources = [value for value in at if (applies & at[value]).satisfiable()]
        if not sources:
            self.shadowed.append((variable, branch))
        for source in sources:
            condition = self.reached([is_at(variable, source), *branch.outer, branch.condition], branch.earlier)
            guard = conjunction(self._not_implied(condition, at[source]))
            leaving = applies & at[source]
            for target in at:
                if (leaving & leads_to[target]).satisfiable():
                    self._add(variable, source, guard, target)

    def _add(self, variable: str, source: Constant, guard: Node, target: Constant) -> None:
        self.all.append(Arrow(f"T{len(self.all) + 1}", variable, source, guard, target))


def outline(model: Smv, room: Room) -> list[Arrow]:
    """The job that finds a model's arrows for its picture."""
    return Arrows(model, SmvEncoding(model, room), Roles(model)).all


def taken(model: Smv, states: Sequence[Row], room: Room) -> dict[str, int]:
    """For each arrow that a run takes, the last of its states from which it does."""
    encoding = SmvEncoding(model, room)
    system = encoding.system
    arrows = Arrows(model, encoding, Roles(model)).all

    def point(row: Row) -> BDD:
        tests = (is_at(variable, row[title(variable)]) for variable in model.variables if title(variable) in row)
        return encoding.unchecked_condition(conjunction(tests))

    last_taken = {}
    for position, (before, after) in enumerate(pairwise(states)):
        target = point(after).exists(system.space.cube(system.inputs))  # its inputs belong to the following step
        step = point(before) & system.primed(target)
        for arrow in arrows:
            if (step & encoding.unchecked_condition(arrow.step)).satisfiable():
                last_taken[arrow.id] = position
    return last_taken
