"""The criteria of each layer, met by runs of the whole."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, variables
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step
from mbtlab.layers.model import Layered
from mbtlab.machines import criteria as machines
from mbtlab.machines.model import Assign, Machine, Return
from mbtlab.processes import criteria as processes
from mbtlab.tables.criteria import RuleEdges
from mbtlab.tables.model import Table
from mbtlab.tables.model.stepper import DECIDE

_OF_PROCESS = ("tasks", "flows", "paths")
_OF_TABLES = ("rules", "boundaries")
_OF_MACHINE = machines.NAMES[:6]  # the rest are about its guards
NAMES = (*_OF_MACHINE, *_OF_TABLES, *_OF_PROCESS)
_WITH_RULES = ("rules", "transitions", "0-switch", "all-transitions")
"""The criteria under which each rule of each table is an item too."""


def criterion(model: Layered, name: str, budget: Budget) -> Criterion:
    if name not in _OF_PROCESS:
        of_machine = None if name in _OF_TABLES else machines.criterion(model.machine, name, budget)
        return Layers(model, of_machine, rules=name in _WITH_RULES, edges=name == "boundaries")
    if not model.process:
        raise MbtError(gettext("These layers have no process, so they have no {criterion}.", criterion=name))
    return Layers(model, processes.criterion(model.process, name, budget))


def expect(model: Layered, moment: Moment, plain: Expect) -> Expect:
    """The code shows the machine's state. Where the process stands, and its check points, are for a person."""
    checks = {check for node in model.process.nodes for check in node.checks} if model.process else set()
    kept = [position for position, text in enumerate(plain.outputs) if position in plain.computed or text not in checks]
    own = plain._replace(
        state=[name for name in plain.state if name in model.machine.state],
        inside=[name for name in plain.inside if name in model.machine.state],
        outputs=[plain.outputs[position] for position in kept],
        computed=tuple(map(kept.index, plain.computed)),
        checks=[text for text in plain.outputs if text in checks],
    )
    return machines.expect(model.machine, moment, own)


class Layers(Criterion):
    """Shows one layer's criterion its share of each move. A rule counts when a transition uses its result."""

    flaky = ("nondeterminism", "rule-conflict")

    def __init__(self, model: Layered, part: Criterion | None, *, rules: bool = False, edges: bool = False) -> None:
        """`part` watches the machine or process. `rules` adds the tables' rules, and `edges` their limits."""
        part = part or Criterion(model.machine)
        # A machine's criterion may watch a flattened twin of it, which then takes its place among the layers.
        machine = part.model if isinstance(part.model, Machine) else model.machine
        super().__init__(model if machine is model.machine else replace(model, machine=machine))
        self._part = part
        self._machine = machine
        self._watches_machine = isinstance(part.model, Machine)
        self._sends = {send.task: send.event for send in model.sends}
        self.items = part.items
        self.refusals = part.refusals
        self.listed = part.listed
        self.untestable = model.machine.internal
        self.suspect = bool(model.tables)

        self._edges = edges
        self._users_of_rule: dict[str, set[str]] = {}
        """For each rule, the transitions that use its result."""
        self._rule_items: dict[str, list[tuple[str, Expr]]] = {}
        """For each rule, its items with the inputs that cover them."""
        if rules or edges:
            for table in model.tables:
                self._add_items_of(model, table)

    def _add_items_of(self, model: Layered, table: Table) -> None:
        users = _users(model, table)
        edges = RuleEdges(table) if self._edges else None
        stored = {variable.name for variable in self._machine.variables}
        for rule in table.rules:
            name = model.rule_name(table, rule.name)
            self._users_of_rule[name] = users
            self._rule_items[name] = []
            hit = Move(DECIDE, when=table.matching[rule.name], fired=(rule.name,))
            items = edges.conditional_items(hit) if edges else [(rule.name, True)]
            for item, when in items:
                if stored.isdisjoint(var.name for var in variables(when)):  # a test cannot choose a variable's value
                    self._rule_items[name].append((self.add(f"{table.name} {item}", name), when))

    def advance(self, memory: Any, move: Move, before: View, after: View) -> tuple[Hashable, Iterable[str]]:
        if self._watches_machine:
            event = move.event if move.fault is Fault.BLANK else self._sends.get(move.event, move.event)
            if move.fault is Fault.BLANK and event in self._sends.values():
                return memory, ()  # the process refuses the task, and the machine hears nothing
            transitions = tuple(name for name in move.fired if name in self._machine.transition)
            move = move._replace(event=event, fired=transitions)
        return self._part.advance(memory, move, before, after)

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        """The items of each rule that this move hits and whose result it uses."""
        if move.fault:
            return []
        items = []
        rules_hit = [name for name in move.fired if name in self._rule_items]  # the rest are transitions and tasks
        for rule in rules_hit:
            users = self._users_of_rule[rule]
            # A table that no transition uses is read by an entry or exit action, so any hit counts.
            if not users or users.intersection(move.fired):
                items += self._rule_items[rule]
        return items

    def attempts(self, stepper: Stepper[Any], configuration: Hashable, offered: Collection[str]) -> Iterable[Step]:
        return self._part.attempts(stepper, configuration, offered)

    def accepted_elsewhere(self, event: str) -> Expr:
        return self._part.accepted_elsewhere(self._sends.get(event, event))

    def reason(self, item: str, seen: Collection[str]) -> str:
        element = next(iter(self.items[item]), "")
        if element in self._users_of_rule:
            return gettext("no run uses the rule there") if self._edges else gettext("no run uses the rule")
        # An invalid attempt is the item that lies on a state rather than on a transition.
        is_attempt = self._watches_machine and self.refusals and element not in self._machine.transition
        if self._sends and is_attempt and element in seen:
            return gettext("the process never tries it")
        return self._part.reason(item, seen)


def _users(model: Layered, table: Table) -> set[str]:
    """The transitions that read a result of the table, and each `else` beside them."""
    fed = model.fed_by(table)
    valid = [transition for transition in model.machine.transitions if not transition.rejects]

    def read_a_result(*exprs: Expr) -> bool:
        return any(var.name in fed for var in variables(*exprs))

    guarded = {(transition.source, transition.event) for transition in valid if read_a_result(transition.guard)}
    users = set()
    for transition in valid:
        assigned = [action.value for action in transition.actions if isinstance(action, Assign | Return)]
        is_their_else = transition.otherwise and (transition.source, transition.event) in guarded
        if is_their_else or read_a_result(transition.guard, *assigned):
            users.add(transition.id)
    return users
