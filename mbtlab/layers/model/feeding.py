"""A machine whose inputs come from tables. It runs once for each rule, with that rule's results filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values, spell
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, greatest, is_constant, least, substitute, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.stepping import Fault, Move
from mbtlab.machines.model import Assign, Variable
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.run import Configuration
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import conclude
from mbtlab.tables.model.stepper import hits

if TYPE_CHECKING:
    from mbtlab.layers.model.structure import Layered

Outcomes = list[tuple[Move, Configuration]]
_COMBINED: dict[str, Callable[[Expr, Expr], Expr]] = {
    "SUM": lambda a, b: Op("+", (a, b)),
    "MIN": least,
    "MAX": greatest,
}
"""How a table collects results that are formulas."""


class Way(NamedTuple):
    """One rule of each table that is consulted. With no results, some table has a gap here."""

    rules: tuple[str, ...]
    when: Expr
    results: tuple[tuple[str, Expr], ...] | None


class FedMachine:
    def __init__(self, model: Layered, budget: Budget) -> None:
        self._model, self._budget, self._machine = model, budget, model.machine
        self.base = Interpreter(model.machine, budget)
        self._stored = [variable.name for variable in model.machine.variables]
        self._asked = {name: one for table in model.tables for name, one in table.input.items()}
        own = {v.name: v.var for v in model.machine.inputs if v.name not in model.fed}
        declared = {v.name: v.var for v in model.machine.inputs if v.declared and v.name in own}
        self._inputs = own | {name: one.var for name, one in self._asked.items() if name not in self._stored} | declared
        self._ways: dict[tuple[str, ...], list[Way]] = {}
        self._filled: dict[tuple[tuple[str, Expr], ...], Interpreter] = {}
        self._moves: dict[Configuration, dict[str, Outcomes]] = {}

    def inputs(self, event: str) -> list[Var]:
        fed, read = self._model.fed, [var.name for var in self.base.inputs(event)]
        names = (name for own in read for name in (fed[own][0].input if own in fed else [own]))
        return [self._inputs[name] for name in dict.fromkeys(names) if name in self._inputs]

    def moves(self, c: Configuration) -> dict[str, Outcomes]:
        """By event."""
        if c not in self._moves:
            plain = self._by_event(self.base, c)
            self._moves[c] = {event: list(self._fed(c, event, outcomes)) for event, outcomes in plain.items()}
        return self._moves[c]

    def fire(self, c: Configuration, event: str, inputs: Values) -> Outcomes:
        values = {name: self._asked[name].read(v) if name in self._asked else v for name, v in inputs.items()}
        tables = self._consulted(self._by_event(self.base, c).get(event, []))
        found: Outcomes = []
        for way in self._ways_of(tables):
            when = substitute(way.when, {**values, **dict(zip(self._stored, c.values, strict=True))})
            if missing := [var for var in variables(when) if not var.unknown]:
                raise MbtError(
                    f"`{event}` needs a value for `{missing[0].name}`, such as {spell(missing[0].domain.default)}."
                )
            if when is not False and way.results is None:
                found.append((Move(event, fault=Fault.GAP), c))
            elif when is not False and way.results is not None:
                own: dict[str, Value] = {
                    name: value
                    for name, value in values.items()
                    if name not in self._asked or self._inputs.get(name, Var(name)).domain.holds(value)
                }
                outcomes = self._with(way.results).fire(c, event, own)
                found += [(move._replace(fired=way.rules + move.fired), after) for move, after in outcomes]
        return found or [(Move(event, fault=Fault.GAP), c)]

    def _fed(self, c: Configuration, event: str, plain: Outcomes) -> Iterator[tuple[Move, Configuration]]:
        for way in self._ways_of(self._consulted(plain)):
            given = substitute(way.when, dict(zip(self._stored, c.values, strict=True)))
            gap = [(Move(event, fault=Fault.GAP), c)]
            for move, after in gap if way.results is None else self._by_event(self._with(way.results), c)[event]:
                when = all_of([given, move.when])
                if (possible := solve(all_of([when, self.base.assumed(c)]), self._budget).possible) is not False:
                    sure = move.sure and bool(possible) and not any(var.unknown for var in variables(when))
                    yield move._replace(when=when, fired=way.rules + move.fired, sure=sure), after

    def _consulted(self, outcomes: Outcomes) -> list[Table]:
        """The tables whose results these moves read."""
        machine, read = self._machine, list[Expr]()
        for move, _ in outcomes:
            actions = [a for name in move.fired for a in machine.transition[name].actions]
            actions += [a for left, _ in move.hops for name in left for a in machine.tree[name].exit]
            actions += [a for name in move.entered for a in (*machine.tree[name].entry, *machine.tree[name].start)]
            read += [move.when, *(action.value for action in actions if isinstance(action, Assign))]
        used = {self._model.fed[var.name][0].name for var in variables(*read) if var.name in self._model.fed}
        return [table for table in self._model.tables if table.name in used]

    def _ways_of(self, tables: Sequence[Table]) -> list[Way]:
        key = tuple(table.name for table in tables)
        if key not in self._ways:
            self._ways[key] = [
                Way(
                    tuple(rule for way in ways for rule in way.rules),
                    substitute(all_of(way.when for way in ways), self._inputs),
                    None
                    if any(way.results is None for way in ways)
                    else tuple(r for w in ways for r in w.results or ()),
                )
                for ways in product(*map(self._own_ways, tables))
            ]
        return self._ways[key]

    def _own_ways(self, table: Table) -> Iterator[Way]:
        for hit in hits(table, self._budget):
            rows = hit.outputs
            if table.aggregation in _COMBINED and not all(is_constant(row[0] or 0) for row in rows):
                rows = ((reduce(_COMBINED[table.aggregation], (row[0] or 0 for row in rows)),),)
            elif table.aggregation == "COUNT" and hit.rules:
                rows = ((len(rows),),)
            elif table.aggregation:
                rows = conclude(table, [rule for rule in table.rules if rule.name in hit.rules], {}).outputs
            fed = [(name, index) for name, (source, index) in self._model.fed.items() if source is table]
            results = [(name, output) for name, index in fed if rows and (output := rows[0][index]) is not None]
            rules = tuple(self._model.rule_name(table, rule) for rule in hit.rules)
            yield Way(rules, hit.when, tuple(results) if len(results) == len(fed) else None)

    def _with(self, results: tuple[tuple[str, Expr], ...]) -> Interpreter:
        if results not in self._filled:
            machine = self._machine
            env = {name: substitute(value, self._inputs) for name, value in results} | self._inputs
            inputs = [Variable(var.name, var.domain) for var in self._inputs.values()]
            inputs += [variable for variable in machine.inputs if variable.name not in env]
            self._filled[results] = Interpreter(replace(machine.substituted(env), inputs=tuple(inputs)), self._budget)
        return self._filled[results]

    def _by_event(self, interpreter: Interpreter, c: Configuration) -> dict[str, Outcomes]:
        found: dict[str, Outcomes] = {event: [] for event in self._machine.chart.offers(c.active) if event}
        for move, after in interpreter.moves(c):
            found[move.event].append((move, after))
        return found
