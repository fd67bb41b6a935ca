"""Steps all the layers together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, Var, all_of, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.solver import solve
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.layers.model.feeding import FedMachine, Outcomes
from mbtlab.machines.model.run import Configuration
from mbtlab.processes.model.net import Marking
from mbtlab.processes.model.parts import STATE
from mbtlab.processes.model.stepper import ProcessStepper

if TYPE_CHECKING:
    from mbtlab.layers.model.structure import Layered

_MAX_DECISIONS = 100


class Situation(NamedTuple):
    tokens: Marking
    case: Configuration


class LayeredStepper(Stepper[Situation]):
    """An event that no task sends is the tester's, at any time."""

    def __init__(self, model: Layered, budget: Budget) -> None:
        self._budget, self._machine = budget, FedMachine(model, budget)
        self._process = ProcessStepper(model.process, budget) if model.process else None
        self._sends = {send.task: send.event for send in model.sends}
        self._direct = [event for event in model.machine.events if event not in self._sends.values()]
        shown = {STATE, *(variable.name for variable in model.machine.variables)}
        self._read = [var for var in model.process.inputs if var.name in shown] if model.process else []
        self.automatic = {
            event
            for event in (self._process.decisions if self._process else ())
            if self._process and (read := self._process.inputs(event)) and all(var in self._read for var in read)
        }
        """The gateways that the machine decides."""
        self.events = (*(self._process.events if self._process else ()), *self._direct)

    def inputs(self, event: str) -> Sequence[Var]:
        own = [var for var in self._process.inputs(event) if var not in self._read] if self._process else []
        sent = event if event in self._direct else self._sends.get(event)
        return [*own, *(self._machine.inputs(sent) if sent else ())]

    def assumed(self, c: Situation) -> Expr:
        return self._machine.base.assumed(c.case)

    def initial(self) -> list[tuple[Move, Situation]]:
        first, tokens = self._process.initial()[0] if self._process else (Move(""), ())
        return [
            self._settled(_joined(first, move), Situation(tokens, case)) for move, case in self._machine.base.initial()
        ]

    def moves(self, c: Situation) -> Iterator[tuple[Move, Situation]]:
        offered = self._machine.moves(c.case)
        self.effort = self._machine.base.effort
        for move, tokens in self._steps(c):
            yield from self._together(c, move, tokens, offered.get(self._sends.get(move.event, ""), []))
        for event in self._direct:
            yield from (self._settled(move, c._replace(case=case)) for move, case in offered.get(event, []))

    def fire(self, c: Situation, event: str, inputs: Values) -> list[tuple[Move, Situation]]:
        if event not in self.events:
            sender = next((task for task, sent in self._sends.items() if sent == event), None)
            hint = f" The task `{sender}` sends it." if sender else did_you_mean(event, self.events)
            raise MbtError(f"There is no step `{event}`.{hint}")
        if event in self._direct or not self._process:
            return [
                self._settled(move, c._replace(case=case)) for move, case in self._machine.fire(c.case, event, inputs)
            ]
        own = {var.name for var in self._process.process.inputs if var not in self._read}
        seen = {var.name: v for var in self._read if var.domain.holds(v := self._seen(c).get(var.name, OTHER))}
        sent, found = self._sends.get(event), list[tuple[Move, Situation]]()
        theirs = {var.name for var in self._machine.inputs(sent)} if sent else set()
        for name in inputs.keys() - own - theirs - {var.name for var in self._read}:
            raise MbtError(
                f"`{event}` has no input `{name}`.{did_you_mean(name, (v.name for v in self.inputs(event)))}"
            )
        passed = {name: value for name, value in inputs.items() if name in own or name not in theirs}
        for move, tokens in self._process.fire(c.tokens, event, seen | passed):
            values = {name: value for name, value in inputs.items() if name in theirs}
            answers = self._machine.fire(c.case, sent, values) if sent and not move.fault else []
            found += self._together(c, move, tokens, [pair for pair in answers if pair[0].fault is not Fault.BLANK])
        return found

    def view(self, c: Situation) -> View:
        """A run may end when the process has. The machine's states come last."""
        case = self._machine.base.view(c.case)
        if not self._process:
            return case
        flow = self._process.view(c.tokens)
        return View(flow.active + case.active, case.values, flow.final, flow.enclosing + case.enclosing)

    def case(self, c: Situation) -> View:
        return self._machine.base.view(c.case)

    def _seen(self, c: Situation) -> dict[str, Value]:
        """What the process reads of the machine. It leaves out what is unknown."""
        view = self.case(c)
        asked = next((var.domain.values for var in self._read if var.name == STATE), ())
        state = next((name for name in (*view.active, *view.enclosing[::-1]) if name in asked), OTHER)
        return {STATE: state} | {name: value for name, value in view.values.items() if value is not None}

    def _steps(self, c: Situation) -> Iterator[tuple[Move, Marking]]:
        unknown: dict[str, Expr] = {var.name: var._replace(unknown=True) for var in self._read}
        seen = unknown | self._seen(c) if self._read else {}
        for move, tokens in self._process.moves(c.tokens) if self._process else ():
            if (when := substitute(move.when, seen)) is not False and solve(when, self._budget).possible is not False:
                rivals = tuple((first, second, substitute(also, seen)) for first, second, also in move.rivals)
                guards = () if when is True else move.guards
                sure = move.sure and not any(var.unknown for var in variables(when))
                yield move._replace(when=when, rivals=rivals, guards=guards, sure=sure), tokens

    def _together(
        self, c: Situation, move: Move, tokens: Marking, answers: Outcomes
    ) -> Iterator[tuple[Move, Situation]]:
        """A task is done only if the machine takes its event."""
        if move.fault or move.event not in self._sends:
            yield (move, c) if move.fault else self._settled(move, c._replace(tokens=tokens))
        elif not answers:
            why = f"the machine says nothing of `{self._sends[move.event]}` in {', '.join(self.case(c).active)}"
            yield Move(move.event, when=move.when, fault=Fault.RANGE, why=why), c
        for answer, case in answers if not move.fault else ():
            if answer.fault:
                yield answer._replace(event=move.event), c
            else:
                yield self._settled(_joined(move, answer), Situation(tokens, case))

    def _settled(self, move: Move, c: Situation) -> tuple[Move, Situation]:
        """Pass each gateway that the machine decides."""
        for _ in range(_MAX_DECISIONS if self.automatic and not move.fault else 0):
            ways = [pair for pair in self._steps(c) if pair[0].event in self.automatic]
            plain = [
                (m, t)
                for m, t in ways
                if m.when is True and not m.fault and sum(o.event == m.event for o, _ in ways) == 1
            ]
            if not plain:
                break
            move, c = _joined(move, plain[0][0]._replace(rivals=())), c._replace(tokens=plain[0][1])
        return move, c


def _joined(first: Move, second: Move) -> Move:
    return first._replace(
        when=all_of([first.when, second.when]),
        fired=first.fired + second.fired,
        guards=first.guards + second.guards,
        outputs=first.outputs + second.outputs,
        fault=first.fault or second.fault,
        why=first.why or second.why,
        hops=first.hops + second.hops,
        rivals=first.rivals + second.rivals,
        gaps=first.gaps + second.gaps,
        sure=first.sure and second.sure,
        stores=first.stores + second.stores,
    )
