"""A machine as a `Stepper`. Inputs may be left open, and then a step has one move for each way through its guards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import product
from math import prod

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values, exact, spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, has_unknown, is_constant, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Computed, Fault, Move, Stepper, View
from mbtlab.core.trace import value_text
from mbtlab.machines.model.arcs import Arc
from mbtlab.machines.model.branching import Brancher
from mbtlab.machines.model.completion import Completer
from mbtlab.machines.model.parts import ANY_EVENT, Transition, outputs_of
from mbtlab.machines.model.reduction import amounts, read_by
from mbtlab.machines.model.run import Configuration, Run
from mbtlab.machines.model.structure import Machine
from mbtlab.machines.model.tree import ONLY_ROOT

FREE_QUESTIONS = 10
"""How many questions to the solver each transition may ask before they count as effort."""

Outcome = tuple[Move, Configuration]
Stored = tuple[Expr, ...]
"""The value of each variable, in the order in which they are declared."""


class Interpreter(Stepper[Configuration]):
    lists_refusals = True

    def __init__(self, machine: Machine, budget: Budget, *, reduced: bool = False) -> None:
        self.machine = machine
        self.events = machine.events
        self.internal = machine.internal
        self._budget = budget
        self._chart = machine.chart
        self._brancher = Brancher(budget, free_questions=FREE_QUESTIONS * len(machine.transitions))
        self._completer = Completer(machine, self._brancher, reduced=reduced)
        self._alphabet = set(self.events)
        self._names = [variable.name for variable in machine.variables]
        self._inputs = {one.name: one.var for one in machine.inputs}
        self._assumed = all_of(machine.assumptions)
        self._amounts = amounts(machine, budget.values, reduced=reduced) if budget.symbolic else {}
        self._picks = {t.id: t.stands_for or (t.id,) for t in machine.transitions if t.id in machine.choice_of}
        self._shared_moves: dict[Move, Move] = {}
        self._inputs_read: dict[str, tuple[Var, ...]] = {}

    def patched(self, transitions: Sequence[Transition], priorities: Sequence[tuple[str, str]]) -> Interpreter:
        """A copy for a mutant, in which these transitions replace all that their states had for their events."""
        twin = copy(self)
        twin._chart = self._chart.patched(transitions, priorities)
        twin._completer = self._completer.on(twin._chart, self._brancher)
        return twin

    def inputs(self, event: str) -> Sequence[Var]:
        if not self._inputs:
            return ()
        if event not in self._inputs_read:
            self._inputs_read[event] = tuple(var for var in read_by(self.machine, event) if var.name in self._inputs)
        return self._inputs_read[event]

    def assumed(self, configuration: Configuration) -> Expr:
        return substitute(self._assumed, dict(zip(self._names, configuration.values, strict=True)))

    def initial(self) -> list[Outcome]:
        plan = self._chart.start()
        values = tuple(one.unknown if one.initial is None else one.initial for one in self.machine.variables)
        start = Configuration(plan.active, plan.history, values)
        outcomes: list[Outcome] = []
        for entered in self._completer.take(self._begin(start, {}), plan):
            for run in self._completer.complete(entered, None):
                outcomes += self._outcomes(run, "", start)
        return outcomes

    def moves(self, configuration: Configuration) -> Iterator[Outcome]:
        for event in self._chart.offers(configuration.active):
            if event is not None and event in self._alphabet:
                yield from self.moves_of(configuration, event)
        self.effort = self._brancher.effort

    def moves_of(self, configuration: Configuration, event: str) -> Iterator[Outcome]:
        if event in self._chart.offers(configuration.active):
            for run in self._completer.complete(self._begin(configuration, {}), event):
                yield from self._outcomes(run, event, configuration)

    def fire(self, configuration: Configuration, event: str, inputs: Values) -> list[Outcome]:
        known_event = self._known_as(event)
        first = self._begin(configuration, {name: self._checked(name, value) for name, value in inputs.items()})
        if first.given is False:
            raise MbtError(
                gettext(
                    "The inputs {inputs} go against `assume {assumption}`.",
                    inputs=spell_values(inputs),
                    assumption=show(self._assumed),
                )
            )
        if known_event is None or known_event not in self._chart.offers(configuration.active):
            return [(self._unhandled(first, event), configuration)]
        runs = list(self._completer.complete(first, known_event))
        _require_inputs(event, runs)
        return [outcome for run in runs for outcome in self._outcomes(run, event, configuration)]

    def view(self, configuration: Configuration) -> View:
        tree = self._chart.tree
        leaves = tree.names(configuration.active & tree.leaves)
        around = tree.names(configuration.active & ~tree.leaves & ~ONLY_ROOT)
        values = zip(self._names, configuration.values, strict=True)
        return View(
            active=leaves,
            values={name: None if isinstance(value, Var | Op) else value for name, value in values},
            final=all(any(tree[outer].final for outer in tree.lineage(leaf)) for leaf in leaves),
            enclosing=tuple(name for name in around if tree[name].kind == "state"),
        )

    def alternatives(self, active: int, event: str | None) -> Iterator[tuple[Expr, tuple[Arc, ...]]]:
        """The arcs that the event can select, and when, whatever the values of the variables."""
        all_open = Run(active, history=(), env={}, given=True)
        for run, arcs in self._completer.selector.select(all_open, event):
            if arcs:
                yield run.when, arcs

    def _known_as(self, event: str) -> str | None:
        """The event under which the machine knows this one. In SCXML, `a.b.c` may be known as `a.b`, `a` or `*`."""
        if event in self._alphabet:
            return event
        if not self.machine.dotted_events:
            message = gettext("The machine has no event `{event}`.", event=event)
            raise MbtError(message + did_you_mean(event, self.events))
        prefixes = [event.rsplit(".", cuts)[0] for cuts in range(1, event.count(".") + 1)]
        return next((name for name in (*prefixes, ANY_EVENT) if name in self._alphabet), None)

    def _unhandled(self, run: Run, event: str) -> Move:
        """The move for an event that has no transition here: a `reject *` answers it, or its cell is blank."""
        reject = self._chart.row_reject(run.active)
        if reject is None:
            return Move(event, fault=Fault.BLANK)
        return Move(event, fired=(reject.id,), outputs=outputs_of(reject.actions, run.env), fault=Fault.REJECTED)

    def _checked(self, name: str, given: object) -> Value:
        """The value that was given for an input, as the machine holds it."""
        if name not in self._inputs:
            raise MbtError(gettext("The machine has no input `{name}`.", name=name) + did_you_mean(name, self._inputs))
        domain = self._inputs[name].domain
        value = exact(given)
        if isinstance(value, str) and OTHER in domain.values and not domain.holds(value):
            return OTHER  # nothing declares the input's values, so it may have one that no guard mentions
        if not isinstance(value, Value) or not domain.holds(value):
            message = gettext(
                "`{name}` takes {domain}, and {value} is not such a value.", name=name, domain=domain, value=repr(given)
            )
            raise MbtError(message)
        return value

    def _begin(self, configuration: Configuration, inputs: dict[str, Expr]) -> Run:
        env = dict(zip(self._names, configuration.values, strict=True), **inputs)
        return Run(configuration.active, configuration.history, env, substitute(self._assumed, env))

    def _outcomes(self, run: Run, event: str, start: Configuration) -> Iterator[Outcome]:
        """The moves of a finished run, and where they lead."""
        if run.fault:
            yield self._move(run, event, run.when, stores=()), start
            return
        for when, values in self._stored(run):
            stores = tuple([(value, run.env[value.name]) for value in values if isinstance(value, Var)])
            yield self._move(run, event, when, stores), Configuration(run.active, run.history, values)

    def _move(self, run: Run, event: str, when: Expr, stores: tuple[tuple[Var, Expr], ...]) -> Move:
        sure = run.sure
        if when is not True:
            sure = sure and not has_unknown(when)
            when = all_of([when, run.given])
        move = Move(
            event,
            when=when,
            fired=run.fired,
            guards=run.guards,
            outputs=run.outputs,
            fault=run.fault,
            why=run.why,
            hops=run.hops,
            rivals=run.rivals,
            gaps=run.gaps,
            sure=sure,
            stores=stores,
            chosen=tuple([pick for name in run.fired for pick in self._picks.get(name, ())]) if self._picks else (),
        )
        return self._shared_moves.setdefault(move, move)

    def _stored(self, run: Run) -> list[tuple[Expr, Stored]]:
        """The variables after the step, and when they are so.

        A variable that is computed from open inputs gets one case for each value, while those are few enough. Beyond
        that it becomes unknown, as an amount does in a symbolic search.
        """
        values = [run.env[name] for name in self._names]
        to_try: dict[Var, Sequence[Value]] = {}
        for index, value in enumerate(values):
            name = self._names[index]
            if name in self._amounts and value not in self._amounts[name]:
                values[index] = self.machine.variables[index].unknown
                continue
            if is_constant(value):
                continue
            with_these = to_try | {var: self._values_of(var) for var in variables(value)}
            if 0 < prod(map(len, with_these.values())) <= self._budget.values:
                to_try = with_these
            else:
                values[index] = self.machine.variables[index].unknown
        if not to_try:
            return [(run.when, tuple(values))]
        return self._cases(run, values, to_try)

    def _values_of(self, var: Var) -> Sequence[Value]:
        """All the values of an input. None of them if they are too many to try, or if this is an unknown."""
        return () if var.unknown else var.domain.members(self._budget.values) or ()

    def _cases(self, run: Run, values: list[Expr], to_try: dict[Var, Sequence[Value]]) -> list[tuple[Expr, Stored]]:
        """Try each combination of these inputs that the run allows, and group them by what they store."""
        self._brancher.effort += prod(map(len, to_try.values()))
        needed = all_of([run.given, run.when])
        needs_other_inputs = False
        cases: dict[Stored, list[Expr]] = {}
        for combination in product(*to_try.values()):
            env = {var.name: value for var, value in zip(to_try, combination, strict=True)}
            rest = substitute(needed, env)
            if self._brancher.can_hold(rest) is False:
                continue
            if rest is not True:
                needs_other_inputs = True
            stored = tuple(substitute(value, env) for value in values)
            cases.setdefault(stored, []).append(all_of(Op("==", (var, env[var.name])) for var in to_try))
        also = run.when if needs_other_inputs else True
        return [(all_of([also, any_of(combinations)]), stored) for stored, combinations in cases.items()]


def _require_inputs(event: str, runs: list[Run]) -> None:
    """Refuse a firing whose result still depends on an input that was not given."""
    results = [expr for run in runs for expr in (run.when, *run.env.values())]
    results += [output.value for run in runs for output in run.outputs if isinstance(output, Computed)]
    missing = [var for var in variables(*results) if not var.unknown]
    if missing:
        example = ", ".join(f"{var.name}={value_text(var.domain.default)}" for var in missing)
        message = gettext(
            "`{event}` needs a value for each input that it reads. Write `{event}({example})`.",
            event=event,
            example=example,
        )
        raise MbtError(message)
