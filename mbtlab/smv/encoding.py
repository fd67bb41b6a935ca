"""An SMV model as a system of BDDs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

from mbtlab.core.errors import MbtError
from mbtlab.smv.model import Smv
from mbtlab.smv.ordering import bit_order
from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic import numbers
from mbtlab.temporal.symbolic.space import BDD, Space, support
from mbtlab.temporal.symbolic.system import System, clustered
from mbtlab.temporal.symbolic.terms import Choice, Scalar, Term, Terms
from mbtlab.temporal.syntax.declarations import SELECTOR, Assignment, Variable
from mbtlab.temporal.syntax.tree import Constant, Node, conjuncts, name, spell_constant


class SmvEncoding:
    def __init__(self, model: Smv, room: Room) -> None:
        self._model = model
        order = bit_order(model)
        self._space = space = Space(len(order), room)
        self._numbers: dict[tuple[str, bool], list[int]] = {(n, ahead): [] for n in model.variables for ahead in (0, 1)}  # type: ignore[misc]
        """The BDD variables of each variable, now and next, lowest bit first."""
        bits, inputs = [], []
        for variable, places in groupby(variable for variable, _ in order):
            own = [space.new_bit() for _ in places]
            space.blocks.append([number for bit in own for number in bit])
            self._numbers[variable, False][:0] = [now for now, _ in reversed(own)]
            self._numbers[variable, True][:0] = [after for _, after in reversed(own)]
            if model.variables[variable].section == "IVAR":
                inputs += [now for now, _ in own]
            else:
                bits += own
        self._owners = {v: key for key, own in self._numbers.items() for v in own}
        self.terms = Terms(space, model.defines, self._term)
        self._valid = {key: self._in_range(*key) for key in self._numbers}
        self.invariants: list[BDD] = []
        """What INVAR and the assignments that always hold say of each state."""
        start, parts, fairness = self._constraints()
        self.system = System(space, bits, inputs, space.all(reversed(start)), clustered(parts), fairness)
        space.task = "Finding the reachable states"

    def condition(self, node: Node, ahead: bool = False) -> BDD:
        result = self.terms.truth(node, ahead)
        self._refuse_hazards()
        return result

    def anyhow(self, node: Node) -> BDD:
        """For part of a checked expression, whose guard against what can go wrong may have been left behind."""
        result = self.terms.truth(node)
        self.terms.hazards.clear()
        return result

    @cached_property
    def typed(self) -> BDD:
        """Where each variable has a value of its type now."""
        return self._space.all(self._valid[name, False] for name in reversed(list(self._model.variables)))

    def bits(self, variables: Iterable[str]) -> BDD:
        return self._space.cube(v for name in variables for v in self._numbers[name, False])

    def sample(self, among: BDD, variables: Iterable[str]) -> Row:
        values = among.pick_cube() or []
        return {n: self._decode(self._model.variables[n], self._numbers[n, False], values) for n in variables}

    def possible(self, where: BDD) -> BDD:
        """The part of it in which each variable that it reads has a value of its type."""
        return self._space.all([where, *(self._valid[key] for key in self._read(where))])

    def depends(self, function: BDD, variable: str) -> bool:
        """Whether the variable's value now makes a difference to it."""
        valid = self._valid[variable, False]
        return (function & valid).exists(self.bits([variable])) & valid != function & valid

    def row(self, point: BDD) -> Row:
        values = point.pick_cube() or []
        return {
            variable.name: self._decode(variable, own, values)
            for variable in self._model.variables.values()
            if not (own := self._numbers[variable.name, False]) or values[own[0]] is not None
        }

    def idle(self, steps: BDD) -> frozenset[str]:
        inputs = (v.name for v in self._model.variables.values() if v.section == "IVAR")
        return frozenset(name for name in inputs if not self.depends(steps, name))

    def without_deadlocks(self) -> tuple[BDD, System] | None:
        system, var = self.system, self._space.manager.var
        if not system.dead.satisfiable():
            return None
        stay = self._space.all(var(now).equiv(var(after)) for now, after in reversed(system.bits))
        return system.dead, system.diverted(system.dead, stay)

    def _constraints(self) -> tuple[list[BDD], list[BDD], list[BDD]]:
        """The conjuncts of the initial states and of the steps, and the fairness conditions."""
        model, terms = self._model, self.terms
        start = {v.name: self._valid[v.name, False] for v in model.variables.values() if v.section != "IVAR"}
        steps = {v.name: self._valid[v.name, v.section != "IVAR"] for v in model.variables.values()}
        for variable in model.variables.values():
            if variable.section == "FROZENVAR":
                steps[variable.name] &= terms.same(
                    *(terms.value(name(variable.name), ahead) for ahead in (False, True))
                )
        for n, a in enumerate(model.assignments):
            self._space.task = f"Reading `{a.target}`"
            self._space.tick(n)
            if a.when != "next":
                start[a.name] &= (assigned := self._assigned(a, False, False))
                if a.when == "always":
                    self.invariants.append(assigned)
            if a.when != "init":
                steps[a.name] &= self._assigned(a, True, a.when == "always")
        initial, parts, fairness = list(start.values()), list(steps.values()), []
        for section, node in model.constraints:
            if section == "FAIRNESS":
                fairness.append(self.condition(node))
            if section in ("INIT", "INVAR"):
                initial += (now := self._conjuncts(node, False))
                self.invariants += now * (section == "INVAR")
            if section in ("TRANS", "INVAR"):
                parts += self._conjuncts(node, section == "INVAR")
        return initial, [part for part in parts if not part.valid()], fairness

    def _conjuncts(self, node: Node, ahead: bool) -> list[BDD]:
        parts = [self.terms.truth(part, ahead) for part in conjuncts(node)]
        if self.terms.hazards:  # one conjunct may guard another
            self.terms.hazards.clear()
            self.condition(node, ahead)
        return parts

    def _assigned(self, a: Assignment, target_ahead: bool, value_ahead: bool) -> BDD:
        choices = self.terms.choices(a.value, value_ahead)
        self._refuse_hazards()
        for choice in choices if not value_ahead else ():
            self._check_range(self._model.variables[a.name], choice)
        return self.terms.among(self.terms.value(name(a.name), target_ahead), choices)

    def _check_range(self, variable: Variable, choice: Choice) -> None:
        terms, values, true = self.terms, variable.values, self._space.true
        if not isinstance(choice.first, Scalar):
            candidates: Iterable[Term] = [choice.first] * (len(values) == 1)
        elif choice.last:
            every = range(choice.first.number.low, choice.last.low + 1)
            ends = [*every[:1], *every[-1:]] if isinstance(values, range) else every[: len(values) + 1]
            candidates = map(terms.constant, ends)
        else:
            candidates = [choice.first]
        for term in candidates:
            if isinstance(values, range):
                allowed = [Choice(true, terms.constant(values[0]), numbers.fixed(values[-1], true), None)]
            else:
                allowed = [Choice(true, terms.constant(value), None, None) for value in values]
            outside = choice.where & ~terms.among(term, allowed)
            if (where := self.possible(outside)).satisfiable():
                point = where.pick_cube_dd()
                point &= self._space.all(
                    self._space.manager.not_var(v) for v, bit in enumerate(point.pick_cube() or ()) if bit is None
                )
                raise MbtError(
                    f"`{variable.name}` is {variable.type}, but would get {_value_at(term, point)}"
                    f"{' when ' if self._read(outside) else ''}{self._example(outside, point)}. "
                    "Guard this with a `case`, or widen the type. "
                    "Every value that the types allow counts, reachable or not.",
                    choice.line,
                )

    def _refuse_hazards(self) -> None:
        hazards, self.terms.hazards = self.terms.hazards, []
        for hazard in hazards:
            if (there := self.possible(hazard.where)).satisfiable():
                raise hazard.error(self._example(hazard.where, there))

    def _example(self, where: BDD, point: BDD) -> str:
        values, said = point.pick_cube() or [], []
        for variable, ahead in self._read(where):
            value = spell_constant(
                self._decode(self._model.variables[variable], self._numbers[variable, ahead], values)
            )
            said.append(
                f"{value} runs" if variable == SELECTOR else f"{f'next({variable})' if ahead else variable} = {value}"
            )
        return ", ".join(said)

    def _read(self, function: BDD) -> list[tuple[str, bool]]:
        return list(dict.fromkeys(self._owners[v] for v in sorted(support(function))))

    def _decode(self, variable: Variable, own: Sequence[int], values: Sequence[bool | None]) -> Constant:
        return variable.values[sum(1 << place for place, v in enumerate(own) if values[v])]

    def _code(self, variable: str, ahead: bool) -> numbers.Number:
        bits = [self._space.manager.var(v) for v in self._numbers[variable, ahead]]
        return numbers.unsigned(bits, 2 ** len(bits) - 1, self._space.true)

    def _in_range(self, variable: str, ahead: bool) -> BDD:
        size = numbers.fixed(len(self._model.variables[variable].values), self._space.true)
        return numbers.less(self._code(variable, ahead), size)

    def _term(self, variable: str, ahead: bool) -> Term:
        values, true = self._model.variables[variable].values, self._space.true
        code = self._code(variable, ahead)
        if isinstance(values, range):
            number = code._replace(high=len(values) - 1)
            return Scalar({}, true, numbers.add(number, numbers.fixed(values[0], true)) if values[0] else number)
        cases = [(numbers.equal(code, numbers.fixed(n, true)), self.terms.constant(v)) for n, v in enumerate(values)]
        return self.terms.select(cases)


def _value_at(term: Term, point: BDD) -> str:
    if isinstance(term, BDD):
        return spell_constant((term & point).satisfiable())
    symbol = next((symbol for symbol, where in term.symbols.items() if (where & point).satisfiable()), None)
    return symbol or str(numbers.value_at(term.number, point))
