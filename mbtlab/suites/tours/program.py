"""A network's cheapest flow as a linear program for HiGHS, with one variable for each edge."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from mbtlab.core.browser import IN_BROWSER
from mbtlab.suites.routes import ROOT
from mbtlab.suites.tours.network import Flow, Network
from mbtlab.suites.tours.walks import Size

MAX_WORK = 250_000_000
"""Simplex iterations times the program's size, after which the best suite so far stands, with its bound.

No clock is read, so a slower machine finds the same suite.
"""
BRANCHED_EDGES = 1500
"""The most edges for branch and bound."""
_BRANCHED_NODES = 500
# What else costs work, in simplex iterations.
_PER_SOLVE = 500
_PER_INTERIOR_STEP = 200
_PER_BRANCHING_STEP = 1000
_NO_LIMIT = 2**31 - 1

Row = dict[int, int]
"""The factor of each edge in one constraint."""


class Solution(NamedTuple):
    flow: Flow
    """Empty if none was found."""
    bound: int
    """No flow costs less."""
    is_optimal: bool


class Program:
    def __init__(self, network: Network) -> None:
        if TYPE_CHECKING or not IN_BROWSER:
            import highspy
        else:
            from mbtlab.suites.tours import browser_highs as highspy

        self._highspy = highspy
        self._solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("mip_rel_gap", 0.0)
        self._solver.setOptionValue("mip_max_nodes", _BRANCHED_NODES)
        self._is_whole = False
        self._size = 0
        self._work = 0
        self._step_cost = len(network.holding) + 1
        """A test costs 1. The best suite has no more tests than items, so a step outweighs them all."""

        # The variables. The only edge of an item must be taken.
        count = len(network.edges)
        self._columns = list(range(count))
        needed = {own[0] for own in network.holding.values() if len(own) == 1}
        self._least = [float(index in needed) for index in self._columns]
        self._solver.addVars(count, self._least, [math.inf] * count)
        costs: list[float] = [1 if edge.tail == ROOT else self._step_cost for edge in network.edges]
        self._solver.changeColsCost(count, self._columns, costs)
        if count > BRANCHED_EDGES and len(needed) < len(network.holding):
            self._solver.setOptionValue("solver", "ipm")  # for the first solve, on which the simplex method stalls

        # No node is left more often than it is entered, each item is covered, and there is a test.
        self._add([_balance(network, node) for node in network.entering if node != ROOT], least=0)
        self.require(own for own in network.holding.values() if len(own) > 1)
        self.require([network.leaving[ROOT]])

    @property
    def terms(self) -> int:
        return int(self._solver.getNumNz())

    @property
    def share_of_work_done(self) -> float:
        return self._work / MAX_WORK

    def cost_of(self, size: Size) -> int:
        return size.steps * self._step_cost + size.tests

    def size_of(self, cost: int) -> Size:
        return Size(*divmod(cost, self._step_cost))

    def require(self, groups: Iterable[Sequence[int]]) -> None:
        """At least one edge of each group is taken."""
        self._add([dict.fromkeys(group, 1) for group in groups], least=1)

    def insist(self, least: dict[int, int]) -> None:
        """These edges are taken at least so often."""
        self._solver.changeColsBounds(len(least), list(least), list(least.values()), [math.inf] * len(least))

    def make_whole(self) -> None:
        """Allow only whole numbers from now on, and drop what was insisted on."""
        self._is_whole = True
        count = len(self._columns)
        most = self._step_cost  # the best suite takes no edge more often than it has items
        self._solver.changeColsBounds(count, self._columns, self._least, [most] * count)
        self._solver.changeColsIntegrality(count, self._columns, [self._highspy.HighsVarType.kInteger] * count)
        self._solver.cbMipInterrupt.subscribe(self._count_branching_step)

    def solve(self, *, patient: bool = False) -> Solution:
        """It stops when the work is used up, unless it is `patient`."""
        solver = self._solver
        self._size = len(self._columns) + solver.getNumRow() + self.terms // 50
        iterations_left = _NO_LIMIT if patient or self._is_whole else (MAX_WORK - self._work) // self._size
        solver.setOptionValue("simplex_iteration_limit", iterations_left)
        solver.run()
        solver.setOptionValue("solver", "choose")

        info = solver.getInfo()
        iterations = info.simplex_iteration_count + _PER_INTERIOR_STEP * max(info.ipm_iteration_count, 0)
        self._work += (_PER_SOLVE + iterations) * self._size
        is_optimal = solver.getModelStatus() == self._highspy.HighsModelStatus.kOptimal
        if self._is_whole:
            bound = info.mip_dual_bound
        else:
            bound = info.objective_function_value if is_optimal else 0
        has_flow = info.primal_solution_status == self._highspy.SolutionStatus.kSolutionStatusFeasible
        flow = list(solver.getSolution().col_value) if has_flow else []
        return Solution(flow, math.ceil(max(bound, 0) - 1e-3), is_optimal)  # costs are whole, so the bound rounds up

    def _count_branching_step(self, event: Any) -> None:
        """HiGHS calls this as it branches, and stops when told to."""
        self._work += _PER_BRANCHING_STEP * self._size
        event.data_in.user_interrupt = self._work >= MAX_WORK

    def _add(self, rows: list[Row], least: int) -> None:
        """Each row's sum is at least so much. HiGHS takes them in compressed sparse row form."""
        count = len(rows)
        starts = list(accumulate(map(len, rows), initial=0))[:-1]
        columns = [index for row in rows for index in row]
        factors = [factor for row in rows for factor in row.values()]
        self._solver.addRows(count, [least] * count, [math.inf] * count, len(columns), starts, columns, factors)


def _balance(network: Network, node: int) -> Row:
    """What enters a node less what leaves it. A loop does both, and is left out."""
    entering = {index: 1 for index in network.entering[node] if network.edges[index].tail != node}
    leaving = {index: -1 for index in network.leaving.get(node, ()) if network.edges[index].head != node}
    return entering | leaving
