"""CTL under fairness: the states in which a formula holds, and a run that shows why."""

from collections.abc import Callable

from mbtlab.temporal.symbolic.paths import Path, lasso, pick, shortest, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.syntax.tree import CTL, TRUE, Node, is_temporal, make

_DUALS = {"AX": "EX", "AG": "EF", "AF": "EG", "ABG": "EBF", "ABF": "EBG"}


def existential(node: Node) -> Node:
    """The same formula with only `!`, `&`, `|`, EX, EU, EG, EBU, EBG and ABU above its atoms."""
    if not is_temporal(node):
        return Node("atom", (), node)
    op, bounds = node.op, node.value
    if op in _DUALS:
        return _not(existential(Node(_DUALS[op], (make("!", node.args[0]),), bounds)))
    args = tuple(map(existential, node.args))
    a, b = args[0], args[-1]
    if op in ("EF", "EBF"):
        return Node(op.replace("F", "U"), (existential(TRUE), a), bounds)
    if op == "AU":
        return _not(make("|", make("EU", _not(b), make("&", _not(a), _not(b))), make("EG", _not(b))))
    if op == "->":
        return make("|", _not(a), b)
    if op in ("<->", "xnor", "xor"):
        b = _not(b) if op == "xor" else b
        return make("|", make("&", a, b), make("&", _not(a), _not(b)))
    return _not(a) if op == "!" else Node(op, args, bounds)


def quantifiers(node: Node, positive: bool = True) -> set[str]:
    """Which of A and E an `existential` formula uses, once its negations are pushed inwards."""
    own = {"E" if positive == (node.op != "ABU") else "A"} if node.op in CTL else set()
    return own.union(*(quantifiers(arg, positive != (node.op == "!")) for arg in node.args))


def never_reached(node: Node) -> Node | None:
    """If an `existential` formula is `AG p`, then `!p`."""
    inner = node.args[0] if node.op == "!" else node
    return inner.args[1] if inner is not node and inner.op == "EU" and inner.args[0].value == TRUE else None


def _not(node: Node) -> Node:
    return node.args[0] if node.op == "!" else make("!", node)


class Ctl:
    """Takes formulas as `existential` gives them. Every set is part of the reachable states."""

    def __init__(self, system: System, condition: Callable[[Node], BDD]) -> None:
        self._system, self._condition = system, condition
        self._known: dict[Node, BDD] = {}

    def holds(self, node: Node) -> bool:
        """Whether it holds in each initial state from which a fair run starts."""
        system = self._system
        if node.op == "&":
            return all(map(self.holds, node.args))
        if always := never_reached(node):
            return not (self.states(always) & system.fair).satisfiable()
        return not (system.initial & system.fair & ~self.states(node)).satisfiable()

    def counterexample(self, node: Node) -> Path:
        system = self._system
        if node.op == "&":
            return min((self.counterexample(arg) for arg in node.args if not self.holds(arg)), key=_merit)
        start = system.initial if never_reached(node) else system.initial & system.fair & ~self.states(node)
        return self.explain(node, False, start)

    def states(self, node: Node) -> BDD:
        if node not in self._known:
            self._known[node] = self._states(node)
        return self._known[node]

    def explain(self, node: Node, holds: bool, start: BDD) -> Path:
        """A run from one of these states, in which the formula `holds` or not, that shows as much as one run can."""
        system, (op, args, bounds, _) = self._system, node
        if op == "!":
            return self.explain(args[0], not holds, start)
        if op in ("&", "|"):
            starts = (start & (self.states(arg) if holds else ~self.states(arg)) for arg in args)
            paths = [self.explain(arg, holds, s) for arg, s in zip(args, starts, strict=True) if s.satisfiable()]
            return min(paths, key=_merit)
        if not holds or op in ("atom", "ABU"):
            return Path((pick(system, start),))
        if op == "EG":
            return lasso(system, start, self.states(node))
        goal = self.states(args[-1]) & system.fair
        if op == "EU":
            within = None if never_reached(_not(node)) else self.states(args[0]) | goal
            path = shortest(system, start, goal, within)
            assert path
        else:
            path = Path((pick(system, start),))
            for taken, layer in enumerate([goal] if op == "EX" else self._layers(node)[-2::-1]):
                if op == "EBU" and taken >= bounds[0] and (path.states[-1] & goal).satisfiable():
                    break
                path = path.then(step(system, path.states[-1], layer))
        return path.then(self.explain(args[-1], True, path.states[-1]))

    def _states(self, node: Node) -> BDD:
        system, op = self._system, node.op
        if op == "atom":
            return system.reachable & self._condition(node.value)
        if op in ("EBU", "EBG", "ABU"):
            return self._layers(node)[-1]
        sets = [self.states(arg) for arg in node.args]
        if op == "!":
            return system.reachable & ~sets[0]
        if op in ("&", "|"):
            return system.space.all(sets) if op == "&" else system.space.any(sets)
        if op == "EG":
            return system.fair if sets[0] == system.reachable and system.fairness else system.staying(sets[0])
        goal = sets[-1] & system.fair
        return system.predecessors(goal) if op == "EX" else system.reaching(goal, sets[0])

    def _layers(self, node: Node) -> list[BDD]:
        """Where a run must be at each step of a bounded formula, from the last step back to the first."""
        system, (first, last) = self._system, node.value
        hold, goal = self.states(node.args[0]), self.states(node.args[-1]) & system.fair
        layers = [goal]
        for n in reversed(range(last)):
            system.space.tick(last - n)
            if node.op == "ABU":
                before = system.reachable & ~system.predecessors(system.fair & ~layers[-1])
            else:
                before = system.predecessors(layers[-1])
            if node.op == "EBG":
                layers.append(before & goal if n >= first else before)
            else:
                layers.append(hold & before | goal if n >= first else hold & before)
        return layers


def _merit(path: Path) -> tuple[bool, int]:
    """Short is good, but a run that takes no step shows least."""
    return not path.vias, len(path.states)


def delay(system: System, op: str, start: BDD, goal: BDD) -> int | str:
    """COMPUTE: the fewest (MIN) or the most (MAX) steps from `start` until `goal`."""
    start, goal = start & system.fair, goal & system.fair
    if op == "MIN":
        steps = (n for n, ring in enumerate(system.spread(start, system.fair)) if (ring & goal).satisfiable())
        return next(steps, "infinity")
    if not start.satisfiable() or not goal.satisfiable():
        return "undefined"
    avoiding, before, most = system.fair & ~goal, None, 0
    while (avoiding & start).satisfiable():
        if avoiding == before:
            return "infinity"
        system.space.tick(most := most + 1)
        before, avoiding = avoiding, avoiding & system.predecessors(avoiding)
    return most
