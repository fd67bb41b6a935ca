"""The criteria of a decision table. Each test is one decision."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import plain_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, conditions, negate, substitute
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import N_, gettext
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment
from mbtlab.suites.guard_criteria import Boundaries, Goal
from mbtlab.tables.model import Table

NAMES = ("rules", "boundaries")


def criterion(table: Table, name: str, budget: Budget) -> Criterion:
    chosen = Rules(table, budget) if name == "rules" else RuleEdges(table)
    chosen.longest = 1
    # Rules that overlap where they must not would make the expected results uncertain.
    chosen.suspect = table.policy in ("UNIQUE", "ANY")
    chosen.flaky = ("rule-conflict", "rule-overlap") if table.policy == "UNIQUE" else ("rule-conflict",)
    return chosen


def expect(table: Table, moment: Moment, plain: Expect) -> Expect:
    """A decision gives back its result as DMN shapes it, and takes dates as text."""
    if not plain.event:
        return plain
    given = moment.step.inputs
    shown = dict(given)
    for name, value in given.items():
        if name in table.input and isinstance(value, int):
            shown[name] = table.input[name].show(value)
    return plain._replace(inputs=plain_values(shown), outputs=(), result=table.decide(given).result)


class Rules(Criterion):
    """Each rule is hit once."""

    def __init__(self, table: Table, budget: Budget) -> None:
        super().__init__(table)
        self.items = {rule.name: (rule.name,) for rule in table.rules}
        self._table = table
        self._space = table.space(budget)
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
        return gettext("no input hits it: it is impossible, or other rules hide it")


class _JustOutside(NamedTuple):
    """A boundary value that a rule does not accept."""

    rule: str
    item: str
    when: Expr


class RuleEdges(Boundaries):
    """Each rule on both sides of each of its limits, with its other conditions met.

    The rule itself is hit at the value inside. The value outside, which shows a rule that is too wide, hits another.
    """

    refusals = False
    impossible = N_("no input hits the rule there, or the rule that should take over")

    def __init__(self, table: Table) -> None:
        super().__init__(table, guards=table.matching, sources={})
        self._rank = {rule.name: n for n, rule in enumerate(table.ranked)} if table.first_wins else {}
        self._outside_by_equation: dict[Expr, list[_JustOutside]] = {}
        """An equation sets the boundary value, as `age == 17` does."""
        # The base class has listed the values at which a rule matches. Add those at which it just fails to.
        for rule, guard in table.matching.items():
            # A machine's move fills its variables' values into each condition. A table has none to fill in.
            as_written = {condition: condition for condition in conditions(guard)}
            for text, comparison, equation in super().goals_in(guard):
                item = f"{rule}: {text}"
                # The rule fails at this value, and only because of this comparison.
                when = all_of([equation, negate(guard), self.counts_when(rule, comparison, as_written)])
                if item not in self.items and solve(all_of([table.given, when])).possible is not False:
                    self.add(item, rule)
                    self._outside_by_equation.setdefault(equation, []).append(_JustOutside(rule, item, when))

    def goals_in(self, guard: Expr) -> Iterator[Goal]:
        """The boundary values at which the rule can match."""
        for goal in super().goals_in(guard):
            if solve(all_of([guard, goal.when])).possible is not False:
                yield goal

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        """The boundary values that this decision may cover, each with the inputs on which it does."""
        if move.fault or not move.event:
            return ()
        # The values just inside the rules that are hit.
        found = [(goal.item, goal.when) for rule in move.fired for goal in self._goals[rule]]

        # The values just outside any rule. One shows nothing if an earlier rule is hit, which would hide it anyway.
        rank_of_hit = self._rank.get(move.fired[0], 0) if move.fired else len(self._rank)
        for equation, outside in self._outside_by_equation.items():
            assert isinstance(equation, Op)
            subject, boundary = equation.args  # as in `age == 17`
            if isinstance(subject, Var) and substitute(move.when, {subject.name: boundary}) is False:
                continue  # this move never has that value
            found += [(one.item, one.when) for one in outside if self._rank.get(one.rule, 0) <= rank_of_hit]
        return found
