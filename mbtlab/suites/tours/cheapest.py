"""The cheapest flow that covers every item, by branch and cut.

A flow says how often each edge is taken. No node is left more often than it is entered, and each item lies on an edge
that is taken. Where every item has just one edge, that is a min-cost flow, which the simplex method solves exactly.
Otherwise it is an integer program. Either way the flow may circle where no test arrives; each such answer is ruled out
by cuts, and the program is solved again. Fractions give the bound, rounding gives good walks, and branch and bound
closes the gap between the two.
"""

import math
from collections.abc import Sequence

from mbtlab.suites.routes import Edge
from mbtlab.suites.tours.network import TINY, Flow, Network
from mbtlab.suites.tours.program import BRANCHED_EDGES, Program
from mbtlab.suites.tours.walks import Size, Walk, size

_STALLED = 3
"""After so many rounds of cuts that do not raise the bound by a step, no more are tried."""
_ROUNDED_SHARE = 1 / 40
"""How many of the fractions a dive rounds up at once, while there is work to spare."""
_BRANCHED_TERMS = 50_000
"""The most terms in a program for branch and bound. On more, HiGHS proves little and takes long."""


def cheapest(edges: Sequence[Edge], known: Size | None, *, patient: bool) -> tuple[list[Walk], Size]:
    """Walks that cover as much as was managed, and a bound. It stops once the `known` size is proved the best.

    With `patient`, the first solve goes on however much work it takes.
    """
    search = _Search(edges, known)
    if flow := search.relax(patient):
        search.dive(flow)
        search.branch()
    return search.walks, search.program.size_of(search.bound)


class _Search:
    def __init__(self, edges: Sequence[Edge], known: Size | None) -> None:
        self.network = Network(edges)
        self.program = Program(self.network)
        self.walks: list[Walk] = []
        self.bound = 0
        """No suite costs less."""
        self._best = self.program.cost_of(known) if known else math.inf
        self._walks_cover_all = False

    def relax(self, patient: bool) -> Flow:
        """Allow fractions, and add cuts for as long as they raise the bound."""
        flow: Flow = []
        stalled = 0
        while self._goes_on() and stalled <= _STALLED:
            solution = self.program.solve(patient=patient and not flow)
            if not solution.is_optimal:
                break
            flow = solution.flow
            has_risen = self.program.size_of(solution.bound).steps > self.program.size_of(self.bound).steps
            stalled = 0 if has_risen else stalled + 1
            self.bound = max(self.bound, solution.bound)
            if not self._judge(flow):
                break
        return flow

    def dive(self, flow: Flow) -> None:
        """Round the largest fractions up and solve again, more boldly as work runs out. That proves nothing."""
        while self._goes_on():
            share = max(_ROUNDED_SHARE, self.program.share_of_work_done**4)
            fractions = {edge: amount % 1 for edge, amount in enumerate(flow) if not _is_whole(amount)}
            largest = sorted(fractions, key=lambda edge: -fractions[edge])[: int(len(fractions) * share) + 1]
            self.program.insist({edge: math.ceil(flow[edge]) for edge in largest})
            solution = self.program.solve()
            if not solution.is_optimal or solution.bound >= self._best:
                break
            flow = solution.flow
            self._judge(flow)

    def branch(self) -> None:
        """Solve for whole numbers, again and again until the answer needs no cut."""
        if len(self.network.edges) > BRANCHED_EDGES or not self._goes_on():
            return
        self.program.make_whole()
        while self._goes_on() and self.program.terms <= _BRANCHED_TERMS:
            solution = self.program.solve()
            self.bound = max(self.bound, solution.bound)
            was_cut = bool(solution.flow) and self._judge(solution.flow)
            if not was_cut or not solution.is_optimal:
                break

    def _judge(self, flow: Flow) -> bool:
        """Keep the flow's walks if they are the best so far. If it strands an item, cut it off, and say so."""
        cuts = list(self.network.cuts(flow))
        self.program.require(cuts)
        if all(map(_is_whole, flow)):
            walks = self.network.walks([round(amount) for amount in flow])
            cost = self.program.cost_of(size(walks))
            if not cuts and cost < self._best:
                self._best = cost
                self.walks = walks
                self._walks_cover_all = True
            elif not self._walks_cover_all:
                self.walks = walks  # a start, for the greedy search to complete
        return bool(cuts)

    def _goes_on(self) -> bool:
        return self.bound < self._best and self.program.share_of_work_done < 1


def _is_whole(amount: float) -> bool:
    return abs(amount - round(amount)) < TINY
