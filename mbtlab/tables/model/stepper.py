"""A table as something that steps: one state, and one event whose moves are the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, Var, all_of, any_of, conditions, none_of, variables
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.tables.model.classes import bits
from mbtlab.tables.model.deciding import say
from mbtlab.tables.model.space import Box, Exhausted, Space, meet

if TYPE_CHECKING:
    from mbtlab.tables.model.structure import Table

DECIDE = "decide"


class Hit(NamedTuple):
    """One way that a table can decide. With no rules, it is the default or a gap."""

    rules: tuple[str, ...]
    when: Expr
    outputs: tuple[tuple[Expr | None, ...], ...]


def hits(table: Table, budget: Budget) -> Iterator[Hit]:
    """Every way that some input takes. Rules that overlap under UNIQUE or ANY are alternatives."""
    space, ranked = table.space(budget), table.ranked
    try:
        if table.collects:
            parts: dict[int, list[Expr]] = {}
            for box, rules in space.regions(space.whole):
                parts.setdefault(rules, []).append(space.condition(box))
            for rules in filter(None, parts):
                hit = [ranked[n] for n in bits(rules)]
                yield Hit(tuple(r.name for r in hit), any_of(parts[rules]), tuple(r.outputs for r in hit))
        else:
            for n, rule in enumerate(ranked):
                earlier = (1 << n) - 1 if table.first_wins else 0
                if any(space.regions(space.boxes[n], earlier, only_gaps=True)):
                    rivals = (table.matching[ranked[m].name] for m in _rivals(space, n, earlier))
                    when = all_of([table.given, table.matching[rule.name], none_of(rivals)])
                    yield Hit((rule.name,), when, (rule.outputs,))
        if any(space.regions(space.whole, only_gaps=True)):
            when = all_of([table.given, none_of(table.matching.values())])
            yield Hit((), when, (table.defaults,) if table.defaults else ())
    except Exhausted:
        raise MbtError("The rules overlap in too many ways to list. Raise the limit with --max-states.") from None


def _rivals(space: Space, n: int, among: int) -> list[int]:
    """The rules that take inputs from rule n. In a chain such as `< 10`, `< 20`, `< 30`, the last speaks for all."""
    kept: list[tuple[int, Box]] = []
    for m, shared in space.meeting(space.boxes[n], among):
        while kept and meet(shared, kept[-1][1]) == kept[-1][1] != shared:
            kept.pop()
        kept.append((m, shared))
    return [m for m, _ in kept]


class TableStepper(Stepper[int]):
    """An input that another decision feeds may be given directly, and in `moves` it is."""

    events = (DECIDE,)
    state_limit = 1

    def __init__(self, table: Table, budget: Budget) -> None:
        self.table, self._budget = table, budget

    def inputs(self, event: str) -> Sequence[Var]:
        return [one.var for one in self.table.inputs]

    def assumed(self, c: int) -> Expr:
        return self.table.given

    def initial(self) -> list[tuple[Move, int]]:
        return [(Move(""), 0)]

    def moves(self, c: int) -> list[tuple[Move, int]]:
        return [(move, c) for move in self._moves]

    def fire(self, c: int, event: str, inputs: Values) -> list[tuple[Move, int]]:
        if event != DECIDE:
            raise MbtError(f"A table has the one event `{DECIDE}`. Write `{DECIDE}(name=value, …)`.")
        decision = self.table.decide(inputs)
        empty = not (decision.rules or decision.outputs or self.table.collects)
        fault = Fault.RANGE if decision.problem else Fault.GAP if empty else None
        return [(Move(event, fired=decision.rules, outputs=decision.said, fault=fault, why=decision.problem), c)]

    def view(self, c: int) -> View:
        return View((), {}, final=True)

    @cached_property
    def _moves(self) -> list[Move]:
        table = self.table
        return [
            Move(
                DECIDE,
                when=hit.when,
                fired=hit.rules,
                guards=tuple((name, table.matching[name], conditions(table.matching[name])) for name in hit.rules),
                outputs=tuple(text for row in hit.outputs for text in say(table, row)),
                fault=None if hit.outputs or table.collects else Fault.GAP,
                sure=not any(var.unknown for var in variables(hit.when)),
            )
            for hit in hits(table, self._budget)
        ]
