"""The layered model. Each part is a whole model of its own, and names tie them together."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Domain, spell
from mbtlab.core.logic.expr import Op, Var
from mbtlab.core.logic.names import OTHER
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, View
from mbtlab.machines.model import Machine, Variable
from mbtlab.machines.model.structure import FEW_VALUES
from mbtlab.processes.model import Process
from mbtlab.processes.model.parts import STATE
from mbtlab.processes.model.stepper import stepper_for
from mbtlab.tables.model import Table
from mbtlab.tables.model.feeds import Supplier, suppliers
from mbtlab.tables.model.parts import domain_of

_HOW_TO_QUOTE = N_('A named value goes in quotes there, as in `grade == "gold"`.')


@dataclass(frozen=True)
class Send:
    """A task of the process sends an event to the machine."""

    task: str
    event: str
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class Layered(Model):
    kind = "layered"
    called = N_("a layered model")

    machine: Machine
    process: Process | None = None
    tables: tuple[Table, ...] = ()
    sends: tuple[Send, ...] = ()

    def __post_init__(self) -> None:
        self._check_sends()
        self._check_tables()
        if self.process:
            for var in self.process.inputs:
                self._check_process_input(var)

    @property
    def parts(self) -> tuple[Model, ...]:
        return (*filter(None, [self.process]), self.machine, *self.tables)

    @cached_property
    def fed(self) -> dict[str, Supplier[Table]]:
        """The machine's inputs that a table supplies, with the action that does."""
        offered = suppliers(self.tables)
        return {v.name: offered[v.name] for v in self.machine.inputs if v.name in offered}

    def fed_by(self, table: Table) -> dict[str, int]:
        """The machine's inputs that this table supplies, with the number of the action that does."""
        return {name: supplier.action for name, supplier in self.fed.items() if supplier.table is table}

    def rule_name(self, table: Table, rule: str) -> str:
        """How a move names a rule: with its table's name in front, unless its own name is enough."""
        return rule if len(self.tables) == 1 and rule not in self.machine.transition else f"{table.name}.{rule}"

    def counts(self) -> dict[str, int]:
        own = self.machine.counts()
        return {
            "tasks": len(self.process.tasks) if self.process else 0,
            "states": own["states"],
            "transitions": own["transitions"],
            "rules": sum(len(table.rules) for table in self.tables),
        }

    def state_names(self) -> set[str]:
        return {name for part in self.parts for name in part.state_names()}

    def elements(self) -> dict[str, object]:
        rules = {self.rule_name(table, rule.name): rule for table in self.tables for rule in table.rules}
        return {**(self.process.elements() if self.process else {}), **rules, **self.machine.elements()}

    def exercised(self, move: Move, after: View) -> list[str]:
        """Of what is active, only the machine's states count. A task that is refused is not done."""
        names = list(self.machine.exercised(move, after))
        if not self.process:
            return names
        own = [name for name in names if name in self.machine.state or name not in self.process.node]
        return [*own, *self.process.exercised(move, after)]

    def hidden_states(self) -> set[str]:
        """The code shows the machine's state, and not where the process stands."""
        return self.machine.hidden_states() | (self.state_names() - self.machine.state_names())

    def files(self) -> list[str]:
        return [*super().files(), *(file for part in self.parts for file in part.files())]

    def are_exclusive(self, first: str, second: str) -> bool:
        return self.machine.are_exclusive(first, second)

    def stated_inputs(self) -> set[str]:
        return {name for part in self.parts for name in part.stated_inputs()}

    def searches(self, budget: Budget) -> list[Budget]:
        """As for its machine. But a gateway that reads an amount is passed by its value, so that must be known."""
        read = {var.name for var in self.process.inputs} if self.process else set()
        if any(one.name in read and not one.domain.members(FEW_VALUES) for one in self.machine.variables):
            return [budget]
        return self.machine.searches(budget)

    def computing_inputs(self) -> set[str]:
        return {name for part in self.parts for name in part.computing_inputs()}

    def untold(self) -> set[str]:
        return self.process.untold() if self.process else set()

    def _check_sends(self) -> None:
        tasks, events = [], self.machine.events
        if self.process:
            tasks = [event for event in stepper_for(self.process, DEFAULT).events if event in self.process.node]
        senders = set()
        for send in self.sends:
            if send.task not in tasks:
                message = gettext("The process has no task `{task}`.", task=send.task)
                raise MbtError(message + did_you_mean(send.task, tasks), send.line)
            if send.event not in events:
                message = gettext("The machine has no event `{event}`.", event=send.event)
                raise MbtError(message + did_you_mean(send.event, events), send.line)
            if send.task in senders:
                raise MbtError(gettext("`{task}` sends an event already. A task sends one.", task=send.task), send.line)
            senders.add(send.task)
        sent = {send.event for send in self.sends}
        for name in events:
            if name in tasks and name not in sent:
                message = gettext(
                    "`{name}` is both a task and an event. Write `{name} sends {name}`, or rename one.", name=name
                )
                raise MbtError(message)

    def _check_tables(self) -> None:
        for table in self.tables:
            if not self.fed_by(table):
                message = gettext(
                    "The machine reads no result of `{table}`. Use one, such as `{action}`, as an input.",
                    table=table.name,
                    action=table.actions[0].name,
                )
                raise MbtError(message)
            if table.collects and not table.aggregation:
                message = gettext(
                    "`{table}` lists its results, and a transition needs one. Change its hit policy.", table=table.name
                )
                raise MbtError(message)
        for variable in self.machine.inputs:
            if variable.name in self.fed:
                self._check_fed_input(variable)

    def _check_fed_input(self, variable: Variable) -> None:
        """Each rule must give the input a value that the machine takes."""
        table, action = self.fed[variable.name]
        domain = variable.domain
        for rule in table.rules:
            value = rule.outputs[action]
            places = {"rule": rule.name, "table": table.name, "name": variable.name}
            if value is None:
                raise MbtError(
                    gettext("{rule} of `{table}` leaves `{name}` blank, and the machine reads it.", **places)
                )
            if isinstance(value, Op | Var):
                continue  # a formula has no value until it runs
            if _sort(domain_of(value)) != _sort(domain) or (variable.declared and not domain.holds(value)):
                message = gettext(
                    "{rule} of `{table}` gives `{name}` the value `{value}`, but the machine takes {domain}.",
                    value=spell(value),
                    domain=domain,
                    **places,
                )
                raise MbtError(message, rule.line, file=table.file)

    def _check_process_input(self, var: Var) -> None:
        """What the process reads of the machine, a variable or its state, must fit the machine."""
        own = next((variable.domain for variable in self.machine.variables if variable.name == var.name), None)
        if own and _sort(own) != _sort(var.domain):
            message = gettext(
                "`{name}` is {own} in the machine, but {other} in the process.",
                name=var.name,
                own=own,
                other=var.domain,
            )
            raise MbtError(f"{message} {gettext(_HOW_TO_QUOTE)}")
        if own or var.name != STATE:
            return
        if var.domain.kind != "enum":
            message = gettext("In the process, compare `{state}` with the name of a state.", state=STATE)
            raise MbtError(f"{message} {gettext(_HOW_TO_QUOTE)}")
        for name in var.domain.values:
            if name != OTHER and name not in self.machine.state:
                message = gettext("The process asks for the state `{name}`, which the machine lacks.", name=name)
                raise MbtError(message + did_you_mean(name, self.machine.state))


def _sort(domain: Domain) -> str:
    """The same for domains whose values can be compared."""
    return "number" if domain.numeric else domain.kind
