"""Single runs through a system: the shortest way to somewhere, and a fair loop."""

from __future__ import annotations

from collections.abc import Sequence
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


def pick(system: System, among: BDD, like: BDD | None = None, variables: Sequence[int] | None = None) -> BDD:
    """One state of a set, which differs little from `like`."""
    manager, false = system.space.manager, system.space.false
    values = list((like or system.space.true).pick_cube() or ())
    while pair := among.cofactors():
        v: int = among.node_var()  # type: ignore[assignment]
        values[v] = pair[1] == false or (bool(values[v]) and pair[0] != false)
        among = pair[0] if values[v] else pair[1]
    wanted = sorted(system.now if variables is None else variables, reverse=True)
    return system.space.all(manager.var(v) if values[v] else manager.not_var(v) for v in wanted)


def shortest(system: System, start: BDD, goal: BDD, within: BDD | None = None) -> Path | None:
    rings: list[BDD] = []
    for ring in system.spread(start, within):
        if (arrived := ring & goal).satisfiable():
            states = [pick(system, arrived)]
            for earlier in reversed(rings):
                states.append(pick(system, system.predecessors(states[-1]) & earlier, states[-1]))
            return Path(tuple(reversed(states)), (system.space.true,) * len(rings))
        rings.append(ring)
    return None


def step(system: System, start: BDD, goal: BDD, via: BDD | None = None) -> Path:
    """One step, from a state that is known to have it."""
    via = system.space.true if via is None else via
    return Path((start, pick(system, system.successors(start & via) & goal, start)), (via,))


def lasso(system: System, start: BDD, staying: BDD) -> Path:
    """A fair run inside `staying`, which `System.staying` gave."""
    here, region, tries = pick(system, start & staying), staying, 0
    while not (loop := _loop(system, here, region)):
        rings = list(system.spread(system.successors(here) & region, region))
        region = system.space.any(rings) & ~system.reaching(here, region)
        region = system.staying(region)
        rings = [ring & region for ring in rings if (ring & region).satisfiable()]
        here, tries = pick(system, rings[min(tries**2 // 4, len(rings) - 1)], here), tries + 1
    states = loop.states[:-1]
    stem = shortest(system, start & staying, system.space.any(states), staying)
    assert stem
    entry = states.index(stem.states[-1])
    return stem.then(Path(states[entry:] + states[:entry], loop.vias[entry:] + loop.vias[:entry], 0))


def _loop(system: System, start: BDD, region: BDD) -> Path | None:
    """A way from a state back to it that meets every fairness condition, if there is one."""
    around = system.reaching(start, region)
    path = Path((start,))
    for condition in system.fairness or [system.space.true]:
        if system.fairness and not system.is_stepwise(condition):
            if not (to := shortest(system, path.states[-1], around & condition, around)):
                return None
            path = path.then(to)
            continue
        if not (to := shortest(system, path.states[-1], around & system.predecessors(around, condition), around)):
            return None
        path = path.then(to).then(_towards(system, to.states[-1], start, around, condition))
    if len(path.states) == 1:
        if not (system.successors(start) & around).satisfiable():
            return None
        path = _towards(system, start, start, around, system.space.true)
    back = shortest(system, path.states[-1], start, around)
    assert back
    return path.then(back)


def _towards(system: System, here: BDD, home: BDD, around: BDD, via: BDD) -> Path:
    """The step, of those for which `via` holds, that ends nearest to `home`."""
    onwards = shortest(system, system.successors(here & via) & around, home, around)
    assert onwards
    return Path((here, onwards.states[0]), (via,))


def points(system: System, path: Path) -> list[tuple[BDD, BDD]]:
    """Each state of the path with inputs for the step that leaves it, if one does, and all the inputs that would do."""
    following = path.states[1:] + (() if path.loop_start is None else (path.states[path.loop_start],))
    found = [(state, system.space.true) for state in path.states]
    for n, (after, via) in enumerate(zip(following, path.vias, strict=True) if system.inputs else ()):
        steps = system.space.all([path.states[n] & system.primed(after) & via, *(c.relation for c in system.clusters)])
        found[n] = path.states[n] & pick(system, steps, found[n - 1][0] if n else None, system.inputs), steps
    return found
