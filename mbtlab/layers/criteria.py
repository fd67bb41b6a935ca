"""The criteria of each layer, met by runs of the whole."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, variables
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step
from mbtlab.layers.model import Layered
from mbtlab.machines import criteria as machines
from mbtlab.machines.model import Assign, Machine
from mbtlab.processes import criteria as processes
from mbtlab.tables.criteria import RuleEdges
from mbtlab.tables.model import Table
from mbtlab.tables.model.stepper import DECIDE

_OF_PROCESS = ("tasks", "flows", "paths")
NAMES = (*machines.NAMES[:6], "rules", "boundaries", *_OF_PROCESS)


def criterion(model: Layered, name: str, budget: Budget) -> Criterion:
    if name not in _OF_PROCESS:
        own = None if name in ("rules", "boundaries") else machines.criterion(model.machine, name, budget)
        with_rules = name in ("rules", "transitions", "0-switch", "all-transitions")
        return Layers(model, own, rules=with_rules, edges=name == "boundaries")
    if not model.process:
        raise MbtError(f"These layers have no process, so they have no {name}.")
    return Layers(model, processes.criterion(model.process, name, budget))


def expect(model: Layered, moment: Moment, plain: Expect) -> Expect:
    """The code shows the machine's state. Where the process stands, and its check points, are for a person."""
    checks = {check for node in model.process.nodes for check in node.checks} if model.process else set()
    own = plain._replace(
        state=[name for name in plain.state if name in model.machine.state],
        inside=[name for name in plain.inside if name in model.machine.state],
        outputs=[text for text in plain.outputs if text not in checks],
        checks=[text for text in plain.outputs if text in checks],
    )
    return machines.expect(model.machine, moment, own)


class Layers(Criterion):
    """Shows one layer's criterion its share of each move. A rule counts when a transition uses its result."""

    flaky = ("nondeterminism", "rule-conflict")

    def __init__(self, model: Layered, part: Criterion | None, *, rules: bool = False, edges: bool = False) -> None:
        twin = part.model if part and isinstance(part.model, Machine) else model.machine
        super().__init__(model if twin is model.machine else replace(model, machine=twin))
        self._part = part = part or Criterion(twin)
        self.items, self.refusals, self.listed = part.items, part.refusals, part.listed
        self.untestable, self.suspect = model.machine.internal, bool(model.tables)
        self._own = twin.transition.keys() if isinstance(part.model, Machine) else None
        self._sends = {send.task: send.event for send in model.sends}
        self._users: dict[str, set[str]] = {}
        self._wishes: dict[str, list[tuple[str, Expr]]] = {}
        stored = {variable.name for variable in twin.variables}
        for table in model.tables if rules or edges else ():
            users, limits = _users(model, table), RuleEdges(table) if edges else None
            for rule in table.rules:
                name = model.rule_name(table, rule.name)
                self._users[name] = users
                hit = Move(DECIDE, when=table.matching[rule.name], fired=(rule.name,))
                wanted = limits.conditional_items(hit) if limits else [(rule.name, True)]
                self._wishes[name] = [
                    (self.add(f"{table.name} {item}", name), wish)
                    for item, wish in wanted
                    if stored.isdisjoint(var.name for var in variables(wish))
                ]

    def advance(self, memory: Any, move: Move, before: View, after: View) -> tuple[Hashable, Iterable[str]]:
        if self._own is not None:
            event = move.event if move.fault is Fault.BLANK else self._sends.get(move.event, move.event)
            if move.fault is Fault.BLANK and event in self._sends.values():
                return memory, ()  # the process refuses the task, and the machine hears nothing
            move = move._replace(event=event, fired=tuple(name for name in move.fired if name in self._own))
        return self._part.advance(memory, move, before, after)

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        hit = (name for name in move.fired if name in self._users)
        used = (name for name in hit if not self._users[name] or self._users[name].intersection(move.fired))
        return [wish for name in used for wish in self._wishes[name] if not move.fault]

    def attempts(self, stepper: Stepper[Any], c: Hashable, offered: Collection[str]) -> Iterable[Step]:
        return self._part.attempts(stepper, c, offered)

    def accepted_elsewhere(self, event: str) -> Expr:
        return self._part.accepted_elsewhere(self._sends.get(event, event))

    def reason(self, item: str, seen: Collection[str]) -> str:
        if self.items[item] and self.items[item][0] in self._users:
            return "no run uses the rule" + " there" * (":" in item)
        own = self._part.reason(item, seen)
        return "the process never tries it" if self._sends and own == machines.HANDLED else own


def _users(model: Layered, table: Table) -> set[str]:
    """The transitions that read a result of the table, and each `else` beside them."""
    fed = {name for name, (source, _) in model.fed.items() if source is table}
    valid = [t for t in model.machine.transitions if not t.rejects]

    def reads(*exprs: Expr) -> bool:
        return any(var.name in fed for var in variables(*exprs))

    guarded = {(t.source, t.event) for t in valid if reads(t.guard)}
    return {
        t.id
        for t in valid
        if reads(t.guard, *(action.value for action in t.actions if isinstance(action, Assign)))
        or (t.otherwise and (t.source, t.event) in guarded)
    }
