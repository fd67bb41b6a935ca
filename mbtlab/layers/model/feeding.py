"""A machine whose inputs come from tables. It runs once for each rule, with that rule's results filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import product
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values, spell
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, greatest, is_constant, least, substitute, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move
from mbtlab.layers.model.structure import Layered
from mbtlab.machines.model import Assign, Return, Variable
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.run import Configuration
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import conclude
from mbtlab.tables.model.stepper import Hit, hits

Outcomes = list[tuple[Move, Configuration]]
Results = tuple[tuple[str, Expr], ...]
"""The machine's inputs that tables supply, each with its value or formula."""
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
    results: Results | None


class FedMachine:
    def __init__(self, model: Layered, budget: Budget) -> None:
        self._model = model
        self._budget = budget
        self._machine = machine = model.machine
        self.base = Interpreter(machine, budget)
        """The machine alone, to which the tables' results are plain inputs."""
        self._coarse = Interpreter(machine, replace(budget, values=1))
        """The same, but it does not try the values that it stores one by one."""
        self._consulted_on = cache(self._find_consulted)
        self._variables = [variable.name for variable in machine.variables]
        self._table_inputs = {name: one for table in model.tables for name, one in table.input.items()}

        # The tester gives the inputs of both. A shared one has the table's domain, unless the machine states one.
        own = [variable for variable in machine.inputs if variable.name not in model.fed]
        self._inputs = {variable.name: variable.var for variable in own}
        self._inputs |= {name: one.var for name, one in self._table_inputs.items() if name not in self._variables}
        self._inputs |= {variable.name: variable.var for variable in own if variable.declared}

        self._known_ways: dict[tuple[str, ...], list[Way]] = {}
        self._interpreters: dict[Results, Interpreter] = {}
        self._moves: dict[Configuration, dict[str, Outcomes]] = {}

    def inputs(self, event: str) -> list[Var]:
        """What the tester gives with an event: in the place of a table's result, that table's inputs."""
        names: list[str] = []
        for var in self.base.inputs(event):
            supplier = self._model.fed.get(var.name)
            names += supplier.table.input if supplier else [var.name]
        return [self._inputs[name] for name in dict.fromkeys(names) if name in self._inputs]

    def moves(self, configuration: Configuration) -> dict[str, Outcomes]:
        """The moves of each event that is on offer."""
        if configuration not in self._moves:
            alone = self._by_event(self.base, configuration)
            self._moves[configuration] = {
                event: list(self._fed_moves(configuration, event, outcomes)) for event, outcomes in alone.items()
            }
        return self._moves[configuration]

    def fire(self, configuration: Configuration, event: str, inputs: Values) -> Outcomes:
        values = dict(inputs)
        for name, value in inputs.items():
            if name in self._table_inputs:
                values[name] = self._table_inputs[name].read(value)
        for_machine = {name: value for name, value in values.items() if self._machine_takes(name, value)}
        gap = Move(event, fault=Fault.GAP), configuration

        found: Outcomes = []
        for way in self._ways(self._consulted_on(configuration).get(event, [])):
            when = substitute(way.when, {**values, **self._stored(configuration)})
            _refuse_missing_inputs(event, when)
            if when is False:
                continue
            if way.results is None:
                found.append(gap)
                continue
            for move, after in self._interpreter_with(way.results).fire(configuration, event, for_machine):
                found.append((move._replace(fired=way.rules + move.fired), after))
        return found or [gap]

    def _machine_takes(self, name: str, value: Value) -> bool:
        """A table may take a value that it never mentions, which the machine would refuse."""
        return name not in self._table_inputs or self._inputs.get(name, Var(name)).domain.holds(value)

    def _stored(self, configuration: Configuration) -> dict[str, Expr]:
        """The values of the machine's variables, which a table may read."""
        return dict(zip(self._variables, configuration.values, strict=True))

    def _fed_moves(
        self, configuration: Configuration, event: str, alone: Outcomes
    ) -> Iterator[tuple[Move, Configuration]]:
        """For each way in which the tables can decide, the machine's possible moves with those results."""
        for way in self._ways(self._consulted(alone)):
            decided = substitute(way.when, self._stored(configuration))
            if way.results is None:
                outcomes = [(Move(event, fault=Fault.GAP), configuration)]
            else:
                outcomes = self._by_event(self._interpreter_with(way.results), configuration)[event]
            for move, after in outcomes:
                when = all_of([decided, move.when])
                possible = solve(all_of([when, self.base.assumed(configuration)]), self._budget).possible
                if possible is not False:
                    sure = move.sure and bool(possible) and not any(var.unknown for var in variables(when))
                    yield move._replace(when=when, fired=way.rules + move.fired, sure=sure), after

    def _find_consulted(self, configuration: Configuration) -> dict[str, list[Table]]:
        return {event: self._consulted(moves) for event, moves in self._by_event(self._coarse, configuration).items()}

    def _consulted(self, outcomes: Outcomes) -> list[Table]:
        """The tables whose results these moves read."""
        read = [expr for move, _ in outcomes for expr in self._read_by(move)]
        fed = self._model.fed
        names = {fed[var.name].table.name for var in variables(*read) if var.name in fed}
        return [table for table in self._model.tables if table.name in names]

    def _read_by(self, move: Move) -> list[Expr]:
        """A move's condition, and what its transitions, exits and entries assign."""
        machine = self._machine
        actions = [action for name in move.fired for action in machine.transition[name].actions]
        for left, _ in move.hops:
            for name in left:
                actions += machine.tree[name].exit
        for name in move.entered:
            actions += [*machine.tree[name].entry, *machine.tree[name].start]
        return [move.when, *(action.value for action in actions if isinstance(action, Assign | Return))]

    def _ways(self, tables: Sequence[Table]) -> list[Way]:
        """Each combination of one way of each table."""
        key = tuple(table.name for table in tables)
        if key not in self._known_ways:
            self._known_ways[key] = [self._together(ways) for ways in product(*map(self._ways_of_table, tables))]
        return self._known_ways[key]

    def _together(self, ways: Sequence[Way]) -> Way:
        rules = tuple(rule for way in ways for rule in way.rules)
        when = substitute(all_of(way.when for way in ways), self._inputs)
        results: Results = ()
        for way in ways:
            if way.results is None:
                return Way(rules, when, None)
            results += way.results
        return Way(rules, when, results)

    def _ways_of_table(self, table: Table) -> Iterator[Way]:
        for hit in hits(table, self._budget):
            rules = tuple(self._model.rule_name(table, rule) for rule in hit.rules)
            yield Way(rules, hit.when, self._results(table, hit))

    def _results(self, table: Table, hit: Hit) -> Results | None:
        """None if the hit leaves an input of the machine without a value."""
        rows = _aggregated(table, hit) if table.aggregation else hit.outputs
        results = []
        for name, action in self._model.fed_by(table).items():
            output = rows[0][action] if rows else None
            if output is None:
                return None
            results.append((name, output))
        return tuple(results)

    def _interpreter_with(self, results: Results) -> Interpreter:
        """Runs a copy of the machine in which these results stand in the place of its fed inputs."""
        if results not in self._interpreters:
            filled_in = {name: substitute(value, self._inputs) for name, value in results} | self._inputs
            inputs = [Variable(var.name, var.domain) for var in self._inputs.values()]
            inputs += [variable for variable in self._machine.inputs if variable.name not in filled_in]
            self._interpreters[results] = Interpreter(self._machine.substituted(filled_in, inputs), self._budget)
        return self._interpreters[results]

    def _by_event(self, interpreter: Interpreter, configuration: Configuration) -> dict[str, Outcomes]:
        found: dict[str, Outcomes] = {event: [] for event in self._machine.chart.offers(configuration.active) if event}
        for move, after in interpreter.moves(configuration):
            found[move.event].append((move, after))
        return found


def _aggregated(table: Table, hit: Hit) -> tuple[tuple[Expr | None, ...], ...]:
    """The one row that a table's aggregation makes of a hit's outputs, which may be formulas, or else no row."""
    outputs = [row[0] or 0 for row in hit.outputs]
    if table.aggregation in _COMBINED and not all(map(is_constant, outputs)):
        return ((reduce(_COMBINED[table.aggregation], outputs),),)
    if table.aggregation == "COUNT" and hit.rules:
        return ((len(outputs),),)
    return conclude(table, [rule for rule in table.rules if rule.name in hit.rules], {}).outputs


def _refuse_missing_inputs(event: str, when: Expr) -> None:
    for var in variables(when):
        if not var.unknown:
            example = spell(var.domain.default)
            message = gettext(
                "`{event}` needs a value for `{name}`, such as {example}.", event=event, name=var.name, example=example
            )
            raise MbtError(message)
