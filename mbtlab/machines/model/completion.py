"""Run to completion: an event, then eventless transitions and raised events, until the machine rests.

Each set of arcs that is taken is a microstep. A run branches wherever a guard or a range depends on an open input.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from fractions import Fraction

from mbtlab.core.logic.expr import Expr, Var, defined, negate, substitute, within
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Computed, Fault, Gap
from mbtlab.machines.model.arcs import Arc
from mbtlab.machines.model.branching import Brancher
from mbtlab.machines.model.chart import Chart, Plan
from mbtlab.machines.model.parts import Assign, Output, Raise, Return, outputs_of
from mbtlab.machines.model.reduction import ceilings, idle_variables
from mbtlab.machines.model.run import Run
from mbtlab.machines.model.selection import Selector
from mbtlab.machines.model.structure import Machine

MAX_MICROSTEPS = 10_000
MAX_SPLITS = 60
MAX_BITS = 256
_MAX_WORK = 3 * MAX_MICROSTEPS
"""Microsteps in all the branches of one step."""


class Completer:
    """With `reduced`, it leaves out the values that cannot matter to what the machine does (see `reduction`)."""

    def __init__(self, machine: Machine, brancher: Brancher, *, reduced: bool) -> None:
        self.selector = Selector(machine.chart, brancher, machine.choice_of)
        self._choice_of = machine.choice_of
        self._chart = machine.chart
        self._branch = brancher.branch
        self._domains = {variable.name: variable.domain for variable in machine.variables}
        self._idle = idle_variables(machine) if reduced else set()
        self._ceilings = ceilings(machine) if reduced else {}
        self._any_division = any(defined(assign.value) is not True for assign in machine.assignments)

    def on(self, chart: Chart, brancher: Brancher) -> Completer:
        """A copy that runs on a patched chart of the same machine. Like faulty code, it checks no ranges."""
        twin = copy(self)
        twin._domains = {name: domain.unbounded for name, domain in self._domains.items()}
        twin.selector = Selector(chart, brancher, self._choice_of)
        twin._chart = chart
        return twin

    def complete(self, first: Run, event: str | None) -> Iterator[Run]:
        """Each way for the step to end, depth first: at rest, or with a fault."""
        chart = self._chart
        # Each entry is a run and the event that it handles next. None asks for the transitions that need no event.
        stack = [(first, event)]
        work = 0
        while stack:
            run, trigger = stack.pop()
            work += 1
            at_rest = trigger is None and not run.queue and not run.active & chart.restless
            if run.fault or at_rest:
                yield run
                continue
            if run.microsteps > MAX_MICROSTEPS or run.splits > MAX_SPLITS or work > _MAX_WORK:
                yield run.fail(Fault.LIMIT, gettext("the transitions without an event go on for too long to follow"))
                return
            from_outside = run is first and event is not None
            following: list[tuple[Run, str | None]] = []
            for branch, arcs in self.selector.select(run, trigger):
                firing = tuple([arc for arc in arcs if not arc.rejects])
                if firing:
                    plan = chart.plan(branch.active, branch.history, firing)
                    following += [(after, None) for after in self.take(branch, plan)]
                elif branch.fault:
                    yield branch
                elif from_outside:
                    yield _refused(branch, arcs)
                elif trigger is not None:
                    following.append((branch, None))  # a raised event that nothing handles is dropped
                elif branch.active & chart.transient:
                    yield self._stranded(branch)
                elif branch.queue:
                    raised = branch.queue[0]
                    branch.queue = branch.queue[1:]
                    following.append((branch, raised))
                else:
                    yield branch
            stack += reversed(following)

    def take(self, run: Run, plan: Plan) -> list[Run]:
        """Carry out one microstep. Gives the branches in which an assignment fails, then the one that goes on."""
        run.active = plan.active
        run.history = plan.history
        run.fired += plan.fired
        run.hops += plan.hops
        failed: list[Run] = []
        for action in plan.actions:
            if isinstance(action, Output):
                run.outputs += (action.text,)
            elif isinstance(action, Raise):
                run.queue += (action.event,)
            else:
                if isinstance(action, Return):
                    survivor = self._return(run, action, failed)
                else:
                    survivor = self._assign(run, action, failed)
                if not survivor:
                    return failed
                run = survivor
        if run.count_microstep():
            run.fail(Fault.RANGE, gettext("the transitions without an event never come to rest"))
        return [*failed, run]

    def _stranded(self, run: Run) -> Run:
        """The run has come to a choice where no guard holds."""
        choices = self._chart.tree.names(run.active & self._chart.transient)
        run.gaps += tuple(Gap(choice, event="") for choice in choices)
        return run.fail(Fault.GAP)

    def _return(self, run: Run, action: Return, failed: list[Run]) -> Run | None:
        """The run with the computed output. A branch in which it divides by zero goes to `failed`."""
        safe = substitute(defined(action.value), run.env)
        if broken := self._branch(run, negate(safe)):
            why = gettext("`{assignment}` divides by zero", assignment=f"return {show(action.value)}")
            failed.append(broken.fail(Fault.RANGE, why))
        survivor = self._branch(run, safe) if broken else run
        if survivor:
            survivor.outputs += (Computed.of(substitute(action.value, run.env)),)
        return survivor

    def _assign(self, run: Run, action: Assign, failed: list[Run]) -> Run | None:
        """The run after the assignment, if it can succeed. The branches in which it cannot go to `failed`."""
        name = action.name
        domain = self._domains[name]
        value = substitute(action.value, run.env)

        if self._any_division:
            safe = substitute(defined(action.value), run.env)
            if broken := self._branch(run, negate(safe)):
                why = gettext("`{assignment}` divides by zero", assignment=_written(action))
                failed.append(broken.fail(Fault.RANGE, why))
                if not (survivor := self._branch(run, safe)):
                    return None
                run = survivor
        if name in self._idle:
            return run

        if isinstance(action.value, Var) and action.value.unknown:
            # What a call to unread code gives is not the variable's earlier value, so it needs a name of its own.
            value = Var(f"{name} = {action.value.name}", domain, unknown=True)
        elif (fits := within(value, domain)) is not True and (broken := self._branch(run, negate(fits))):
            why = gettext(
                "`{assignment}` takes `{name}` outside {domain}", assignment=_written(action), name=name, domain=domain
            )
            failed.append(broken.fail(Fault.RANGE, why))
            if not (survivor := self._branch(run, fits)):
                return None
            run = survivor

        if _is_too_large(value):
            failed.append(run.fail(Fault.LIMIT, gettext("`{name}` grows too large to follow", name=name)))
            return None
        if name in self._ceilings and isinstance(value, int):
            value = min(value, self._ceilings[name])
        run.env = run.env | {name: value}
        return run


def _refused(run: Run, rejects: tuple[Arc, ...]) -> Run:
    """The event fires nothing: these `reject` arcs answer it, or with none of them, no guard holds."""
    run.fired = tuple(arc.id for arc in rejects)
    run.outputs = outputs_of((action for arc in rejects for action in arc.actions), run.env)
    return run.fail(Fault.REJECTED if rejects else Fault.GAP)


def _written(action: Assign) -> str:
    return f"{action.name} = {show(action.value)}"


def _is_too_large(value: Expr) -> bool:
    if not isinstance(value, int | Fraction):
        return False
    return value.numerator.bit_length() + value.denominator.bit_length() > MAX_BITS
