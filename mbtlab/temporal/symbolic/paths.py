"""Single runs through a system: the shortest way to somewhere, and a fair loop.

A shortest path comes from a breadth-first search over sets of states, which is then walked backwards one state at a
time. A lasso is a path into a loop that meets every fairness condition (Clarke, Grumberg, McMillan and Zhao).
"""

from __future__ import annotations

from typing import NamedTuple

from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System


class Path(NamedTuple):
    states: tuple[BDD, ...]
    vias: tuple[BDD, ...] = ()
    """What must hold of each step. A loop has as many steps as states."""
    loop_start: int | None = None
    """The state that follows the last."""

    def then(self, rest: Path) -> Path:
        """This path, and on along one that starts in its last state."""
        start = None if rest.loop_start is None else rest.loop_start + len(self.states) - 1
        return Path(self.states[:-1] + rest.states, self.vias + rest.vias, start)


def pick(system: System, among: BDD, like: BDD | None = None) -> BDD:
    """One state of a set, which differs little from `like`."""
    return system.space.pick(among, system.now, like)


def shortest(system: System, start: BDD, goal: BDD, within: BDD | None = None) -> Path | None:
    """A shortest path from a state of `start` to one of `goal` that steps only into `within`, if there is one."""
    passed: list[BDD] = []
    for ring in system.spread(start, within):
        if (ring & goal).satisfiable():
            return _back_through(system, passed, ring & goal)
        passed.append(ring)
    return None


def shortest_from_start(system: System, goal: BDD) -> Path:
    """The same path as `shortest` gives, to a goal that `System.two_ways` has reached."""
    approach = system.two_ways.approaches.get(goal)
    if approach is None:
        path = shortest(system, system.initial, goal)
        assert path
        return path
    # Of each ring that a forward search would find, only the part that lies on a shortest way.
    rings = [system.initial & approach[0]]
    for nearer in approach[1:]:
        rings.append(system.successors(rings[-1]) & nearer)
    return _back_through(system, rings[:-1], rings[-1])


def _back_through(system: System, rings: list[BDD], arrived: BDD) -> Path:
    """A path with one state of each ring, and then one of `arrived`."""
    backwards = [pick(system, arrived)]
    for ring in reversed(rings):
        later = backwards[-1]
        backwards.append(pick(system, system.sources(later) & ring, like=later))
    return Path(tuple(reversed(backwards)), (system.space.true,) * len(rings))


def step(system: System, start: BDD, goal: BDD, via: BDD | None = None) -> Path:
    """One step, from a state that is known to have it."""
    via = system.space.true if via is None else via
    return Path((start, pick(system, system.successors(start & via) & goal, start)), (via,))


def lasso(system: System, start: BDD, staying: BDD) -> Path:
    """A fair run inside `staying`, which `System.staying` gave: a shortest stem, and then a loop."""
    loop = _find_loop(system, start, staying)
    states = loop.states[:-1]
    stem = shortest(system, start & staying, system.space.any(states), staying)
    assert stem
    # Turn the loop so that it starts where the stem meets it.
    entry = states.index(stem.states[-1])
    return stem.then(Path(states[entry:] + states[:entry], loop.vias[entry:] + loop.vias[:entry], loop_start=0))


def _find_loop(system: System, start: BDD, region: BDD) -> Path:
    """A fair loop that `start` leads to. Each state that lies on none is given up for one further on."""
    here = pick(system, start & region)
    failures = 0
    while not (loop := _fair_loop(system, here, region)):
        # Keep only the fair states ahead from which there is no way back here.
        rings = list(system.spread(system.successors(here) & region, region))
        region = system.staying(system.space.any(rings) & ~system.reaching(here, region))
        rings = [ring & region for ring in rings if (ring & region).satisfiable()]
        # A near loop reads best, but ever longer jumps get through a long stem quickly.
        jump = min(failures**2 // 4, len(rings) - 1)
        here = pick(system, rings[jump], like=here)
        failures += 1
    return loop


def _fair_loop(system: System, start: BDD, region: BDD) -> Path | None:
    """A way from a state back to it that meets every fairness condition, if there is one."""
    returning = system.reaching(start, region)
    path = Path((start,))
    for condition in system.fairness or [system.space.true]:
        # A condition on states is met by getting there. One on steps is met by taking such a step.
        needs_step = not system.fairness or system.is_stepwise(condition)
        goal = system.predecessors(returning, condition) if needs_step else condition
        leg = shortest(system, path.states[-1], returning & goal, returning)
        if leg is None:
            return None
        path = path.then(leg)
        if needs_step:
            path = path.then(_step_towards(system, leg.states[-1], start, returning, condition))
    if len(path.states) == 1:  # the start meets every condition, but a loop takes at least one step
        if not (system.successors(start) & returning).satisfiable():
            return None
        path = _step_towards(system, start, start, returning, system.space.true)
    back = shortest(system, path.states[-1], start, returning)
    assert back
    return path.then(back)


def _step_towards(system: System, here: BDD, home: BDD, around: BDD, via: BDD) -> Path:
    """The step, of those for which `via` holds, that ends nearest to `home`."""
    onwards = shortest(system, system.successors(here & via) & around, home, around)
    assert onwards
    return Path((here, onwards.states[0]), (via,))


class Point(NamedTuple):
    values: BDD
    """One state, with inputs for the step that leaves it, if one does."""
    steps: BDD
    """That step with all the inputs that would do."""


def points(system: System, path: Path) -> list[Point]:
    """Choose inputs for each step of a path, which change as little as they can from one step to the next."""
    found = [Point(state, system.space.true) for state in path.states]
    if not system.inputs:
        return found
    targets = list(path.states[1:])
    if path.loop_start is not None:
        targets.append(path.states[path.loop_start])
    relations = [cluster.relation for cluster in system.clusters]
    previous = None
    for position, (target, via) in enumerate(zip(targets, path.vias, strict=True)):
        source = path.states[position]
        steps = system.space.all([source & system.primed(target) & via, *relations])
        previous = source & system.space.pick(steps, system.inputs, like=previous)
        found[position] = Point(previous, steps)
    return found
