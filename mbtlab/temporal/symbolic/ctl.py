"""CTL model checking under fairness, by fixed points over sets of states (Clarke, Emerson and Sistla; McMillan).

A formula is first put in existential normal form. The states of each subformula then follow from those of its
operands: `EX` is a preimage, `EU` a least fixed point, and `EG` a greatest one. A counterexample is a witness of the
formula's negation, which is traced forwards through the same sets.
"""

from collections.abc import Callable

from mbtlab.temporal.symbolic.paths import Path, lasso, pick, shortest, step
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.symbolic.system import System
from mbtlab.temporal.syntax.tree import CTL, TRUE, Node, is_temporal, make

_DUALS = {"AX": "EX", "AG": "EF", "AF": "EG", "ABG": "EBF", "ABF": "EBG"}


def existential(node: Node) -> Node:
    """Existential normal form: the same formula with only `!`, `&`, `|`, EX, EU, EG, EBU, EBG and ABU.

    Each largest part with no temporal operator becomes the `value` of an `atom` node. A `B` means bounded.
    """
    if not is_temporal(node):
        return Node("atom", (), node)
    op, bounds = node.op, node.value
    if op in _DUALS:  # AG p is !EF !p
        dual = Node(_DUALS[op], (make("!", node.args[0]),), bounds)
        return _not(existential(dual))
    args = tuple(map(existential, node.args))
    left, right = args[0], args[-1]
    if op in ("EF", "EBF"):  # EF p is E [TRUE U p]
        return Node(op.replace("F", "U"), (existential(TRUE), left), bounds)
    if op == "AU":
        gives_up_early = make("EU", _not(right), make("&", _not(left), _not(right)))
        never_arrives = make("EG", _not(right))
        return _not(make("|", gives_up_early, never_arrives))
    if op == "->":
        return make("|", _not(left), right)
    if op in ("<->", "xnor"):
        return _both_or_neither(left, right)
    if op == "xor":
        return _both_or_neither(left, _not(right))
    if op == "!":
        return _not(left)
    return Node(op, args, bounds)


def _both_or_neither(left: Node, right: Node) -> Node:
    return make("|", make("&", left, right), make("&", _not(left), _not(right)))


def quantifiers(node: Node, positive: bool = True) -> set[str]:
    """Which of A and E an `existential` formula uses, once its negations are pushed inwards."""
    found = set()
    if node.op in CTL:
        is_existential = node.op != "ABU"
        found.add("E" if is_existential == positive else "A")
    if node.op == "!":
        positive = not positive
    for arg in node.args:
        found |= quantifiers(arg, positive)
    return found


def never_reached(node: Node) -> Node | None:
    """If an `existential` formula is `AG p`, which it spells `!E [TRUE U !p]`, then `!p`."""
    if node.op != "!" or node.args[0].op != "EU":
        return None
    hold, goal = node.args[0].args
    return goal if hold.value == TRUE else None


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
        if forbidden := never_reached(node):  # the reachable states are known, so AG needs no fixed point
            return not (self.states(forbidden) & system.fair).satisfiable()
        return not (system.initial & system.fair & ~self.states(node)).satisfiable()

    def counterexample(self, node: Node) -> Path:
        """A run that shows why a formula fails."""
        system = self._system
        if node.op == "&":
            return min((self.counterexample(arg) for arg in node.args if not self.holds(arg)), key=_run_rank)
        if never_reached(node):
            return self.explain(node, False, system.initial)
        return self.explain(node, False, system.initial & system.fair & ~self.states(node))

    def states(self, node: Node) -> BDD:
        """The states in which the formula holds."""
        if node not in self._known:
            self._known[node] = self._states(node)
        return self._known[node]

    def explain(self, node: Node, holds: bool, start: BDD) -> Path:
        """A run from one of these states, in which the formula `holds` or not, that shows as much as one run can."""
        system = self._system
        if node.op == "!":
            return self.explain(node.args[0], not holds, start)
        if node.op in ("&", "|"):
            return self._explain_an_operand(node, holds, start)
        if not holds or node.op in ("atom", "ABU"):  # a claim about one state, or about all runs: no run shows it
            return Path((pick(system, start),))
        if node.op == "EG":
            return lasso(system, start, self.states(node))
        path = self._path_to_goal(node, start)
        return path.then(self.explain(node.args[-1], True, path.states[-1]))

    def _explain_an_operand(self, node: Node, holds: bool, start: BDD) -> Path:
        """The best run for any operand of `&` or `|` that has the same truth value as the whole."""
        paths = []
        for operand in node.args:
            agreeing = self.states(operand) if holds else ~self.states(operand)
            if (start & agreeing).satisfiable():
                paths.append(self.explain(operand, holds, start & agreeing))
        return min(paths, key=_run_rank)

    def _path_to_goal(self, node: Node, start: BDD) -> Path:
        """The witness of an EX, EU, EBU or EBG, up to a state in which its last operand holds."""
        system = self._system
        goal = self.states(node.args[-1]) & system.fair
        if node.op == "EU":
            is_unrestricted = never_reached(_not(node)) is not None  # it is EF
            within = None if is_unrestricted else self.states(node.args[0]) | goal
            path = shortest(system, start, goal, within)
            assert path
            return path
        path = Path((pick(system, start),))
        layers_ahead = [goal] if node.op == "EX" else self._bounded_layers(node)[-2::-1]
        for steps_taken, layer in enumerate(layers_ahead):
            may_stop = node.op == "EBU" and steps_taken >= node.value[0]
            if may_stop and (path.states[-1] & goal).satisfiable():
                break
            path = path.then(step(system, path.states[-1], layer))
        return path

    def _states(self, node: Node) -> BDD:
        """Work out the states of a formula from those of its operands."""
        system, op = self._system, node.op
        if op == "atom":
            return system.reachable & self._condition(node.value)
        if op in ("EBU", "EBG", "ABU"):
            return self._bounded_layers(node)[-1]
        operands = [self.states(arg) for arg in node.args]
        if op == "!":
            return system.reachable & ~operands[0]
        if op == "&":
            return system.space.all(operands)
        if op == "|":
            return system.space.any(operands)
        if op == "EG":
            if system.fairness and operands[0] == system.reachable:  # EG TRUE
                return system.fair
            return system.staying(operands[0])
        goal = operands[-1] & system.fair
        if op == "EX":
            return system.predecessors(goal)
        return system.reaching(goal, within=operands[0])

    def _bounded_layers(self, node: Node) -> list[BDD]:
        """Where a run must be at each step of a bounded formula, from the last step back to the first."""
        system = self._system
        first, last = node.value
        hold = self.states(node.args[0])
        goal = self.states(node.args[-1]) & system.fair
        layers = [goal]
        for position in reversed(range(last)):
            system.space.tick(last - position)
            if node.op == "ABU":  # no fair successor lies outside the following layer
                layer = system.reachable & ~system.predecessors(system.fair & ~layers[-1])
            else:
                layer = system.predecessors(layers[-1])
            if node.op == "EBG":
                if position >= first:  # between the bounds, the operand must hold
                    layer &= goal
            else:
                layer &= hold
                if position >= first:  # between the bounds, the goal ends the wait
                    layer |= goal
            layers.append(layer)
        return layers


def _run_rank(path: Path) -> tuple[bool, int]:
    """A sort key, best first: short runs are good, but one that takes no step shows least."""
    return not path.vias, len(path.states)


def delay(system: System, op: str, start: BDD, goal: BDD) -> int | str:
    """COMPUTE: the fewest (MIN) or the most (MAX) steps from `start` until `goal`, along fair runs."""
    measure = _shortest_delay if op == "MIN" else _longest_delay
    return measure(system, start & system.fair, goal & system.fair)


def _shortest_delay(system: System, start: BDD, goal: BDD) -> int | str:
    for steps, ring in enumerate(system.spread(start, system.fair)):
        if (ring & goal).satisfiable():
            return steps
    return "infinity"


def _longest_delay(system: System, start: BDD, goal: BDD) -> int | str:
    if not start.satisfiable() or not goal.satisfiable():
        return "undefined"
    steps = 0
    avoiding = system.fair & ~goal  # the states that can keep out of the goal for that many steps
    while (avoiding & start).satisfiable():
        steps += 1
        system.space.tick(steps)
        avoiding_longer = avoiding & system.predecessors(avoiding)
        if avoiding_longer == avoiding:
            return "infinity"
        avoiding = avoiding_longer
    return steps
