"""The layered model. Each part is a whole model of its own, and names tie them together."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from mbtlab.core.budget import DEFAULT
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Domain, spell
from mbtlab.core.logic.names import OTHER
from mbtlab.core.model import Model
from mbtlab.machines.model import Machine
from mbtlab.processes.model import Process
from mbtlab.processes.model.parts import STATE
from mbtlab.processes.model.stepper import ProcessStepper
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import suppliers
from mbtlab.tables.model.parts import domain_of

_QUOTE = ' A named value goes in quotes there, as in `grade == "gold"`.'


@dataclass(frozen=True)
class Send:
    task: str
    event: str
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class Layered(Model):
    kind = "layered"
    called = "a layered model"

    machine: Machine
    process: Process | None = None
    tables: tuple[Table, ...] = ()
    sends: tuple[Send, ...] = ()

    def __post_init__(self) -> None:
        self._check_sends()
        self._check_tables()
        for var in self.process.inputs if self.process else ():
            own = next((v.domain for v in self.machine.variables if v.name == var.name), None)
            if own and _sort(own) != _sort(var.domain):
                raise MbtError(f"`{var.name}` is {own} in the machine, but {var.domain} in the process.{_QUOTE}")
            if var.name == STATE and not own:
                if var.domain.kind != "enum":
                    raise MbtError(f"In the process, compare `{STATE}` with the name of a state.{_QUOTE}")
                for name in (value for value in var.domain.values if value not in (OTHER, *self.machine.state)):
                    hint = did_you_mean(name, self.machine.state)
                    raise MbtError(f"The process asks for the state `{name}`, which the machine lacks.{hint}")

    @property
    def parts(self) -> tuple[Model, ...]:
        return (*filter(None, [self.process]), self.machine, *self.tables)

    @cached_property
    def fed(self) -> dict[str, tuple[Table, int]]:
        """The machine's inputs that a table supplies, with the action that does."""
        offered = suppliers(self.tables)
        return {v.name: offered[v.name] for v in self.machine.inputs if v.name in offered}

    def rule_name(self, table: Table, rule: str) -> str:
        """How a move names a rule: after its table, unless that is plain."""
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

    def files(self) -> list[str]:
        return [*super().files(), *(file for part in self.parts for file in part.files())]

    def are_exclusive(self, first: str, second: str) -> bool:
        return self.machine.are_exclusive(first, second)

    def stated_inputs(self) -> set[str]:
        return {name for part in self.parts for name in part.stated_inputs()}

    def computing_inputs(self) -> set[str]:
        return {name for part in self.parts for name in part.computing_inputs()}

    def untold(self) -> set[str]:
        return self.process.untold() if self.process else set()

    def _check_sends(self) -> None:
        steps = []
        if self.process:
            steps = [event for event in ProcessStepper(self.process, DEFAULT).events if event in self.process.node]
        for index, send in enumerate(self.sends):
            if send.task not in steps:
                raise MbtError(f"The process has no task `{send.task}`.{did_you_mean(send.task, steps)}", send.line)
            if send.event not in self.machine.events:
                hint = did_you_mean(send.event, self.machine.events)
                raise MbtError(f"The machine has no event `{send.event}`.{hint}", send.line)
            if any(other.task == send.task for other in self.sends[:index]):
                raise MbtError(f"`{send.task}` sends an event already. A task sends one.", send.line)
        for name in (event for event in self.machine.events if event in steps):
            if not any(send.event == name for send in self.sends):
                raise MbtError(f"`{name}` is both a task and an event. Write `{name} sends {name}`, or rename one.")

    def _check_tables(self) -> None:
        for table in self.tables:
            if not any(source is table for source, _ in self.fed.values()):
                name = table.actions[0].name
                raise MbtError(
                    f"The machine reads no result of `{table.name}`. Use one, such as `{name}`, as an input."
                )
            if table.collects and not table.aggregation:
                raise MbtError(f"`{table.name}` lists its results, and a transition needs one. Change its hit policy.")
        for one in (one for one in self.machine.inputs if one.name in self.fed):
            table, index = self.fed[one.name]
            for rule in table.rules:
                value = rule.outputs[index]
                if value is None:
                    raise MbtError(
                        f"{rule.name} of `{table.name}` leaves `{one.name}` blank, and the machine reads it."
                    )
                if isinstance(value, tuple):
                    continue
                if _sort(domain_of(value)) != _sort(one.domain) or (one.declared and not one.domain.holds(value)):
                    given = f"{rule.name} of `{table.name}` gives `{one.name}` the value `{spell(value)}`"
                    raise MbtError(f"{given}, but the machine takes {one.domain}.", rule.line, file=table.file)


def _sort(domain: Domain) -> str:
    return "number" if domain.numeric else domain.kind
