"""An explored graph as a system of BDDs. A state's bits are its number."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.space import BDD, Space
from mbtlab.temporal.symbolic.system import System, clustered
from mbtlab.temporal.symbolic.terms import Term, Terms
from mbtlab.temporal.syntax.tree import Constant, Node


class Kripke(NamedTuple):
    """Plain data, which travels well to a child process."""

    size: int
    starts: Sequence[int]
    sources: Sequence[int]
    labels: Sequence[int]
    targets: Sequence[int]
    of_states: Mapping[str, Sequence[Constant]]
    """Each atom's value in each state."""
    of_labels: Mapping[str, Sequence[Constant]]
    """For an atom about steps, its value under each label."""
    deadlocks: Sequence[int]
    fairness: Sequence[Node]


class KripkeEncoding:
    def __init__(self, kripke: Kripke, room: Room) -> None:
        self._kripke, width = kripke, (kripke.size - 1).bit_length()
        self._space = space = Space(3 * width, room)
        self._labels = list(space.manager.add_vars(max(kripke.labels, default=0).bit_length()))
        bits = [space.new_bit() for _ in range(width)]
        self._now, self._after = [now for now, _ in bits], [after for _, after in bits]
        self._terms = Terms(space, {}, self._term)
        spread = [int(f"{n:b}", 4) for n in range(kripke.size)]  # a gap after each bit, for that of the next state
        edges = zip(kripke.labels, kripke.sources, kripke.targets, strict=True)
        codes = (label << 2 * width | spread[source] << 1 | spread[target] for label, source, target in edges)
        relation = self._set(codes, [*self._labels, *(v for bit in bits for v in bit)])
        fairness = list(map(self.condition, kripke.fairness))
        initial = self._set(kripke.starts, self._now)
        self.system = System(space, bits, self._labels, initial, clustered([relation]), fairness)
        if not fairness:  # every run goes on, even where the search stopped
            self.system.fair = self.system.reachable

    def condition(self, node: Node) -> BDD:
        result = self._terms.truth(node)
        hazards, self._terms.hazards = self._terms.hazards, []
        for hazard in hazards:
            if (hazard.where & self.states(range(self._kripke.size))).satisfiable():
                raise hazard.error()
        return result

    def states(self, numbers: Iterable[int]) -> BDD:
        return self._set(numbers, self._now)

    def row(self, point: BDD) -> Row:
        values = point.pick_cube() or []
        named = {"state": self._now, "label": self._labels}
        return {name: sum(bool(values[v]) << n for n, v in enumerate(reversed(own))) for name, own in named.items()}

    def idle(self, steps: BDD) -> frozenset[str]:
        return frozenset()

    def without_deadlocks(self) -> tuple[BDD, System] | None:
        system, dead = self.system, self.states(self._kripke.deadlocks)
        restart = system.primed(system.initial) & self._set([0], self._labels)
        return (dead, system.diverted(dead, restart)) if dead.satisfiable() else None

    def _term(self, name: str, ahead: bool) -> Term:
        stepwise = name in self._kripke.of_labels
        places: dict[Constant, list[int]] = {}
        for n, value in enumerate((self._kripke.of_labels if stepwise else self._kripke.of_states)[name]):
            places.setdefault(value, []).append(n)
        bits = self._labels if stepwise else self._after if ahead else self._now
        return self._terms.select([(self._set(own, bits), self._terms.constant(v)) for v, own in places.items()])

    def _set(self, codes: Iterable[int], variables: Sequence[int]) -> BDD:
        """These numbers, written in the variables with the highest bit first."""
        false = self._space.false
        level = dict.fromkeys(codes, self._space.true)
        for v in reversed(variables):
            choose, below = self._space.manager.var(v).ite, level.get
            level = {n: choose(below(2 * n + 1, false), below(2 * n, false)) for n in {code >> 1 for code in level}}
        return level.get(0, false)
