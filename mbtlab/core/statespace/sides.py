"""Two models side by side: the inputs that a tester can give to both, and what the tester then sees of each.

A tester sees whether an event is accepted, its outputs, the variables that both models have, and the states whose
names both know. An input value that only one model takes counts as refused by the other.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Domain, Value, spell_values
from mbtlab.core.logic.expr import (
    COMPARISONS,
    Expr,
    Op,
    Var,
    all_of,
    any_of,
    is_constant,
    is_text,
    substitute,
    variables,
    within,
)
from mbtlab.core.logic.names import OTHER, hull
from mbtlab.core.messages import gettext, or_list
from mbtlab.core.model import Model
from mbtlab.core.notation import stepper_of
from mbtlab.core.stepping import REFUSALS, Computed, Fault, Move, Stepper, View
from mbtlab.core.testing.sight import OUTPUTS, Sight
from mbtlab.core.trace import Step


class Outcome(NamedTuple):
    """One way that a side reacts, in names that mean the same on both sides."""

    move: Move
    after: Hashable
    when: Expr
    stores: dict[Var, Expr]
    """The variables that are unknown afterwards, under their common names."""
    computed: Mapping[int, Expr] = {}
    """The value of each computed output, by its position."""


class Side:
    """One of the two models."""

    def __init__(self, model: Model, label: str, budget: Budget) -> None:
        self.model, self.label = model, label
        self.stepper: Stepper[Any] = stepper_of(model, budget)
        self.starts = list(self.stepper.initial())
        self.variables = list(self.stepper.view(self.starts[0][1]).values)
        self.binds = self.stepper.parameters is not None
        """Whether its moves come with their values, as a net's do, and leave no input open."""
        at_start = [var for move, _ in self.starts for var in variables(move.when) if not var.unknown]
        of_events = [] if self.binds else [var for event in self.stepper.events for var in self.stepper.inputs(event)]
        self.inputs = {var.name: var for var in (*at_start, *of_events)}
        self.named_values = {value for var in self.inputs.values() for value in var.domain.values}

    def fire(self, configuration: Hashable, step: Step) -> list[tuple[Move, Hashable]]:
        """What the step leads to. An event or a value that the model does not know is refused."""
        try:
            inputs = {name: value for name, value in step.inputs.items() if name in self.inputs}
            return self.stepper.fire(configuration, step.event, inputs)
        except MbtError:
            return [(Move(step.event, fault=Fault.BLANK), configuration)]


class Sides:
    def __init__(self, old: Model, new: Model, budget: Budget, *, sight: Sight | None = None) -> None:
        """With a `sight`, only what a test of the old model would notice in the new one counts."""
        self._sight = sight
        self.both = self.old, self.new = Side(old, "old", budget), Side(new, "new", budget)
        self.shared_variables = [name for name in self.old.variables if name in self.new.variables]
        self.shared_states = old.state_names() & new.state_names()
        if sight:
            self.shared_variables = [name for name in self.shared_variables if name not in sight.unseen]
            self.shared_states = self.shared_states - sight.hidden_states if sight.sees_state else set()
        self.inputs = {name: Var(name, self._common_domain(name)) for name in self.old.inputs | self.new.inputs}
        self._unknowns: dict[str, Var] = {}

    def searched_by(self, budget: Budget) -> Sides:
        return Sides(self.old.model, self.new.model, budget, sight=self._sight)

    def _common_domain(self, name: str) -> Domain:
        """Every value that either model takes. A stated type beats one that was guessed from its use."""
        owners = [side for side in self.both if name in side.inputs]
        first, last = owners[0].inputs[name].domain, owners[-1].inputs[name].domain
        if first.kind != last.kind and not (first.numeric and last.numeric):
            raise MbtError(
                gettext("The input `{name}` has a different type in each model. Make them agree.", name=name)
            )
        stated = [side.inputs[name].domain for side in owners if name in side.model.stated_inputs()]
        if len(stated) != 1:
            return hull(first, last)
        if first.numeric or first.kind == "text":
            return stated[0]
        return first._replace(values=tuple(value for value in hull(first, last).values if value != OTHER))

    def takes(self, side: Side, inputs: Iterable[Var]) -> Expr:
        """When the values of these inputs are among those that the side says it takes."""
        limited = [var for var in inputs if var.domain != self.inputs[var.name].domain]
        stated = side.model.stated_inputs() if limited else set()
        return all_of(within(self.inputs[var.name], var.domain) for var in limited if var.name in stated)

    def outcome(self, side: Side, copy: int, move: Move, after: Hashable, allowed: Expr = True) -> Outcome:
        """A move in common names. `copy` tells apart the configurations that a side may be in at once."""
        stores = {self._common_unknown(side, 0, var): self.translated(side, copy, value) for var, value in move.stores}
        computed = {
            index: self.translated(side, copy, output.value)
            for index, output in enumerate(move.outputs)
            if isinstance(output, Computed)
        }
        return Outcome(move, after, all_of([self.translated(side, copy, move.when), allowed]), stores, computed)

    def translated(self, side: Side, copy: int, expr: Expr) -> Expr:
        if is_constant(expr):
            return expr
        return substitute(expr, {var.name: self._common_term(side, copy, var) for var in variables(expr)})

    def _common_term(self, side: Side, copy: int, var: Var) -> Expr:
        if var.unknown:
            return self._common_unknown(side, copy, var)
        common = self.inputs.get(var.name, var)
        if OTHER not in var.domain.values or common == var:
            return common
        # To this side, a value that only the other names is just "another value".
        is_named = any_of(Op("==", (common, value)) for value in var.domain.values)
        return Op("if", (is_named, common, OTHER))

    def _common_unknown(self, side: Side, copy: int, var: Var) -> Var:
        """A shared variable has one name, since the search goes on only while it is equal on both sides."""
        is_own = var.name in side.variables and var.name not in self.shared_variables
        name = f"{side.label} {copy}: {var.name}" if is_own else var.name
        return self._unknowns.setdefault(name, var._replace(name=name))

    def alike(self, old: Outcome, new: Outcome) -> Expr:
        """When a tester cannot tell the two outcomes apart."""
        answers = self._answers_alike(old, new)
        if answers is False:
            return False
        if self.old.binds and self.new.binds:
            places = self.shared_states
            return self.old.stepper.showing(old.after, places) == self.new.stepper.showing(new.after, places)
        here, there = self.old.stepper.view(old.after), self.new.stepper.view(new.after)
        if self._states_differ(here, there):
            return False
        if old.move.fault and new.move.fault and old.move.event:  # nothing has changed
            return answers
        if old.move.fault:  # an unknown variable keeps its value
            old = old._replace(stores={var: var for var in new.stores})
        if new.move.fault:
            new = new._replace(stores={var: var for var in old.stores})
        values = [self._equal(_value(name, old, here), _value(name, new, there)) for name in self.shared_variables]
        return all_of([answers, *values])

    def _answers_alike(self, old: Outcome, new: Outcome) -> Expr:
        """Two formulas that read differently may give the same value, so computed outputs are compared apart."""
        both = sorted(old.computed.keys() & new.computed.keys())
        first, second = (_without_outputs_at(one.move, both) for one in (old, new))
        if self._sight.tells_answers(first, second) if self._sight else not _words_alike(first, second):
            return False
        if self._sight and OUTPUTS in self._sight.unseen:
            return True
        return all_of(self._equal(old.computed[index], new.computed[index]) for index in both)

    def _states_differ(self, here: View, there: View) -> bool:
        """A state that only one model knows may be any state of the other: it was renamed, merged or split."""
        if set(here.active) == set(there.active):
            return False
        if self.shared_states.issuperset((*here.active, *there.active)):
            return True
        # Some regions have unknown names, but another may still be in two different known states.
        old_states = self.shared_states.intersection((*here.active, *here.enclosing))
        new_states = self.shared_states.intersection((*there.active, *there.enclosing))
        return any(
            side.model.are_exclusive(first, second)
            for first, second in product(old_states - new_states, new_states - old_states)
            for side in self.both
        )

    def _equal(self, old: Expr, new: Expr) -> Expr:
        if old == new:
            return True
        if is_constant(old) and is_constant(new):
            # "Another value" stands for each one that only the other model names.
            if old == OTHER:
                return new in self.new.named_values - self.old.named_values
            return new == OTHER and old in self.old.named_values - self.new.named_values
        return _sort(old) == _sort(new) and Op("==", (old, new))

    def described(self, side: Side, outcomes: Iterable[Outcome], step: Step) -> str:
        """What a side does at a step, in words."""
        own = {name: value for name, value in step.inputs.items() if name in side.inputs}
        stated = side.model.stated_inputs()
        foreign = {n: value for n, value in own.items() if n in stated and not side.inputs[n].domain.holds(value)}
        if foreign:
            return gettext("does not take {values}", values=spell_values(foreign))
        told = set()
        for outcome in outcomes:
            view = side.stepper.view(outcome.after)
            values: dict[str, Value | None] = dict(view.values)
            for var, stored in outcome.move.stores:
                value = substitute(stored, own)
                values[var.name] = value if isinstance(value, Value) else None
            outputs = tuple(
                Computed.of(substitute(output.value, own)) if isinstance(output, Computed) else output
                for output in outcome.move.outputs
            )
            told.add(in_words(outcome.move._replace(outputs=outputs), view._replace(values=values)))
        return or_list(sorted(told))


def in_words(move: Move, view: View) -> str:
    """What a move does, as a list of facts."""
    state = ", ".join(view.active)
    if move.fault in REFUSALS:
        facts = [gettext("refuses, and stays in {state}", state=state) if state else gettext("refuses")]
    elif move.why:
        facts = [gettext("cannot fire: {reason}", reason=move.why)]
    elif not state:
        facts = []
    elif move.event:
        facts = [gettext("goes to {state}", state=state)]
    else:
        facts = [gettext("starts in {state}", state=state)]
    facts += [gettext("outputs {text}", text=text) for text in move.outputs]
    if view.values:
        facts.append(spell_values(view.values))
    return "; ".join(facts) or gettext("accepts it")


def _without_outputs_at(move: Move, positions: list[int]) -> Move:
    if not positions:
        return move
    return move._replace(outputs=tuple("" if index in positions else text for index, text in enumerate(move.outputs)))


def _words_alike(first: Move, second: Move) -> bool:
    if first.fault in REFUSALS and second.fault in REFUSALS:
        # A refusal that names no output leaves the output open.
        return not first.outputs or not second.outputs or first.outputs == second.outputs
    return first.fault == second.fault and first.outputs == second.outputs


def _value(name: str, outcome: Outcome, view: View) -> Expr:
    value = view.values[name]
    if value is not None:
        return value
    return next((stored for var, stored in outcome.stores.items() if var.name == name), OTHER)


def _sort(expr: Expr) -> str:
    """`bool`, `enum` or `number`: only values of one sort can be equal."""
    if is_text(expr):
        return "enum"
    if isinstance(expr, Var):
        return "number" if expr.domain.numeric else expr.domain.kind
    if isinstance(expr, Op):
        if expr.op == "if":
            return _sort(expr.args[1])
        return "bool" if expr.op in ("and", "or", "not", *COMPARISONS) else "number"
    if isinstance(expr, bool):
        return "bool"
    return "enum" if isinstance(expr, str) else "number"
