"""Whether two formulas mean the same on every model, and an example on which they differ.

The formulas are checked on the model whose variables change freely, which has every run. If some run satisfies one and
not the other, it is the example. That settles LTL. Two CTL formulas may agree on every single run and still differ on a
structure that branches, so for them `first & !second` is then tested for satisfiability, and the other way round.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.temporal.checker import Checker
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.outcomes import Row, Rows
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.bdds import BooleanOperator
from mbtlab.temporal.symbolic.ctl import Ctl, existential
from mbtlab.temporal.symbolic.space import BDD, Bit
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import CTL, TRUE, Node, conjunction, first_with, make, name, walk

_TRIES = 1500


class Difference(NamedTuple):
    first_holds: bool
    """On the example the first formula holds and the second fails, or the other way round."""
    run: Rows | None = None
    """The example, if a single run will do."""
    states: Sequence[Row] = ()
    """Or else a branching structure that starts in its first state, if a small one was found."""
    arrows: Sequence[tuple[int, int]] = ()


class _Contrast(NamedTuple):
    """One of the two ways in which the formulas may differ."""

    first_holds: bool
    holding: Node
    failing: Node


def difference(vocabulary: Smv, first: Node, second: Node, room: Room) -> Difference | None:
    """An example on which just one of two formulas holds, or None if they mean the same.

    `vocabulary` declares the variables, which may change freely. Both formulas are LTL, or both CTL.
    """
    encoding = SmvEncoding(vocabulary, room)
    checker = Checker(encoding)
    contrasts = [_Contrast(True, first, second), _Contrast(False, second, first)]

    # If any run tells them apart, look for one that is easier to read.
    if on_any_run := _difference_on_run(checker, contrasts, shape=TRUE):
        for shape in _plain_runs(vocabulary):
            if on_plain_run := _difference_on_run(checker, contrasts, shape):
                return on_plain_run
        return on_any_run

    # They agree on every single run, but CTL formulas may still differ on a structure that branches.
    if first_with(first, CTL) or first_with(second, CTL):
        for contrast in contrasts:
            only_one = existential(make("&", contrast.holding, make("!", contrast.failing)))
            if _CtlTableau(encoding).is_satisfiable(only_one):
                states, arrows = _small_structure(vocabulary, only_one)
                return Difference(contrast.first_holds, None, states, arrows)
    return None


def _difference_on_run(checker: Checker, contrasts: Sequence[_Contrast], shape: Node) -> Difference | None:
    """A difference on some run that satisfies `shape`: a counterexample to the one formula implying the other."""
    for contrast in contrasts:
        premise = make("&", shape, _on_single_run(contrast.holding))
        # "Or eventually false" changes no truth, but makes the counterexample a whole run, with its loop.
        conclusion = make("|", _on_single_run(contrast.failing), make("F", make("!", TRUE)))
        claim = Property("LTL", make("->", premise, conclusion), "")
        outcome = checker.check(claim, doubt=False)  # whether a true claim is vacuous does not matter here
        if outcome.run:
            return Difference(contrast.first_holds, outcome.run)
    return None


def _plain_runs(vocabulary: Smv) -> Iterator[Node]:
    """That nothing ever changes; or nothing after one step, after two, and so on. Such runs are the easiest to read."""
    shape = make("G", conjunction(make("=", make("next", name(v)), name(v)) for v in vocabulary.variables))
    for _ in range(4):
        yield shape
        shape = make("X", shape)


def _on_single_run(node: Node) -> Node:
    """What a CTL formula says of a structure that has one run only: the same without its A and E, in LTL."""
    op = node.op[1:].removeprefix("B") if node.op in CTL else node.op
    return node._replace(op=op, args=tuple(map(_on_single_run, node.args)))


class _Promise(NamedTuple):
    """The bit of an `EX`, and what it promises of some successor."""

    bit: BDD
    successor: BDD


class _Eventuality(NamedTuple):
    """Something that must come about in the end: an EU that holds, on some run, or an EG that fails, on all."""

    on_all_runs: bool
    pending: BDD
    fulfilled: BDD


class _CtlTableau:
    """Emerson and Halpern's decision procedure for CTL.

    A node is a state together with a guess at the truth of each `EX`. Nodes that cannot keep their promises, or cannot
    fulfil their eventualities, are removed, again and again. A formula is satisfiable if a node that has it is left.
    """

    def __init__(self, encoding: SmvEncoding) -> None:
        self._encoding = encoding
        self._space = encoding.system.space
        self._bits: list[Bit] = []
        self._promises: list[_Promise] = []
        self._eventualities: list[_Eventuality] = []

    def is_satisfiable(self, formula: Node) -> bool:
        """Whether an `existential` formula holds in some structure."""
        space = self._space
        wanted = self._nodes(formula)
        bits = [*self._bits, *self._encoding.system.bits]
        priming = space.priming(bits)
        next_bits = space.cube(bit.after for bit in bits)
        # A node that denies `EX p` has no step to a node with p.
        steps = space.all(promise.successor.substitute(priming).imp(promise.bit) for promise in self._promises)

        def with_step_into(nodes: BDD) -> BDD:
            return steps.apply_exists(BooleanOperator.AND, nodes.substitute(priming), next_bits)

        def keeping_promises_in(nodes: BDD) -> BDD:
            kept = [promise.bit.imp(with_step_into(nodes & promise.successor)) for promise in self._promises]
            return space.all([with_step_into(nodes), *kept])

        alive = self._encoding.typed
        before = None
        while alive != before:
            before = alive
            alive &= keeping_promises_in(alive)
            for eventuality in self._eventualities:
                one_step_back = keeping_promises_in if eventuality.on_all_runs else with_step_into
                waiting = alive & eventuality.pending
                fulfillable = _least_fixed_point(waiting & eventuality.fulfilled, waiting, one_step_back)
                alive &= eventuality.pending.imp(fulfillable)
        return (alive & wanted).satisfiable()

    def _nodes(self, formula: Node) -> BDD:
        """The nodes in which a formula holds. Each temporal operator adds a bit, a promise and any eventuality."""
        if formula.op == "atom":
            return self._encoding.condition(formula.value)
        if formula.value:
            raise MbtError(gettext("Bounded operators cannot be compared here. Write EX or AX for each step."))
        operands = [self._nodes(arg) for arg in formula.args]
        if formula.op == "!":
            return ~operands[0]
        if formula.op == "&":
            return self._space.all(operands)
        if formula.op == "|":
            return self._space.any(operands)
        self._bits.append(self._space.spare(len(self._bits)))
        bit = self._space.manager.var(self._bits[-1].now)
        if formula.op == "EX":
            self._promises.append(_Promise(bit, operands[0]))
            return bit
        if formula.op == "EG":  # EG p is p & EX EG p
            holds = operands[0] & bit
            self._eventualities.append(_Eventuality(on_all_runs=True, pending=~holds, fulfilled=~operands[0]))
        else:  # E [p U q] is q | (p & EX E [p U q])
            hold, goal = operands
            holds = goal | (hold & bit)
            self._eventualities.append(_Eventuality(on_all_runs=False, pending=holds, fulfilled=goal))
        self._promises.append(_Promise(bit, holds))
        return holds


def _least_fixed_point(found: BDD, within: BDD, one_step_back: Callable[[BDD], BDD]) -> BDD:
    """Grow a set backwards inside `within` until it stops changing."""
    while True:
        grown = found | (within & one_step_back(found))
        if grown == found:
            return found
        found = grown


def _small_structure(vocabulary: Smv, formula: Node) -> tuple[Sequence[Row], Sequence[tuple[int, int]]]:
    """The states and arrows of a structure that satisfies the formula, from a seeded search, small ones first."""
    chance = Random(0)
    atoms = [part.value for part in walk(formula) if part.op == "atom"]
    names = {part.value for atom in atoms for part in walk(atom) if part.op == "name"}
    variables = [variable for variable in vocabulary.variables.values() if variable.name in names]
    for attempt in range(_TRIES):
        size = 2 + attempt * 4 // _TRIES  # from 2 to 5 states
        columns = {variable.name: [chance.choice(variable.values) for _ in range(size)] for variable in variables}
        # Every state is reached from an earlier one, and has a successor.
        arriving = {(chance.randrange(state), state) for state in range(1, size)}
        leaving = {(state, chance.randrange(size)) for state in range(size)}
        arrows = sorted(arriving | leaving)
        sources, targets = zip(*arrows, strict=True)
        kripke = Kripke(
            size, [0], sources, [0] * len(arrows), targets, columns, of_labels={}, deadlocks=(), fairness=()
        )
        encoding = KripkeEncoding(kripke, Room(megabytes=8))
        if Ctl(encoding.system, encoding.condition).holds(formula):
            return [{key: values[state] for key, values in columns.items()} for state in range(size)], arrows
    return (), ()
