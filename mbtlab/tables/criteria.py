"""The criteria of a decision table. Each test is one decision."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import plain_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, conditions, negate, substitute
from mbtlab.core.logic.solver import solve
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment
from mbtlab.suites.guard_criteria import Boundaries
from mbtlab.tables.model import Table

NAMES = ("rules", "boundaries")


def criterion(table: Table, name: str, budget: Budget) -> Criterion:
    made = Rules(table, budget) if name == "rules" else RuleEdges(table)
    made.longest, made.suspect = 1, table.policy in ("UNIQUE", "ANY")
    made.flaky = ("rule-conflict", "rule-overlap") if table.policy == "UNIQUE" else ("rule-conflict",)
    return made


def expect(table: Table, moment: Moment, plain: Expect) -> Expect:
    """A decision gives back its result as DMN shapes it, and takes dates as text."""
    if not plain.event:
        return plain
    given = moment.step.inputs
    shown = {k: table.input[k].show(v) if k in table.input and isinstance(v, int) else v for k, v in given.items()}
    return plain._replace(inputs=plain_values(shown), outputs=(), result=table.decide(given).result)


class Rules(Criterion):
    def __init__(self, table: Table, budget: Budget) -> None:
        super().__init__(table)
        self.items = {rule.name: (rule.name,) for rule in table.rules}
        self._table, self._space = table, table.space(budget)
        self._boxes = {rule.name: box for rule, box in zip(table.ranked, self._space.boxes, strict=True)}

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, () if move.fault else move.fired

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        """Under ANY, one input hits all the rules that overlap there."""
        table = self._table
        if table.policy != "ANY" or move.fault or len(move.fired) != 1:
            return ()
        others = (table.ranked[n].name for n, _ in self._space.meeting(self._boxes[move.fired[0]]))
        return [(name, table.matching[name]) for name in others if name not in move.fired]

    def reason(self, item: str, seen: Collection[str]) -> str:
        return "no input hits it: it is impossible, or other rules hide it"


class RuleEdges(Boundaries):
    """Each rule on both sides of each of its limits, with its other conditions met.

    The rule itself is hit at the value inside. The value outside, which shows a rule that is too wide, hits another.
    """

    refusals = False
    impossible = "no input hits the rule there, or the rule that should take over"

    def __init__(self, table: Table) -> None:
        super().__init__(table, table.matching, {})
        self._rank = {rule.name: n for n, rule in enumerate(table.ranked)} if table.first_wins else {}
        self._outside: dict[Expr, list[tuple[str, str, Expr]]] = {}
        """By the equation for the value: the rule, the item, and when that is covered."""
        for name, guard in table.matching.items():
            for text, atom, value in super().outcomes(guard):
                wish = all_of([value, negate(guard), self.also(name, atom, {c: c for c in conditions(guard)})])
                if f"{name}: {text}" not in self.items and solve(all_of([table.given, wish])).possible is not False:
                    self._outside.setdefault(value, []).append((name, self.add(f"{name}: {text}", name), wish))

    def outcomes(self, guard: Expr) -> Iterator[tuple[str, Expr, Expr]]:
        return (found for found in super().outcomes(guard) if solve(all_of([guard, found[2]])).possible is not False)

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        if move.fault or not move.event:
            return ()
        found = [(item, wish) for name in move.fired for item, _, wish in self._wanted[name]]
        rank = self._rank.get(move.fired[0], 0) if move.fired else len(self._rank)
        for value, items in self._outside.items():
            assert isinstance(value, Op)
            var, number = value.args
            if not isinstance(var, Var) or substitute(move.when, {var.name: number}) is not False:
                found += [(item, wish) for name, item, wish in items if self._rank.get(name, 0) <= rank]
        return found
