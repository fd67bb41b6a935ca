"""Runs a machine to completion. Inputs may be left open, and then the run splits on each guard."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values, exact, spell, spell_values
from mbtlab.core.logic.expr import (
    Expr,
    Op,
    Var,
    all_of,
    any_of,
    defined,
    is_constant,
    negate,
    none_of,
    substitute,
    variables,
    within,
)
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import solve
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.machines.model.chart import Arc, Group, Plan
from mbtlab.machines.model.parts import ANY_EVENT, Assign, Output, Raise
from mbtlab.machines.model.reduction import ceilings, idle_variables, read_by
from mbtlab.machines.model.run import Configuration, Run
from mbtlab.machines.model.tree import members

if TYPE_CHECKING:
    from mbtlab.machines.model.structure import Machine

MAX_MICROSTEPS, MAX_SPLITS = 10_000, 60
MAX_BITS, MAX_WAYS = 256, 1024
QUESTION, UNDECIDED, FREE_QUESTIONS = 25, 50_000, 10
"""The effort of a question to the solver, and how many of them each transition may ask for nothing."""


class Interpreter(Stepper[Configuration]):
    lists_refusals = True

    def __init__(self, machine: Machine, budget: Budget, *, reduced: bool = False) -> None:
        self.machine, self.events, self._budget = machine, machine.events, budget
        self._chart, self._tree = machine.chart, machine.tree
        self._names = [variable.name for variable in machine.variables]
        self._domains = {v.name: v.domain for v in (*machine.variables, *machine.inputs)}
        self._inputs = {v.name: v.var for v in machine.inputs}
        self._idle = idle_variables(machine) if reduced else set()
        self._ceilings = ceilings(machine) if reduced else {}
        self._assumed = all_of(machine.assumptions)
        self._alphabet = set(self.events)
        self._divides = any(defined(a.value) is not True for a in machine.actions() if isinstance(a, Assign))
        self._moves: dict[Move, Move] = {}
        self._possible: dict[Expr, bool | None] = {}
        self.effort = -QUESTION * FREE_QUESTIONS * len(machine.transitions)
        self._used: dict[str, tuple[Var, ...]] = {}

    def inputs(self, event: str) -> Sequence[Var]:
        if not self._inputs:
            return ()
        if event not in self._used:
            self._used[event] = tuple(var for var in read_by(self.machine, event) if var.name in self._inputs)
        return self._used[event]

    def assumed(self, c: Configuration) -> Expr:
        return substitute(self._assumed, dict(zip(self._names, c.values, strict=True)))

    def initial(self) -> list[tuple[Move, Configuration]]:
        plan = self._chart.start()
        values = tuple(Var(v.name, v.domain, True) if v.initial is None else v.initial for v in self.machine.variables)
        c = Configuration(plan.active, plan.history, values)
        runs = (done for run in self._take(self._begin(c, {}), plan) for done in self._complete(run, None))
        return [result for run in runs for result in self._finish(run, "", c)]

    def moves(self, c: Configuration) -> Iterator[tuple[Move, Configuration]]:
        for event in self._chart.offers(c.active):
            if event is not None and event in self._alphabet:
                for run in self._complete(self._begin(c, {}), event):
                    yield from self._finish(run, event, c)

    def fire(self, c: Configuration, event: str, inputs: Values) -> list[tuple[Move, Configuration]]:
        known = self._resolve(event)
        run = self._begin(c, self._checked(inputs))
        if run.given is False:
            raise MbtError(f"The inputs {spell_values(inputs)} go against `assume {show(self._assumed)}`.")
        if known is None or known not in self._chart.offers(c.active):
            rows = [self._chart.row_rejects.get(number) for number in members(c.active)]
            if not (row := next(filter(None, reversed(rows)), None)):
                return [(Move(event, fault=Fault.BLANK), c)]
            outputs = tuple(action.text for action in row.actions if isinstance(action, Output))
            return [(Move(event, fired=(row.id,), outputs=outputs, fault=Fault.REJECTED), c)]
        runs = list(self._complete(run, known))
        open_ends = (expr for run in runs for expr in (run.when, *run.env.values()))
        if missing := [var for var in variables(*open_ends) if not var.unknown]:
            example = ", ".join(f"{var.name}={spell(var.domain.default)}" for var in missing)
            raise MbtError(f"`{event}` needs a value for each input that it reads. Write `{event}({example})`.")
        return [result for run in runs for result in self._finish(run, event, c)]

    def view(self, c: Configuration) -> View:
        tree = self._tree
        leaves = tree.names(c.active & tree.leaves)
        enclosing = tuple(name for name in tree.names(c.active & ~tree.leaves & ~1) if tree[name].kind == "state")
        values = {name: None if isinstance(v, tuple) else v for name, v in zip(self._names, c.values, strict=True)}
        final = all(any(tree[outer].final for outer in tree.lineage(name)) for name in leaves)
        return View(leaves, values, final, enclosing)

    def alternatives(self, active: int, event: str | None) -> Iterator[tuple[Expr, tuple[Arc, ...]]]:
        """The arcs that the event can select, and when, whatever the values of the variables."""
        for run, arcs in self._select(Run(active, (), {}, True), event):
            if arcs:
                yield run.when, arcs

    def _resolve(self, event: str) -> str | None:
        if event in self._alphabet:
            return event
        if not self.machine.dotted_events:
            raise MbtError(f"The machine has no event `{event}`.{did_you_mean(event, self.events)}")
        prefixes = (event.rsplit(".", cut)[0] for cut in range(1, event.count(".") + 1))
        return next((name for name in (*prefixes, ANY_EVENT) if name in self._alphabet), None)

    def _checked(self, inputs: Values) -> dict[str, Expr]:
        checked: dict[str, Expr] = {}
        for name, given in inputs.items():
            if name not in self._inputs:
                raise MbtError(f"The machine has no input `{name}`.{did_you_mean(name, self._inputs)}")
            value = exact(given)
            if isinstance(value, str) and OTHER in self._domains[name].values and not self._domains[name].holds(value):
                value = OTHER  # nothing declares the input's values, so it may have one that no guard mentions
            if not isinstance(value, Value) or not self._domains[name].holds(value):
                raise MbtError(f"`{name}` takes {self._domains[name]}, and {given!r} is not such a value.")
            checked[name] = value
        return checked

    def _begin(self, c: Configuration, inputs: dict[str, Expr]) -> Run:
        env = dict(zip(self._names, c.values, strict=True), **inputs)
        return Run(c.active, c.history, env, substitute(self._assumed, env))

    def _can_hold(self, condition: Expr) -> bool | None:
        if not isinstance(condition, tuple):
            return bool(condition)
        if condition not in self._possible:
            self._possible[condition] = possible = solve(condition, self._budget).possible
            self.effort += UNDECIDED if possible is None else QUESTION
        return self._possible[condition]

    def _branch(self, run: Run, condition: Expr) -> Run | None:
        """A copy of the run in which the condition holds, if it can."""
        if condition is False:
            return None
        if condition is True:
            return run.copy()
        when = all_of([run.when, condition])
        possible = self._can_hold(all_of([run.given, when]))
        if possible is False:
            return None
        branch = run.copy()
        branch.splits += when != run.when
        branch.when, branch.sure = when, run.sure and possible is not None
        return branch

    def _complete(self, first: Run, event: str | None) -> Iterator[Run]:
        """Handle the event, then eventless transitions and raised events until the machine rests."""
        chart, todo, work = self._chart, [(first, event)], 0
        while todo:
            run, trigger = todo.pop()
            work += 1
            if run.fault or (trigger is None and not run.queue and not run.active & chart.restless):
                yield run
                continue
            if run.microsteps > MAX_MICROSTEPS or run.splits > MAX_SPLITS or work > 3 * MAX_MICROSTEPS:
                yield run.fail(Fault.LIMIT, "the transitions without an event go on for too long to follow")
                return
            external = run is first and event is not None
            following: list[tuple[Run, str | None]] = []
            for branch, arcs in self._select(run, trigger):
                if valid := tuple(arc for arc in arcs if not arc.rejects):
                    plan = chart.plan(branch.active, branch.history, valid)
                    following += [(after, None) for after in self._take(branch, plan)]
                elif branch.fault:
                    yield branch
                elif external:
                    branch.fired = tuple(arc.id for arc in arcs)
                    branch.outputs = tuple(a.text for arc in arcs for a in arc.actions if isinstance(a, Output))
                    yield branch.fail(Fault.REJECTED if arcs else Fault.GAP)
                elif trigger is not None:
                    following.append((branch, None))
                elif stranded := branch.active & chart.transient:
                    branch.gaps += tuple((name, "") for name in self._tree.names(stranded))
                    yield branch.fail(Fault.GAP)
                elif branch.queue:
                    raised, branch.queue = branch.queue[0], branch.queue[1:]
                    following.append((branch, raised))
                else:
                    yield branch
            todo += reversed(following)

    def _select(self, run: Run, event: str | None) -> Iterator[tuple[Run, tuple[Arc, ...]]]:
        """Each way to pick arcs: every innermost state takes the nearest enabled one around it."""
        tree, env = self._tree, run.env
        groups = self._chart.offers(run.active).get(event, [])
        if self._chart.watched:
            env = env | {name: bool(run.active >> number & 1) for name, number in self._chart.watched}
        ways: list[tuple[Run, int, tuple[tuple[int, Arc], ...]]] = [(run, run.active & tree.leaves, ())]
        for group in groups:
            covers = tree.below[group.source] | 1 << group.source
            pending, ways = ways, []
            if len(pending) > MAX_WAYS:
                yield run.copy().fail(Fault.LIMIT, "the regions can react in too many ways to follow"), ()
                return
            for way, unserved, picked in pending:
                if not (served := unserved & covers):
                    ways.append((way, unserved, picked))
                    continue
                for branch, arc in self._options(way, group, env):
                    if branch.fault:
                        yield branch, ()
                    elif arc:
                        ways.append((branch, unserved & ~covers, (*picked, (served & -served, arc))))
                    else:
                        ways.append((branch, unserved, picked))
        for way, unserved, picked in ways:
            if unserved and event is not None:
                way.gaps += self._gaps(groups, run.active & tree.leaves & ~unserved, event)
            yield way, tuple(arc for _, arc in sorted(picked, key=lambda pair: pair[0]))

    def _options(self, run: Run, group: Group, env: dict[str, Expr]) -> Iterator[tuple[Run, Arc | None]]:
        """The run for each arc that can be enabled, and for none being so."""
        if group.guards:
            run = run.copy()
            run.guards += tuple(
                (name, guard, tuple(substitute(atom, env) for atom in atoms)) for name, guard, atoms in group.guards
            )
        safe = substitute(group.defined, env)
        if broken := self._branch(run, negate(safe)):
            broken.fired += (next(name for name, guard, _ in group.guards if defined(guard) is not True),)
            yield broken.fail(Fault.RANGE, "its guard divides by zero"), None
        enabled = [(arc, when) for arc in group.arcs if (when := substitute(arc.enabled, env)) is not False]
        for index, (arc, when) in enumerate(enabled):
            if branch := self._branch(run, when if safe is True else all_of([safe, when])):
                later = enabled[index + 1 :]
                if later and self._can_hold(all_of([when, any_of(also for _, also in later)])) is not False:
                    branch.rivals += tuple((arc.id, other.id, also) for other, also in later)
                yield branch, arc
        if branch := self._branch(run, all_of([safe, none_of(when for _, when in enabled)])):
            yield branch, None

    def _gaps(self, groups: list[Group], served: int, event: str) -> tuple[tuple[str, str], ...]:
        found: list[tuple[str, str]] = []
        for group in groups:
            if not served & (self._tree.below[group.source] | 1 << group.source):
                found.append((self._tree.states[group.source].name, event))
                served |= 1 << group.source
        return tuple(found)

    def _take(self, run: Run, plan: Plan) -> list[Run]:
        run.active, run.history = plan.active, plan.history
        run.fired += plan.fired
        run.hops += plan.hops
        failed: list[Run] = []
        for action in plan.actions:
            if isinstance(action, Output):
                run.outputs += (action.text,)
            elif isinstance(action, Raise):
                run.queue += (action.event,)
            elif survivor := self._assign(run, action, failed):
                run = survivor
            else:
                return failed
        run.microsteps += 1
        if run.microsteps > 1:
            situation = run.active, run.history, run.env, run.queue
            if situation == run.landmark:
                run.fail(Fault.RANGE, "the transitions without an event never come to rest")
            elif run.microsteps.bit_count() == 1:
                run.landmark = situation
        return [*failed, run]

    def _assign(self, run: Run, action: Assign, failed: list[Run]) -> Run | None:
        """The run after the assignment, if it can succeed. The ways that it cannot go to `failed`."""
        name, domain = action.name, self._domains[action.name]
        value = substitute(action.value, run.env)
        checks = [(substitute(defined(action.value), run.env), "divides by zero")] if self._divides else []
        if isinstance(action.value, Var) and action.value.unknown:
            # What the call gives is not the variable's earlier value, so it needs a name of its own.
            value = Var(f"{name} = {action.value.name}", domain, True)
        elif name not in self._idle and (fits := within(value, domain)) is not True:
            checks.append((fits, f"takes `{name}` outside {domain}"))
        for holds, problem in checks:
            if broken := self._branch(run, negate(holds)):
                failed.append(broken.fail(Fault.RANGE, f"`{name} = {show(action.value)}` {problem}"))
                if not (survivor := self._branch(run, holds)):
                    return None
                run = survivor
        if name not in self._idle:
            if not isinstance(value, tuple | str):
                if value.numerator.bit_length() + value.denominator.bit_length() > MAX_BITS:
                    failed.append(run.fail(Fault.LIMIT, f"`{name}` grows too large to follow"))
                    return None
                value = min(value, self._ceilings.get(name, value))
            run.env = run.env | {name: value}
        return run

    def _finish(self, run: Run, event: str, start: Configuration) -> Iterator[tuple[Move, Configuration]]:
        for when, values in [(run.when, start.values)] if run.fault else self._stored(run):
            sure = run.sure
            if when is not True:
                sure = sure and not any(var.unknown for var in variables(when))
                when = all_of([when, run.given])
            story = run.fired, run.guards, run.outputs, run.fault, run.why, run.hops, run.rivals, run.gaps
            lost = (name for name, value in zip(self._names, values, strict=True) if not is_constant(value))
            stores = () if run.fault else tuple((name, run.env[name]) for name in lost)
            move = Move(event, (), when, *story, sure, stores)
            after = start if run.fault else Configuration(run.active, run.history, values)
            yield self._moves.setdefault(move, move), after

    def _stored(self, run: Run) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
        """The variables after the step: one case for each value that bounded inputs can give them."""
        values = [run.env[name] for name in self._names]
        ranges: dict[Var, Sequence[Value]] = {}
        most = self._budget.values
        for index, value in enumerate(values):
            if isinstance(value, tuple):
                own = {v: () if v.unknown else v.domain.members(most) or () for v in variables(value)}
                if 0 < prod(map(len, (ranges | own).values())) <= most:
                    ranges |= own
                else:
                    values[index] = Var(self._names[index], self._domains[self._names[index]], True)
        if not ranges:
            yield run.when, tuple(values)
            return
        outcomes: dict[tuple[Expr, ...], list[Expr]] = {}
        needed, left_open = all_of([run.given, run.when]), False
        self.effort += prod(map(len, ranges.values()))
        for chosen in product(*ranges.values()):
            env = {var.name: value for var, value in zip(ranges, chosen, strict=True)}
            if self._can_hold(rest := substitute(needed, env)) is not False:
                left_open |= rest is not True
                case = all_of(Op("==", (var, env[var.name])) for var in ranges)
                outcomes.setdefault(tuple(substitute(value, env) for value in values), []).append(case)
        for stored, cases in outcomes.items():
            yield all_of([run.when if left_open else True, any_of(cases)]), stored
