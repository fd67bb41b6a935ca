"""The one question about a program: can a run reach this, and by which shortest way?

Most goals are near, and unrolling finds their shortest runs. Most others cannot be reached, and one invariant proves
that of them all. What is left then lies deep, behind some loop, or is hard.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from mbtlab.core.budget import Budget
from mbtlab.core.logic.solver import solve
from mbtlab.core.statespace.search import reachable
from mbtlab.core.symbolic.horn import can_reach
from mbtlab.core.symbolic.legs import IMPOSSIBLE, OUTSIDE, UNDECIDED, Leg, Passage, Reached
from mbtlab.core.symbolic.loops import Accelerated
from mbtlab.core.symbolic.spelling import Spelling
from mbtlab.core.symbolic.unrolling import Unrolling

MAX_LEGS = 2000
"""Of a larger program, nothing is decided."""
MAX_UNROLLED = 40
"""Runs are unrolled for so many legs more than the program has nodes."""
_QUIET = 2
"""After so many lengths at which no further goal is reached, it is time to look for a proof."""
_QUICK_PROOF = 40_000
_QUICK_RUN = 200_000
"""Z3's effort for a first try at a proof, and for one length of unrolling. Beyond that, other ways do better."""
_HARD_GOALS = 6
"""After so many goals that stay undecided, the others are not tried."""

K = TypeVar("K", bound=Hashable)


class Program:
    def __init__(self, legs: Sequence[Leg], budget: Budget) -> None:
        self.legs = legs
        self.budget = budget
        self.spelling = Spelling(legs)
        self.unrolling = Unrolling(legs, self.spelling, min(budget.rlimit, _QUICK_RUN))
        successors: dict[int, set[int]] = {}
        for leg in legs:
            successors.setdefault(leg.tail, set()).add(leg.head)
        self.connected = set(reachable([OUTSIDE], lambda node: successors.get(node, ())))

    def reach(self, goals: Mapping[K, Sequence[Leg]], *, quick: bool = False) -> dict[K, Reached]:
        """For each goal, the shortest run that ends with one of its legs. They need not be legs of the program.

        A `quick` answer leaves undecided what is neither near nor easily ruled out.
        """
        if len(self.legs) > MAX_LEGS:
            return dict.fromkeys(goals, UNDECIDED)
        inquiry = _Inquiry(self, goals)
        inquiry.settle_near_goals()
        if not quick:
            inquiry.settle_far_goals()
        return {key: inquiry.answers.get(key, UNDECIDED) for key in goals}

    @cached_property
    def accelerated(self) -> Accelerated:
        return Accelerated(self.legs, self.budget)


def along(path: Sequence[Leg], budget: Budget) -> Reached:
    """A run that takes just these legs, of which the first is a start."""
    chain = [leg._replace(tail=step - 1, head=step) for step, leg in enumerate(path)]
    found = Unrolling(chain, Spelling(chain), budget.rlimit).run_to(chain[-1:], len(chain) - 1)
    return found._replace(run=tuple(Passage(leg, made.inputs) for leg, made in zip(path, found.run, strict=False)))


class _Inquiry(Generic[K]):
    def __init__(self, program: Program, goals: Mapping[K, Sequence[Leg]]) -> None:
        self._program = program
        self.answers: dict[K, Reached] = {}
        self._open: dict[K, list[Leg]] = {}
        for key, legs in goals.items():
            if conceivable := [leg for leg in legs if leg.tail in program.connected and leg.condition is not False]:
                self._open[key] = conceivable
            else:
                self.answers[key] = IMPOSSIBLE
        self._failed: set[tuple[frozenset[int], int]] = set()
        """The proofs that were tried in vain: for which legs, and with what effort."""
        self._length = 0
        """No open goal is reached after fewer legs than this."""

    def settle_near_goals(self) -> None:
        """Unroll for as long as that finds more, and no quick proof rules out the rest."""
        while self._open:
            can_go_on = self._unroll_until_quiet()
            if self._refute(list(self._open), min(self._program.budget.rlimit, _QUICK_PROOF)):
                break
            if not can_go_on or not self._unroll_until_found():
                break

    def settle_far_goals(self) -> None:
        # Goals that lie behind many rounds of a loop.
        while self._open:
            found = self._program.accelerated.run_to(self._legs_of(list(self._open)))
            if not found.possible:
                break
            self._record(found)

        # Proofs with all the effort allowed: for all that is left, or else for each goal alone.
        rlimit = self._program.budget.rlimit
        if not self._refute(list(self._open), rlimit) and len(self._open) > 1:
            hard = 0
            for key in list(self._open):
                if hard < _HARD_GOALS and not self._refute([key], rlimit):
                    hard += 1

    def _unroll_until_quiet(self) -> bool:
        """Says whether unrolling can go on."""
        quiet = 0
        while self._open and quiet < _QUIET:
            nodes = self._program.unrolling.nodes_after(self._length)
            was_near = not nodes or any(leg.tail in nodes for leg in self._legs_of(list(self._open)))
            found = self._unroll_once()
            if found is None:
                return False
            if found:
                quiet = 0
            elif was_near:
                quiet += 1
        return True

    def _unroll_until_found(self) -> bool:
        """Says whether some goal was."""
        found: bool | None = False
        while found is False:
            found = self._unroll_once()
        return bool(found)

    def _unroll_once(self) -> bool | None:
        """Find every goal that is reached at the next length. Says whether any was, or None if that is too hard."""
        if self._length > MAX_UNROLLED + len(self._program.connected):
            return None
        any_found = False
        while self._open:
            found = self._program.unrolling.run_to(self._legs_of(list(self._open)), self._length)
            if found.possible is None:
                return None
            if not found.possible:
                break
            self._record(found)
            any_found = True
        self._length += 1
        return any_found

    def _record(self, found: Reached) -> None:
        """The run answers each goal that has its last leg."""
        last = found.run[-1].leg
        for key in [key for key, legs in self._open.items() if any(leg is last for leg in legs)]:
            self.answers[key] = found
            del self._open[key]

    def _refute(self, keys: list[K], rlimit: int) -> bool:
        """Try to prove that none of these goals can be reached."""
        program = self._program
        goals = [leg for leg in self._legs_of(keys) if solve(leg.condition, program.budget).possible is not False]
        attempt = frozenset(map(id, goals)), rlimit
        if attempt in self._failed or (goals and can_reach(program.legs, goals, program.spelling, rlimit) is not False):
            self._failed.add(attempt)
            return False
        for key in keys:
            self.answers[key] = IMPOSSIBLE
            del self._open[key]
        return True

    def _legs_of(self, keys: list[K]) -> list[Leg]:
        return list({id(leg): leg for key in keys for leg in self._open[key]}.values())
