"""An explored graph, a Kripke structure, as a system of BDDs.

A state's bits are its number, and a step's inputs are the number of its label. The transition relation is built
straight from the list of edges, one level of the diagram at a time.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.images import clustered
from mbtlab.temporal.symbolic.space import BDD, Bit, Space
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.symbolic.terms import Term, Terms
from mbtlab.temporal.syntax.tree import Constant, Node


class Kripke(NamedTuple):
    """Plain data, which travels well to a child process. Edge n has `sources[n]`, `labels[n]` and `targets[n]`."""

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
        self._kripke = kripke
        state_width = (kripke.size - 1).bit_length()
        label_width = max(kripke.labels, default=0).bit_length()
        self._space = space = Space(3 * state_width, room)  # a rough size, which only picks that of the cache

        # The BDD variables that spell a step's label, and the numbers of the states before and after it.
        self._labels = list(space.manager.add_vars(label_width))
        bits = [space.new_bit() for _ in range(state_width)]
        self._now = [bit.now for bit in bits]
        self._after = [bit.after for bit in bits]

        self._terms = Terms(space, {}, self._term)
        relation = self._relation(bits)
        fairness = list(map(self.condition, kripke.fairness))
        self.system = System(space, bits, self._labels, self.states(kripke.starts), clustered([relation]), fairness)
        if not fairness:  # every run goes on, even where the search stopped
            self.system.fair = self.system.reachable

    def _relation(self, bits: Sequence[Bit]) -> BDD:
        """The set of edges. Each is one number: its label, and then the bits of its source and target in turn."""
        kripke = self._kripke
        label_shift = 2 * len(bits)
        spaced = [int(f"{n:b}", 4) for n in range(kripke.size)]  # binary digits read in base 4 have gaps between them
        edges = zip(kripke.labels, kripke.sources, kripke.targets, strict=True)
        codes = (label << label_shift | spaced[source] << 1 | spaced[target] for label, source, target in edges)
        return self._set_of(codes, [*self._labels, *(variable for bit in bits for variable in bit)])

    def condition(self, node: Node) -> BDD:
        """Where a condition holds. It is an error if something goes wrong in it in any state."""
        result = self._terms.truth(node)
        for hazard in self._terms.take_hazards():
            if (hazard.where & self.states(range(self._kripke.size))).satisfiable():
                raise hazard.error()
        return result

    def states(self, numbers: Iterable[int]) -> BDD:
        """The set of the states that have these numbers."""
        return self._set_of(numbers, self._now)

    def row(self, point: BDD) -> Row:
        """The numbers of a point's state and label."""
        values = point.pick_cube() or []

        def number_in(variables: Sequence[int]) -> int:
            return sum(1 << place for place, variable in enumerate(reversed(variables)) if values[variable])

        return {"state": number_in(self._now), "label": number_in(self._labels)}

    def idle(self, steps: BDD) -> frozenset[str]:
        return frozenset()

    def without_deadlocks(self) -> tuple[BDD, System] | None:
        """The deadlocks, if there are any, and the system in which a run starts over from each of them."""
        system, dead = self.system, self.states(self._kripke.deadlocks)
        restart = system.primed(system.initial) & self._set_of([0], self._labels)
        return (dead, system.diverted(dead, restart)) if dead.satisfiable() else None

    def _term(self, atom: str, ahead: bool) -> Term:
        """An atom as a term: each of its values, on the states or labels that give it that value."""
        if atom in self._kripke.of_labels:
            values, variables = self._kripke.of_labels[atom], self._labels
        else:
            values = self._kripke.of_states[atom]
            variables = self._after if ahead else self._now
        numbers_with: dict[Constant, list[int]] = {}
        for number, value in enumerate(values):
            numbers_with.setdefault(value, []).append(number)
        cases = [
            (self._set_of(numbers, variables), self._terms.constant(value)) for value, numbers in numbers_with.items()
        ]
        return self._terms.select(cases)

    def _set_of(self, codes: Iterable[int], variables: Sequence[int]) -> BDD:
        """The set of these numbers, written in the variables with the highest bit first."""
        false = self._space.false
        # From the lowest bit up. For each prefix of a number, `level` has the diagram of the bits that may follow it.
        level = dict.fromkeys(codes, self._space.true)
        for variable in reversed(variables):
            branch = self._space.manager.var(variable).ite
            below = level.get
            prefixes = {code >> 1 for code in level}
            level = {prefix: branch(below(2 * prefix + 1, false), below(2 * prefix, false)) for prefix in prefixes}
        return level.get(0, false)
