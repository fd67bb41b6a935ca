"""A table as something that steps: one state, and one event whose moves are the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, Var, all_of, any_of, conditions, none_of, variables
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, GuardRead, Move, Stepper, View
from mbtlab.tables.model.bits import below, bits
from mbtlab.tables.model.deciding import say
from mbtlab.tables.model.space import Box, Exhausted, Space, meet
from mbtlab.tables.model.table import Table

DECIDE = "decide"


class Hit(NamedTuple):
    """One way that a table can decide. With no rules, it is the default or a gap."""

    rules: tuple[str, ...]
    when: Expr
    outputs: tuple[tuple[Expr | None, ...], ...]


def hits(table: Table, budget: Budget) -> Iterator[Hit]:
    """Every way that some input takes. Rules that overlap under UNIQUE or ANY are alternatives."""
    space = table.space(budget)
    try:
        yield from _collected_hits(table, space) if table.collects else _single_hits(table, space)
        if not space.is_covered(space.whole):
            when = all_of([table.given, none_of(table.matching.values())])
            yield Hit((), when, (table.defaults,) if table.defaults else ())
    except Exhausted:
        message = gettext("The rules overlap in too many ways to list. Raise the limit with --max-states.")
        raise MbtError(message) from None


def _collected_hits(table: Table, space: Space) -> Iterator[Hit]:
    """One for each set of rules that can match together."""
    regions_of: dict[int, list[Expr]] = {}
    for region, numbers in space.regions(space.whole):
        if numbers:
            regions_of.setdefault(numbers, []).append(space.condition(region))
    for numbers, regions in regions_of.items():
        rules = [table.ranked[number] for number in bits(numbers)]
        yield Hit(tuple(rule.name for rule in rules), any_of(regions), tuple(rule.outputs for rule in rules))


def _single_hits(table: Table, space: Space) -> Iterator[Hit]:
    """One for each rule that is possible, and not hidden by those that outrank it."""
    for number, rule in enumerate(table.ranked):
        outranking = below(number) if table.first_wins else 0
        if not space.is_covered(space.boxes[number], outranking):
            rivals = (table.matching[table.ranked[rival].name] for rival in _rivals(space, number, outranking))
            when = all_of([table.given, table.matching[rule.name], none_of(rivals)])
            yield Hit((rule.name,), when, (rule.outputs,))


def _rivals(space: Space, rule: int, among: int) -> list[int]:
    """The rules that take inputs from this one. In a chain such as `< 10`, `< 20`, `< 30`, the last speaks for all."""
    rivals: list[int] = []
    taken: list[Box] = []
    for rival, shared in space.meeting(space.boxes[rule], among):
        while taken and _is_strictly_within(taken[-1], shared):
            rivals.pop()
            taken.pop()
        rivals.append(rival)
        taken.append(shared)
    return rivals


def _is_strictly_within(inner: Box, outer: Box) -> bool:
    return inner != outer and meet(inner, outer) == inner


class TableStepper(Stepper[int]):
    """An input that another decision feeds may be given directly, and in `moves` it is."""

    events = (DECIDE,)
    state_limit = 1

    def __init__(self, table: Table, budget: Budget) -> None:
        self.table = table
        self._budget = budget

    def inputs(self, event: str) -> Sequence[Var]:
        return [one.var for one in self.table.inputs]

    def assumed(self, configuration: int) -> Expr:
        return self.table.given

    def initial(self) -> list[tuple[Move, int]]:
        return [(Move(""), 0)]

    def moves(self, configuration: int) -> list[tuple[Move, int]]:
        return [(move, configuration) for move in self._moves]

    def fire(self, configuration: int, event: str, inputs: Values) -> list[tuple[Move, int]]:
        if event != DECIDE:
            raise MbtError(
                gettext("A table has the one event `{event}`. Write `{event}(name=value, …)`.", event=DECIDE)
            )
        decision = self.table.decide(inputs)
        fault = None
        if decision.problem:
            fault = Fault.RANGE
        elif not (decision.rules or decision.is_decided):
            fault = Fault.GAP
        return [
            (Move(event, fired=decision.rules, outputs=decision.said, fault=fault, why=decision.problem), configuration)
        ]

    def view(self, configuration: int) -> View:
        return View((), {}, final=True)

    @cached_property
    def _moves(self) -> list[Move]:
        table = self.table
        return [
            Move(
                DECIDE,
                when=hit.when,
                fired=hit.rules,
                guards=tuple(
                    GuardRead(name, table.matching[name], conditions(table.matching[name])) for name in hit.rules
                ),
                outputs=tuple(text for row in hit.outputs for text in say(table, row)),
                fault=None if hit.outputs or table.collects else Fault.GAP,
                sure=not any(var.unknown for var in variables(hit.when)),
            )
            for hit in hits(table, self._budget)
        ]
