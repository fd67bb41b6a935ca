"""LTL with past operators, by the tableau of Clarke, Grumberg and Hamaguchi."""

from collections.abc import Callable

from mbtlab.temporal.symbolic.paths import Path, lasso, shortest, step
from mbtlab.temporal.symbolic.space import BDD, Bit
from mbtlab.temporal.symbolic.system import System, clustered
from mbtlab.temporal.syntax.tree import TRUE, Node, is_temporal

_DUALS = {"G": "F", "V": "U", "H": "O", "T": "S", "Z": "Y"}


class Tableau:
    """The system joined with bits that guess the future of each subformula, or remember its past."""

    def __init__(self, system: System, condition: Callable[[Node], BDD], formula: Node) -> None:
        self._base, self._space, self._condition = system, system.space, condition
        self._bits: list[Bit] = []
        self._links: list[tuple[BDD, BDD]] = []
        """Pairs of a condition on this step and one on the next state, which must agree."""
        self._fairness: list[BDD] = []
        self._made: dict[tuple[object, ...], BDD] = {}
        self._initial = system.initial
        self._always = formula.op == "G" and not formula.value  # then any reachable position may refute it
        body = formula.args[0] if self._always else formula
        holds = self._holds(body)
        self._reach = self._horizon(body)
        self.system = self._product() if self._bits else system
        self._refuting = (self.system.reachable if self._always else self._initial) & ~holds
        if self._refuting.satisfiable():
            self._refuting &= self.system.fair

    @property
    def holds(self) -> bool:
        return not self._refuting.satisfiable()

    def counterexample(self) -> Path:
        """A finite run if that settles it, and else a lasso. Either gets to the failure by a shortest way."""
        system = self.system
        path = shortest(system, system.initial, self._refuting)
        assert path
        if self._reach is None:
            return path.then(lasso(system, path.states[-1], system.fair))
        for _ in range(self._reach):
            path = path.then(step(system, path.states[-1], system.fair))
        return path

    def _product(self) -> System:
        base, space = self._base, self._space
        bits = [*self._bits, *base.bits]
        forwards = space.priming(bits)
        links = clustered([now.equiv(after.substitute(forwards)) for now, after in self._links])
        return System(
            space, bits, base.inputs, self._initial, [*base.clusters, *links], [*base.fairness, *self._fairness]
        )

    def _horizon(self, node: Node) -> int | None:
        """How many steps ahead the formula looks; None if there is no end to it."""
        if not is_temporal(node):
            return int(self._base.is_stepwise(self._condition(node)))
        inner = [self._horizon(arg) for arg in node.args]
        if None in inner or (node.op in ("F", "G", "U", "V") and not node.value):
            return None
        own = 1 if node.op == "X" else node.value[1] if node.op in ("F", "G", "U") else 0
        return own + max(filter(None, inner), default=0)

    def _holds(self, node: Node) -> BDD:
        if not is_temporal(node):
            atom = self._condition(node)
            return self._guess(atom) if self._base.is_stepwise(atom) else atom
        op, sets = node.op, [self._holds(arg) for arg in node.args]
        if op in _DUALS:
            return ~self._temporal(_DUALS[op], [~s for s in sets], node.value)
        a, b = sets[0], sets[-1]
        if op in ("&", "|"):
            return self._space.all(sets) if op == "&" else self._space.any(sets)
        if op in ("!", "->", "xor", "<->", "xnor"):
            return ~a if op == "!" else a.imp(b) if op == "->" else a ^ b if op == "xor" else a.equiv(b)
        return self._temporal(op, sets, node.value)

    def _temporal(self, op: str, sets: list[BDD], bounds: tuple[int, int] | None = None) -> BDD:
        if op in ("F", "O"):
            return self._temporal("U" if op == "F" else "S", [self._condition(TRUE), *sets], bounds)
        hold, goal = sets[0], sets[-1]
        if bounds:
            result = goal
            for n in reversed(range(bounds[1])):
                result = hold & self._temporal("X" if op == "U" else "Y", [result])
                result = result | goal if n >= bounds[0] else result
            return result
        if (key := (op, *sets)) not in self._made:
            bit = self._new_bit()
            self._made[key] = result = bit if op in ("X", "Y") else goal | hold & bit
            carried = goal if op in ("X", "Y") else result
            if op in ("X", "U"):
                self._links.append((bit, carried))
                if op == "U":
                    self._fairness.append(result.imp(goal))
            else:
                self._links.append((carried, bit))
                self._initial &= ~bit
        return self._made[key]

    def _guess(self, stepwise: BDD) -> BDD:
        """A bit of the state that foretells whether the step from it meets the condition."""
        if (stepwise,) not in self._made:
            self._made[stepwise,] = bit = self._new_bit()
            self._links.append((bit.equiv(stepwise), self._space.true))
        return self._made[stepwise,]

    def _new_bit(self) -> BDD:
        self._bits.append(self._space.spare(len(self._bits)))
        return self._space.manager.var(self._bits[-1][0])
