"""Which arcs an event selects: each innermost active state takes the nearest enabled one around it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, all_of, any_of, defined, negate, none_of, substitute
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Gap, GuardRead, Rival
from mbtlab.machines.model.arcs import Arc, Group
from mbtlab.machines.model.branching import Brancher
from mbtlab.machines.model.chart import Chart
from mbtlab.machines.model.run import Run
from mbtlab.machines.model.tree import first_member, holds

MAX_WAYS = 1024


class _Way(NamedTuple):
    """A selection in the making."""

    run: Run
    unserved: int
    """The mask of the innermost active states that have no arc yet."""
    picked: dict[int, Arc]
    """Each arc under the first innermost state that it serves, which gives the order in which they fire."""


class Selector:
    def __init__(self, chart: Chart, brancher: Brancher, choice_of: Mapping[str, tuple[str, ...]]) -> None:
        self._choice_of = choice_of
        self._chart = chart
        self._tree = chart.tree
        self._brancher = brancher

    def select(self, run: Run, event: str | None) -> Iterator[tuple[Run, tuple[Arc, ...]]]:
        """Each set of arcs that can be selected, with the branch of the run in which it is. A set may be empty."""
        groups = self._chart.offers(run.active).get(event, [])
        env = run.env
        if self._chart.watched:
            env = env | {name: holds(run.active, number) for name, number in self._chart.watched.items()}
        leaves = run.active & self._tree.leaves

        # Inner groups come first. Each one splits the ways in which a state inside it is still unserved.
        ways = [_Way(run, leaves, {})]
        for group in groups:
            if len(ways) > MAX_WAYS:
                yield run.copy().fail(Fault.LIMIT, gettext("the regions can react in too many ways to follow")), ()
                return
            inside_group = self._tree.subtree(group.source)
            split = []
            for way in ways:
                served = way.unserved & inside_group
                if not served:
                    split.append(way)
                    continue
                for branch, arc in self._options(way.run, group, env):
                    if branch.fault:
                        yield branch, ()
                    elif arc:
                        split.append(_Way(branch, way.unserved & ~served, way.picked | {first_member(served): arc}))
                    else:
                        split.append(_Way(branch, way.unserved, way.picked))
            ways = split

        for branch, unserved, picked in ways:
            if unserved and event is not None:
                branch.gaps += self._gaps(groups, leaves & ~unserved, event)
            yield branch, tuple([picked[leaf] for leaf in sorted(picked)])

    def _options(self, run: Run, group: Group, env: dict[str, Expr]) -> Iterator[tuple[Run, Arc | None]]:
        """A branch for each arc of the group that can be enabled, and one for none being so."""
        branch_on = self._brancher.branch
        if group.guards:
            run = run.copy()
            for owner, guard, conditions in group.guards:
                run.guards += (GuardRead(owner, guard, tuple([substitute(one, env) for one in conditions])),)

        safe = substitute(group.defined, env)
        if safe is not True and (broken := branch_on(run, negate(safe))):
            culprit = next(read.owner for read in group.guards if defined(read.guard) is not True)
            broken.fired += (culprit,)
            yield broken.fail(Fault.RANGE, gettext("its guard divides by zero")), None

        candidates: dict[Arc, Expr] = {}
        for arc in group.arcs:
            when = substitute(arc.enabled, env)
            if when is not False:
                candidates[arc] = when
        for arc, when in candidates.items():
            if branch := branch_on(run, when if safe is True else all_of([safe, when])):
                if len(candidates) > 1:
                    branch.rivals += self._later_rivals(arc, candidates)
                yield branch, arc
        if branch := branch_on(run, all_of([safe, none_of(candidates.values())])):
            yield branch, None

    def _later_rivals(self, taken: Arc, candidates: dict[Arc, Expr]) -> tuple[Rival, ...]:
        """The arcs after this one, if any of them can be enabled together with it. `either` makes no rivals."""
        arcs = list(candidates)
        later = [arc for arc in arcs[arcs.index(taken) + 1 :] if arc.id not in self._choice_of.get(taken.id, ())]
        both = all_of([candidates[taken], any_of(candidates[other] for other in later)])
        if self._brancher.can_hold(both) is False:
            return ()
        return tuple(Rival(taken.id, other.id, candidates[other]) for other in later)

    def _gaps(self, groups: list[Group], served: int, event: str) -> tuple[Gap, ...]:
        """The innermost states that have transitions for the event, and inside which nothing was served."""
        gaps = []
        for group in groups:
            if not served & self._tree.subtree(group.source):
                gaps.append(Gap(self._tree.states[group.source].name, event))
                served |= 1 << group.source  # so that the states around it are not blamed too
        return tuple(gaps)
