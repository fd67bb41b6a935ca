"""Whether two formulas mean the same on every model, and an example on which they differ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from oxidd.util import BooleanOperator

from mbtlab.core.errors import MbtError
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.temporal.checker import Checker
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.outcomes import Row, Rows
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic.ctl import Ctl, existential
from mbtlab.temporal.symbolic.space import BDD, Bit
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import CTL, TRUE, Node, conjunction, make, name, walk

_TRIES = 1500


class Difference(NamedTuple):
    first_holds: bool
    """On the example the first formula holds and the second fails, or the other way round."""
    run: Rows | None = None
    """The example, if a single run will do."""
    states: Sequence[Row] = ()
    """Or else a branching structure that starts in its first state, if a small one was found."""
    arrows: Sequence[tuple[int, int]] = ()


def difference(words: Smv, first: Node, second: Node, room: Room) -> Difference | None:
    """`words` declares the variables, which may change freely. Both formulas are LTL, or both CTL."""
    encoding = SmvEncoding(words, room)
    checker, orders = Checker(encoding), {True: (first, second), False: (second, first)}

    def on_a_run(shape: Node) -> Difference | None:
        for holds, (a, b) in orders.items():
            claim = make("->", make("&", shape, _linear(a)), make("|", _linear(b), _NEVER))
            if run := checker.check(Property("LTL", claim, ""), doubt=False).run:
                return Difference(holds, run)
        return None

    if found := on_a_run(TRUE):
        return next(filter(None, map(on_a_run, _plain_runs(words))), found)
    if any(part.op in CTL for formula in (first, second) for part in walk(formula)):
        for holds, (a, b) in orders.items():
            if _Satisfiability(encoding).of(only := existential(make("&", a, make("!", b)))):
                return Difference(holds, None, *_small_structure(words, only))
    return None


_NEVER = make("F", make("!", TRUE))
"""Joined to a formula, it makes the counterexample a whole run, with its loop."""


def _plain_runs(words: Smv) -> Iterator[Node]:
    """That nothing ever changes; or nothing after one step, after two, and so on. Such runs are the easiest to read."""
    shape = make("G", conjunction(make("=", make("next", name(v)), name(v)) for v in words.variables))
    for _ in range(4):
        yield shape
        shape = make("X", shape)


def _linear(node: Node) -> Node:
    """What a CTL formula says of a structure that has one run only."""
    op = node.op[1:].removeprefix("B") if node.op in CTL else node.op
    return node._replace(op=op, args=tuple(map(_linear, node.args)))


class _Satisfiability:
    """Emerson and Halpern's tableau for CTL: a node is a state with the truth of each `EX`, and unfit nodes go."""

    def __init__(self, encoding: SmvEncoding) -> None:
        self._encoding, self._space = encoding, encoding.system.space
        self._bits: list[Bit] = []
        self._promises: list[tuple[BDD, BDD]] = []
        """Each `EX` bit, and what it promises of some successor."""
        self._eventualities: list[tuple[str, BDD, BDD]] = []
        """An EU that holds or an EG that fails: where that is so, and where it is fulfilled."""

    def of(self, formula: Node) -> bool:
        space, wanted = self._space, self._holds(formula)
        bits = [*self._bits, *self._encoding.system.bits]
        forwards = space.priming(bits)
        following = space.cube(after for _, after in bits)
        steps = space.all(promise.substitute(forwards).imp(bit) for bit, promise in self._promises)

        def some(nodes: BDD) -> BDD:
            return steps.apply_exists(BooleanOperator.AND, nodes.substitute(forwards), following)

        def each(nodes: BDD) -> BDD:
            """The nodes that can keep all their promises among these."""
            return space.all([some(nodes), *(bit.imp(some(nodes & promise)) for bit, promise in self._promises)])

        fit, before = self._encoding.typed, None
        while fit != before:
            before = fit
            fit &= each(fit)
            for op, pending, fulfilled in self._eventualities:
                fit &= pending.imp(_least(fit & pending & fulfilled, fit & pending, some if op == "EU" else each))
        return (fit & wanted).satisfiable()

    def _holds(self, node: Node) -> BDD:
        if node.op == "atom":
            return self._encoding.condition(node.value)
        if node.value:
            raise MbtError("Bounded operators cannot be compared here. Write EX or AX for each step.")
        space, sets = self._space, [self._holds(arg) for arg in node.args]
        if node.op in ("!", "&", "|"):
            return ~sets[0] if node.op == "!" else space.all(sets) if node.op == "&" else space.any(sets)
        self._bits.append(space.spare(len(self._bits)))
        bit = space.manager.var(self._bits[-1][0])
        holds = bit if node.op == "EX" else sets[0] & bit if node.op == "EG" else sets[1] | sets[0] & bit
        self._promises.append((bit, sets[0] if node.op == "EX" else holds))
        if node.op != "EX":
            self._eventualities.append(("EU", holds, sets[1]) if node.op == "EU" else ("EG", ~holds, ~sets[0]))
        return holds


def _least(start: BDD, within: BDD, before: Callable[[BDD], BDD]) -> BDD:
    while (grown := start | within & before(start)) != start:
        start = grown
    return start


def _small_structure(words: Smv, formula: Node) -> tuple[Sequence[Row], Sequence[tuple[int, int]]]:
    """One in which the formula holds, from a seeded search that tries the smallest first."""
    chance, atoms = Random(0), [part.value for part in walk(formula) if part.op == "atom"]
    used = {part.value for atom in atoms for part in walk(atom) if part.op == "name"}
    for attempt in range(_TRIES):
        size = 2 + attempt * 4 // _TRIES
        columns: Mapping[str, list[bool | int | str]] = {
            v.name: [chance.choice(v.values) for _ in range(size)] for v in words.variables.values() if v.name in used
        }
        tree = {(chance.randrange(n), n) for n in range(1, size)}
        arrows = sorted(tree | {(n, chance.randrange(size)) for n in range(size)})
        sources, targets = zip(*arrows, strict=True)
        encoding = KripkeEncoding(Kripke(size, [0], sources, [0] * len(arrows), targets, columns, {}, (), ()), Room(8))
        if Ctl(encoding.system, encoding.condition).holds(formula):
            return [{key: values[n] for key, values in columns.items()} for n in range(size)], arrows
    return (), ()
