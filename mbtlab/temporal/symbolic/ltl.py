"""LTL with past operators, by the tableau of Clarke, Grumberg and Hamaguchi.

Each temporal subformula gets one more bit of state. A bit for the future guesses what holds in the next state, and the
step must make the guess true. A bit for the past remembers what held in the state before. In the product of the system
and these bits, a formula is just a set of states, and it fails if a fair run starts outside that set.

A bit can put an until off for ever, and so claim that it holds when it does not. Where the until helps the formula,
that refutes nothing. Only where it hinders does it need a fairness condition, which is costly.
"""

from collections.abc import Callable
from typing import NamedTuple

from mbtlab.temporal.symbolic.images import clustered
from mbtlab.temporal.symbolic.paths import Path, lasso, shortest, step
from mbtlab.temporal.symbolic.space import BDD, Bit
from mbtlab.temporal.symbolic.system import Product, System
from mbtlab.temporal.syntax.tree import TRUE, Node, is_temporal, make

_DUALS = {"G": "F", "V": "U", "H": "O", "T": "S", "Z": "Y"}
"""`G p` is `!F !p`, and so on. In the past, Y (yesterday), S (since) and O (once) mirror X, U and F."""
_HELPS, _HINDERS, _EITHER = 1, -1, 0
"""What a part's being true does for the whole formula. Signs multiply on the way down."""


class Link(NamedTuple):
    """Two conditions that every step must make agree."""

    on_step: BDD
    on_next_state: BDD


class Additions(NamedTuple):
    """What a formula adds to a system. Formulas that differ only outside their temporal parts add the same."""

    bits: tuple[Bit, ...]
    initial: BDD
    links: tuple[Link, ...]
    fairness: tuple[BDD, ...]


def product(base: System, additions: Additions) -> System:
    bits, initial, links, fairness = additions
    if not bits:
        return base
    priming = base.space.priming([*bits, *base.bits])
    relations = [link.on_step.equiv(link.on_next_state.substitute(priming)) for link in links]
    return Product(base, bits, initial, clustered(relations), fairness)


class Tableau:
    """The system joined with bits that guess the future of each subformula, or remember its past."""

    def __init__(
        self, system: System, condition: Callable[[Node], BDD], formula: Node, joined: Callable[[Additions], System]
    ) -> None:
        """`joined` gives the system's `product`."""
        self._base = system
        self._space = system.space
        self._condition = condition
        self._bits: list[Bit] = []
        self._links: list[Link] = []
        self._fairness: dict[BDD, None] = {}
        self._known: dict[tuple[object, ...], BDD] = {}
        """The states of each subformula that has its bit already."""
        self._initial = system.initial

        # An outermost G needs no bit: any reachable state may refute its operand.
        always = always_holding(formula)
        body = always or formula
        satisfying = self._states(body, _HELPS)
        self._steps_ahead = self._horizon(body)
        self.system = joined(Additions(tuple(self._bits), self._initial, tuple(self._links), tuple(self._fairness)))
        candidates = self.system.reachable if always else self._initial
        self._refuting = candidates & ~satisfying
        if self._refuting.satisfiable():  # the fair states are costly, so they are found only now
            self._refuting &= self.system.fair

    @property
    def holds(self) -> bool:
        return not self._refuting.satisfiable()

    def counterexample(self) -> Path:
        """A finite run if that settles it, and else a lasso. Either gets to the failure by a shortest way."""
        system = self.system
        path = shortest(system, system.initial, self._refuting)
        assert path
        if self._steps_ahead is None:
            return path.then(lasso(system, path.states[-1], system.fair))
        for _ in range(self._steps_ahead):
            path = path.then(step(system, path.states[-1], system.fair))
        return path

    def _horizon(self, node: Node) -> int | None:
        """How many steps ahead the formula looks; None if there is no end to it."""
        if not is_temporal(node):
            return 1 if self._base.is_stepwise(self._condition(node)) else 0
        horizons = [self._horizon(arg) for arg in node.args]
        if None in horizons or (node.op in ("F", "G", "U", "V") and not node.value):
            return None
        farthest = max(horizon or 0 for horizon in horizons)
        if node.op == "X":
            return farthest + 1
        if node.op in ("F", "G", "U"):
            last_step: int = node.value[1]
            return farthest + last_step
        return farthest

    def _states(self, node: Node, sign: int) -> BDD:
        """The states of the product in which a formula holds. It adds the bits that the formula needs."""
        if not is_temporal(node):
            atom = self._condition(node)
            return self._foretelling_bit(atom) if self._base.is_stepwise(atom) else atom
        operands = [self._states(arg, sign * _sign_of(node, place)) for place, arg in enumerate(node.args)]
        left, right = operands[0], operands[-1]
        match node.op:
            case "!":
                return ~left
            case "&":
                return self._space.all(operands)
            case "|":
                return self._space.any(operands)
            case "->":
                return left.imp(right)
            case "xor":
                return left ^ right
            case "<->" | "xnor":
                return left.equiv(right)
        if node.op in _DUALS:
            return ~self._temporal(_DUALS[node.op], [~operand for operand in operands], -sign, node.value)
        return self._temporal(node.op, operands, sign, node.value)

    def _temporal(
        self, op: str, operands: list[BDD], sign: int = _EITHER, bounds: tuple[int, int] | None = None
    ) -> BDD:
        """The states in which X, U, F, Y, S or O holds of operands that hold in these states."""
        if op in ("F", "O"):  # F p is TRUE U p, and O p is TRUE S p
            return self._temporal("U" if op == "F" else "S", [self._condition(TRUE), *operands], sign, bounds)
        if bounds:
            return self._unrolled(op, operands, bounds)
        key = (op, *operands)
        if key not in self._known:
            self._known[key] = self._add_operator(op, hold=operands[0], goal=operands[-1])
        if op == "U" and sign != _HELPS:
            self._fairness[self._known[key].imp(operands[-1])] = None
        return self._known[key]

    def _unrolled(self, op: str, operands: list[BDD], bounds: tuple[int, int]) -> BDD:
        """A bounded U or S, written out as a chain of X or Y."""
        hold, goal = operands
        first, last = bounds
        one_step = "X" if op == "U" else "Y"
        states = goal
        for position in reversed(range(last)):
            states = hold & self._temporal(one_step, [states])
            if position >= first:
                states |= goal
        return states

    def _add_operator(self, op: str, hold: BDD, goal: BDD) -> BDD:
        """Give an X, Y, U or S its bit, and return the states in which it holds."""
        bit = self._new_bit()
        if op in ("X", "Y"):
            states = bit
            carried = goal
        else:  # p U q is q | (p & X (p U q)), and the bit stands for that X. Likewise S, with Y.
            states = goal | (hold & bit)
            carried = states
        if op in ("X", "U"):
            self._links.append(Link(on_step=bit, on_next_state=carried))
        else:
            self._links.append(Link(on_step=carried, on_next_state=bit))
            self._initial &= ~bit  # the first state has no past
        return states

    def _foretelling_bit(self, step_condition: BDD) -> BDD:
        """A bit of the state that foretells whether the step from it meets the condition."""
        key = (step_condition,)
        if key not in self._known:
            bit = self._new_bit()
            self._known[key] = bit
            self._links.append(Link(bit.equiv(step_condition), self._space.true))
        return self._known[key]

    def _new_bit(self) -> BDD:
        bit = self._space.spare(len(self._bits))
        self._bits.append(bit)
        return self._space.manager.var(bit.now)


def always_holding(formula: Node) -> Node | None:
    """If the formula is `G p`, or `!F !p`, then `p`."""
    if formula.op == "G" and not formula.value:
        return formula.args[0]
    if formula.op == "!" and formula.args[0].op == "F" and not formula.args[0].value:
        return make("!", formula.args[0].args[0])
    return None


def _sign_of(node: Node, place: int) -> int:
    """What the operand in this place does for the node."""
    if node.op == "!" or (node.op == "->" and place == 0):
        return _HINDERS
    return _EITHER if node.op in ("xor", "xnor", "<->") else _HELPS
