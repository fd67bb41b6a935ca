"""An SMV model as a system of BDDs.

Each variable is coded in binary, as the position of its value in its type, once for now and once for the next state
(`ahead`). Each assignment and constraint becomes a conjunct of the initial states, of the steps, or of both. As in
NuSMV, a value out of range or a division by zero is an error if the types allow it, reachable or not.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.smv.model import Smv
from mbtlab.smv.ordering import bit_order, interleaved
from mbtlab.smv.placing import placed
from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic import numbers
from mbtlab.temporal.symbolic.images import clustered
from mbtlab.temporal.symbolic.space import BDD, Bit, Space, support
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.symbolic.terms import Choice, Scalar, Term, Terms
from mbtlab.temporal.syntax.declarations import SELECTOR, Assignment, Variable
from mbtlab.temporal.syntax.tree import Constant, Node, clauses, name, spell_constant


class _Conjuncts(NamedTuple):
    initial: list[BDD]
    steps: list[BDD]
    fairness: list[BDD]


class SmvEncoding:
    def __init__(self, model: Smv, room: Room) -> None:
        self._model = model
        groups = interleaved(model)
        order = bit_order(model, model.variables.values(), groups)
        self._space = space = Space(len(order), room)
        self._bdd_variables: dict[tuple[str, bool], list[int]] = {
            (variable, ahead): [] for variable in model.variables for ahead in (False, True)
        }
        """Those of each of the model's variables, now and next, lowest bit first."""
        state_bits, inputs = self._allocate_bits(order)
        self._placed = placed(model)
        self._arrange(bit_order(model, self._placed, groups))
        self._owners = {number: key for key, own in self._bdd_variables.items() for number in own}
        self.terms = Terms(space, model.defines, self._term)
        self._valid = {key: self._in_range(*key) for key in self._bdd_variables}
        self.invariants: list[BDD] = []
        """What INVAR and the assignments that always hold say of each state."""
        found = self._constraints()
        initial = space.all(reversed(found.initial))  # from the bottom of the order up, which is quickest
        # Assignments always leave a next state. Only a constraint can rule out every one.
        is_total = not any(constraint.section in ("TRANS", "INVAR") for constraint in model.constraints)
        steps = clustered(found.steps)
        self.system = System(space, state_bits, inputs, initial, steps, found.fairness, is_total=is_total)
        space.task = gettext("Finding the reachable states")

    def _allocate_bits(self, order: list[str]) -> tuple[list[Bit], list[int]]:
        """Make a bit for each entry of the order. Return the bits of the state, and the BDD variables of the inputs."""
        state_bits: list[Bit] = []
        inputs: list[int] = []
        for variable in order:
            bit = self._space.new_bit()
            # High bits come first in the order, so each later bit goes to the front of its variable's list.
            self._bdd_variables[variable, False].insert(0, bit.now)
            self._bdd_variables[variable, True].insert(0, bit.after)
            if self._model.variables[variable].section == "IVAR":
                inputs.append(bit.now)
            else:
                state_bits.append(bit)
        return state_bits, inputs

    def _arrange(self, order: list[str]) -> None:
        """Move the bits to this order. Their numbers stay as declared, and those decide which examples are shown."""
        unplaced = {key: list(own) for key, own in self._bdd_variables.items()}
        blocks = [
            [unplaced[variable, ahead].pop() for _ in entries for ahead in (False, True)]
            for variable, entries in groupby(order)
        ]
        self._space.arrange(blocks)

    def condition(self, node: Node, ahead: bool = False) -> BDD:
        """Where a condition holds. It is an error if something can go wrong in it."""
        result = self.terms.truth(node, ahead)
        self._refuse_hazards()
        return result

    def unchecked_condition(self, node: Node) -> BDD:
        """Where part of a checked condition holds. Its hazards are ignored, since the rest may be what guards it."""
        result = self.terms.truth(node)
        self.terms.hazards.clear()
        return result

    @cached_property
    def typed(self) -> BDD:
        """Where each variable has a value of its type now."""
        return self._space.all(self._valid[name, False] for name in reversed(list(self._model.variables)))

    def bits(self, variables: Iterable[str]) -> BDD:
        """The cube of these variables' present bits, to quantify them away."""
        return self._space.cube(v for name in variables for v in self._bdd_variables[name, False])

    def sample(self, among: BDD, variables: Iterable[str]) -> Row:
        """The values of these variables in one state of a set."""
        own = {name: self._bdd_variables[name, False] for name in variables}
        values = self._space.pick(among, chain(*own.values())).pick_cube() or []
        return {name: self._decode(self._model.variables[name], bits, values) for name, bits in own.items()}

    def possible(self, where: BDD) -> BDD:
        """The part of it in which each variable that it reads has a value of its type."""
        return self._space.all([where, *(self._valid[key] for key in self._variables_read(where))])

    def depends(self, function: BDD, variable: str) -> bool:
        """Whether the variable's value now makes a difference to a function."""
        valid = self._valid[variable, False]
        as_it_is = function & valid
        for_some_value = as_it_is.exists(self.bits([variable])) & valid
        return for_some_value != as_it_is

    def row(self, point: BDD) -> Row:
        """The values at a point. The last state of a run leaves its inputs open, and they are left out."""
        values = point.pick_cube() or []
        row = {}
        for variable in self._model.variables.values():
            own = self._bdd_variables[variable.name, False]
            if not own or values[own[0]] is not None:  # a type with one value needs no bit
                row[variable.name] = self._decode(variable, own, values)
        return row

    def idle(self, steps: BDD) -> frozenset[str]:
        """The inputs that make no difference to these steps."""
        inputs = (v.name for v in self._model.variables.values() if v.section == "IVAR")
        return frozenset(name for name in inputs if not self.depends(steps, name))

    def without_deadlocks(self) -> tuple[BDD, System] | None:
        """The deadlocks, if there are any, and the system in which a run stays in each of them."""
        system, var = self.system, self._space.manager.var
        if not system.dead.satisfiable():
            return None
        stay = self._space.all(var(now).equiv(var(after)) for now, after in reversed(system.bits))
        return system.dead, system.diverted(system.dead, stay)

    def _constraints(self) -> _Conjuncts:
        """All that the model says of its initial states, its steps and its fair runs."""
        initial, steps = self._conjuncts_by_variable()
        fairness = []
        for section, condition in self._model.constraints:
            if section == "FAIRNESS":
                fairness.append(self.condition(condition))
            elif section == "INIT":
                initial += self._conjuncts(condition, ahead=False)
            elif section == "TRANS":
                steps += self._conjuncts(condition, ahead=False)
            else:  # an INVAR holds at the start, and after each step
                now = self._conjuncts(condition, ahead=False)
                initial += now
                self.invariants += now
                steps += self._conjuncts(condition, ahead=True)
        return _Conjuncts(initial, [step for step in steps if not step.valid()], fairness)

    def _conjuncts_by_variable(self) -> tuple[list[BDD], list[BDD]]:
        """For each variable, what its type and its assignments say of the initial states, and of the steps."""
        initial, steps = {}, {}
        for variable in self._placed:
            if variable.section == "IVAR":
                steps[variable.name] = self._valid[variable.name, False]
                continue
            initial[variable.name] = self._valid[variable.name, False]
            steps[variable.name] = self._valid[variable.name, True]
            if variable.section == "FROZENVAR":
                node = name(variable.name)
                steps[variable.name] &= self.terms.same(self.terms.value(node), self.terms.value(node, ahead=True))
        for number, assignment in enumerate(self._model.assignments):
            self._space.task = gettext("Reading `{target}`", target=assignment.target)
            self._space.tick(number)
            if assignment.when == "next":
                steps[assignment.name] &= self._assigned(assignment, target_ahead=True, value_ahead=False)
                continue
            holds_now = self._assigned(assignment, target_ahead=False, value_ahead=False)
            initial[assignment.name] &= holds_now
            if assignment.when == "always":
                self.invariants.append(holds_now)
                steps[assignment.name] &= self._assigned(assignment, target_ahead=True, value_ahead=True)
        return list(initial.values()), list(steps.values())

    def _conjuncts(self, node: Node, ahead: bool) -> list[BDD]:
        """Each conjunct of a condition on its own, so that the relation can stay in small parts."""
        parts = [self.terms.truth(part, ahead) for part in clauses(node)]
        if self.terms.hazards:  # one conjunct may guard another
            self.terms.hazards.clear()
            self.condition(node, ahead)
        return parts

    def _assigned(self, assignment: Assignment, *, target_ahead: bool, value_ahead: bool) -> BDD:
        """Where the assigned variable has one of the values that the assignment offers."""
        choices = self.terms.choices(assignment.value, value_ahead)
        self._refuse_hazards()
        if not value_ahead:  # or else the same value has been checked already
            for choice in choices:
                self._check_range(self._model.variables[assignment.name], choice)
        return self.terms.among(self.terms.value(name(assignment.name), target_ahead), choices)

    def _check_range(self, variable: Variable, choice: Choice) -> None:
        """Raise an error if a choice can give a variable a value outside its type."""
        for term in self._values_to_check(variable, choice):
            outside = choice.where & ~self.terms.among(term, self._type_choices(variable))
            possible = self.possible(outside)
            if possible.satisfiable():
                raise self._range_error(variable, term, outside, possible, choice.line)

    def _values_to_check(self, variable: Variable, choice: Choice) -> Iterable[Term]:
        """Enough of a choice's values that if any is outside the variable's type, one of these is."""
        if not isinstance(choice.first, Scalar):  # a truth value fits, unless the type is {TRUE} or {FALSE}
            return [choice.first] if len(variable.values) == 1 else []
        if choice.last is None:  # a single value
            return [choice.first]

        # The choice is a range. Its ends are constants, so the lower bound of each is its value.
        start = choice.first.number.low
        end = choice.last.low
        offered = range(start, end + 1)
        if isinstance(variable.values, range):  # one range lies within another if both its ends do
            return map(self.terms.constant, [start, end] if offered else [])
        # An enumeration of n values cannot hold n + 1 different numbers, so no more need be tried.
        return map(self.terms.constant, offered[: len(variable.values) + 1])

    def _type_choices(self, variable: Variable) -> list[Choice]:
        """A variable's type, as a set of values."""
        values, true = variable.values, self._space.true
        if isinstance(values, range):
            return [Choice(true, self.terms.constant(values[0]), numbers.fixed(values[-1], true), None)]
        return [Choice(true, self.terms.constant(value), None, None) for value in values]

    def _range_error(self, variable: Variable, term: Term, outside: BDD, possible: BDD, line: int | None) -> MbtError:
        """The error for a value that leaves its type, with an example from the `possible` part of where it does."""
        point = self._space.pick(possible, self._owners)
        example = self._example(outside, point)
        if example:
            message = N_("`{name}` is {type}, but would get {value} when {example}.")
        else:
            message = N_("`{name}` is {type}, but would get {value}.")
        fault = gettext(message, name=variable.name, type=variable.type, value=_value_at(term, point), example=example)
        advice = gettext(
            "Guard this with a `case`, or widen the type. Every value that the types allow counts, reachable or not."
        )
        return MbtError(f"{fault} {advice}", line)

    def _refuse_hazards(self) -> None:
        """Raise an error for the first hazard so far that values of the declared types can bring about."""
        for hazard in self.terms.take_hazards():
            possible = self.possible(hazard.where)
            if possible.satisfiable():
                raise hazard.error(self._example(hazard.where, self._space.pick(possible, self._owners)))

    def _example(self, where: BDD, point: BDD) -> str:
        """The values at a point of the variables that `where` reads, as in `x = 1, next(y) = 2`."""
        values = point.pick_cube() or []
        parts = []
        for variable, ahead in self._variables_read(where):
            value = self._decode(self._model.variables[variable], self._bdd_variables[variable, ahead], values)
            if variable == SELECTOR:
                parts.append(gettext("{process} runs", process=value))
            else:
                target = f"next({variable})" if ahead else variable
                parts.append(f"{target} = {spell_constant(value)}")
        return ", ".join(parts)

    def _variables_read(self, function: BDD) -> list[tuple[str, bool]]:
        """Each of the model's variables that a function depends on, and whether in the next state."""
        return list(dict.fromkeys(self._owners[v] for v in sorted(support(function))))

    def _decode(self, variable: Variable, own: Sequence[int], values: Sequence[bool | None]) -> Constant:
        """The value that a variable's own BDD variables code, given the value of every BDD variable."""
        return variable.values[sum(1 << place for place, v in enumerate(own) if values[v])]

    def _code(self, variable: str, ahead: bool) -> numbers.Number:
        """A variable's bits as a number: the position of its value in its type."""
        bits = [self._space.manager.var(v) for v in self._bdd_variables[variable, ahead]]
        return numbers.unsigned(bits, 2 ** len(bits) - 1, self._space.true)

    def _in_range(self, variable: str, ahead: bool) -> BDD:
        """Where a variable's bits code a value at all. Five values leave three of the eight codes unused."""
        size = numbers.fixed(len(self._model.variables[variable].values), self._space.true)
        return numbers.less(self._code(variable, ahead), size)

    def _term(self, variable: str, ahead: bool) -> Term:
        """A variable's value: for a range, its code plus the lower bound, and else each value where it has its code."""
        values, true = self._model.variables[variable].values, self._space.true
        code = self._code(variable, ahead)
        if isinstance(values, range):
            number = code._replace(high=len(values) - 1)
            return Scalar({}, true, numbers.add(number, numbers.fixed(values[0], true)) if values[0] else number)
        cases = [(numbers.equal(code, numbers.fixed(n, true)), self.terms.constant(v)) for n, v in enumerate(values)]
        return self.terms.select(cases)


def _value_at(term: Term, point: BDD) -> str:
    """A term's value at a point, as SMV spells it."""
    if isinstance(term, BDD):
        return spell_constant((term & point).satisfiable())
    symbol = next((symbol for symbol, where in term.symbols.items() if (where & point).satisfiable()), None)
    return symbol or str(numbers.value_at(term.number, point))
