"""Splitting a run on a condition whose inputs are left open."""

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, all_of, is_constant
from mbtlab.core.logic.solver import solve
from mbtlab.machines.model.run import Run

QUESTION = 25
"""The effort of a question to the solver, counted in edges."""
UNDECIDED = 50_000
"""That of a question which it could not answer."""


class Brancher:
    """Asks the solver which branches are possible. It remembers the answers, and what they cost."""

    def __init__(self, budget: Budget, *, free_questions: int) -> None:
        self.effort = -QUESTION * free_questions
        self._budget = budget
        self._answers: dict[Expr, bool | None] = {}

    def can_hold(self, condition: Expr) -> bool | None:
        """None when the solver cannot tell."""
        if is_constant(condition):
            return bool(condition)
        if condition not in self._answers:
            possible = solve(condition, self._budget).possible
            self._answers[condition] = possible
            self.effort += UNDECIDED if possible is None else QUESTION
        return self._answers[condition]

    def branch(self, run: Run, condition: Expr) -> Run | None:
        """A copy of the run in which the condition holds, unless it cannot."""
        if condition is False:
            return None
        if condition is True:
            return run.copy()
        when = all_of([run.when, condition])
        possible = self.can_hold(all_of([run.given, when]))
        if possible is False:
            return None
        branch = run.copy()
        branch.when = when
        branch.sure = run.sure and possible is not None
        if when != run.when:
            branch.splits += 1
        return branch
