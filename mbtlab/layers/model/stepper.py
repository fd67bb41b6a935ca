"""Steps all the layers together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, Var, all_of, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, Rival, Stepper, View
from mbtlab.layers.model.feeding import FedMachine, Outcomes
from mbtlab.layers.model.structure import Layered
from mbtlab.machines.model.run import Configuration
from mbtlab.processes.model.net import Marking
from mbtlab.processes.model.parts import STATE
from mbtlab.processes.model.stepper import stepper_for

_MAX_GATEWAYS = 100
"""The most gateways that one step passes, since they may form a loop."""


class Situation(NamedTuple):
    tokens: Marking
    """Where the process stands."""
    case: Configuration
    """Where the machine stands."""


class LayeredStepper(Stepper[Situation]):
    """An event that no task sends is the tester's, at any time."""

    def __init__(self, model: Layered, budget: Budget) -> None:
        self._budget = budget
        self._machine = FedMachine(model, budget)
        self._process = stepper_for(model.process, budget) if model.process else None
        self._sends = {send.task: send.event for send in model.sends}
        self._direct = [event for event in model.machine.events if event not in self._sends.values()]
        """The machine's events that the tester causes."""
        self._from_machine: list[Var] = []
        """The inputs of the process that are the machine's state or its variables."""
        self.automatic: set[str] = set()
        """The gateways that the machine decides."""
        if model.process and self._process:
            shown = {STATE, *(variable.name for variable in model.machine.variables)}
            self._from_machine = [var for var in model.process.inputs if var.name in shown]
            for gateway in self._process.decisions:
                inputs = self._process.inputs(gateway)
                if inputs and all(var in self._from_machine for var in inputs):
                    self.automatic.add(gateway)
        self._decided_gateway = cache(self._find_decided_gateway)
        process_events = self._process.events if self._process else ()
        self.events = (*process_events, *self._direct)

    def inputs(self, event: str) -> Sequence[Var]:
        own = [var for var in self._process.inputs(event) if var not in self._from_machine] if self._process else []
        sent = event if event in self._direct else self._sends.get(event)
        return [*own, *(self._machine.inputs(sent) if sent else ())]

    def assumed(self, situation: Situation) -> Expr:
        return self._machine.base.assumed(situation.case)

    def initial(self) -> list[tuple[Move, Situation]]:
        process_start, tokens = self._process.initial()[0] if self._process else (Move(""), ())
        return [
            self._past_gateways(_joined(process_start, machine_start), Situation(tokens, case))
            for machine_start, case in self._machine.base.initial()
        ]

    def moves(self, situation: Situation) -> Iterator[tuple[Move, Situation]]:
        offered = self._machine.moves(situation.case)
        self.effort = self._machine.base.effort
        for move, tokens in self._process_moves(situation):
            sent = self._sends.get(move.event, "")
            yield from self._with_answers(situation, move, tokens, offered.get(sent, []))
        for event in self._direct:
            yield from self._machine_alone(situation, offered.get(event, []))

    def fire(self, situation: Situation, event: str, inputs: Values) -> list[tuple[Move, Situation]]:
        """Take a step of the process, and give the machine the event that it sends; or step the machine alone."""
        if event not in self.events:
            raise self._no_such_step(event)
        if event in self._direct or not self._process:
            return self._machine_alone(situation, self._machine.fire(situation.case, event, inputs))

        sent = self._sends.get(event)
        for_process, for_machine = self._shared_out(event, inputs)
        found: list[tuple[Move, Situation]] = []
        for move, tokens in self._process.fire(
            situation.tokens, event, self._inputs_from_machine(situation) | for_process
        ):
            answers = self._machine.fire(situation.case, sent, for_machine) if sent and not move.fault else []
            answers = [(answer, case) for answer, case in answers if answer.fault is not Fault.BLANK]
            found += self._with_answers(situation, move, tokens, answers)
        return found

    def _shared_out(self, task: str, inputs: Values) -> tuple[dict[str, Value], dict[str, Value]]:
        """The inputs of a task that are for the process, and those for the machine. One may be for both."""
        assert self._process
        sent = self._sends.get(task)
        machine_names = {var.name for var in self._machine.inputs(sent)} if sent else set()
        process_names = {var.name for var in self._process.process.inputs}
        read_from_machine = {var.name for var in self._from_machine}
        for_process = {}
        for_machine = {}
        for name, value in inputs.items():
            if name in machine_names:
                for_machine[name] = value
                if name in process_names and name not in read_from_machine:
                    for_process[name] = value
            elif name in process_names:
                for_process[name] = value
            else:
                hint = did_you_mean(name, [var.name for var in self.inputs(task)])
                raise MbtError(gettext("`{event}` has no input `{name}`.", event=task, name=name) + hint)
        return for_process, for_machine

    def _no_such_step(self, event: str) -> MbtError:
        message = gettext("There is no step `{event}`.", event=event)
        for task, sent in self._sends.items():
            if sent == event:
                return MbtError(message + " " + gettext("The task `{task}` sends it.", task=task))
        return MbtError(message + did_you_mean(event, self.events))

    def _machine_alone(self, situation: Situation, outcomes: Outcomes) -> list[tuple[Move, Situation]]:
        """Moves of the machine in which no task takes part."""
        return [self._past_gateways(move, Situation(situation.tokens, case)) for move, case in outcomes]

    def view(self, situation: Situation) -> View:
        """A run may end when the process has. The machine's states come last."""
        case = self._machine.base.view(situation.case)
        if not self._process:
            return case
        flow = self._process.view(situation.tokens)
        return View(flow.active + case.active, case.values, flow.final, flow.enclosing + case.enclosing)

    def machine_view(self, situation: Situation) -> View:
        return self._machine.base.view(situation.case)

    def _shown_by_machine(self, situation: Situation) -> dict[str, Value]:
        """The machine's known values, and as its state the innermost active one that the process names."""
        view = self.machine_view(situation)
        named_states = next((var.domain.values for var in self._from_machine if var.name == STATE), ())
        innermost_first = (*view.active, *reversed(view.enclosing))
        state = next((name for name in innermost_first if name in named_states), OTHER)
        return {STATE: state} | view.known

    def _inputs_from_machine(self, situation: Situation) -> dict[str, Value]:
        """What the machine shows that the process reads, and would accept as inputs."""
        shown = self._shown_by_machine(situation)
        values = {var: shown.get(var.name, OTHER) for var in self._from_machine}
        return {var.name: value for var, value in values.items() if var.domain.holds(value)}

    def _process_moves(self, situation: Situation) -> Iterator[tuple[Move, Marking]]:
        """The possible moves of the process, with what it reads of the machine filled in."""
        if not self._process:
            return
        shown: dict[str, Expr] = {var.name: var._replace(unknown=True) for var in self._from_machine}
        if self._from_machine:
            shown |= self._shown_by_machine(situation)
        for move, tokens in self._process.moves(situation.tokens):
            when = substitute(move.when, shown)
            if when is False or solve(when, self._budget).possible is False:
                continue
            rivals = tuple(Rival(first, second, substitute(both, shown)) for first, second, both in move.rivals)
            guards = () if when is True else move.guards
            sure = move.sure and not any(var.unknown for var in variables(when))
            yield move._replace(when=when, rivals=rivals, guards=guards, sure=sure), tokens

    def _with_answers(
        self, situation: Situation, move: Move, tokens: Marking, answers: Outcomes
    ) -> Iterator[tuple[Move, Situation]]:
        """Join a move of the process to each answer of the machine. A task is done only if its event is taken."""
        if move.fault:
            yield move, situation
        elif move.event not in self._sends:
            yield self._past_gateways(move, Situation(tokens, situation.case))
        elif not answers:
            state = ", ".join(self.machine_view(situation).active)
            why = gettext(
                "the machine says nothing of `{event}` in {state}", event=self._sends[move.event], state=state
            )
            yield Move(move.event, when=move.when, fault=Fault.RANGE, why=why), situation
        else:
            for answer, case in answers:
                if answer.fault:
                    yield answer._replace(event=move.event), situation
                else:
                    yield self._past_gateways(_joined(move, answer), Situation(tokens, case))

    def _past_gateways(self, move: Move, situation: Situation) -> tuple[Move, Situation]:
        """Extend a move through each gateway that the machine decides."""
        if move.fault or not self.automatic:
            return move, situation
        for _ in range(_MAX_GATEWAYS):
            decided = self._decided_gateway(situation)
            if decided is None:
                break
            way_out, tokens = decided
            move = _joined(move, way_out._replace(rivals=()))
            situation = Situation(tokens, situation.case)
        return move, situation

    def _find_decided_gateway(self, situation: Situation) -> tuple[Move, Marking] | None:
        """The move through an automatic gateway that has just one way out, and that for certain."""
        ways = [(move, tokens) for move, tokens in self._process_moves(situation) if move.event in self.automatic]
        gateways = [move.event for move, _ in ways]
        for move, tokens in ways:
            if move.when is True and not move.fault and gateways.count(move.event) == 1:
                return move, tokens
        return None


def _joined(first: Move, second: Move) -> Move:
    """Two moves as one, under the event of the first."""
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
        chosen=first.chosen + second.chosen,
    )
