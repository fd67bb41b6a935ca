"""Parts of a true formula that play no part in its being true (Beer, Ben-David, Eisner and Rodeh)."""

from collections.abc import Callable, Iterator
from itertools import islice

from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import (
    CONNECTIVES,
    TEMPORAL,
    Node,
    conjuncts,
    constant,
    is_temporal,
    make,
    negation,
    spell,
)

MAX_TRIALS = 24
"""The most parts tried in each conjunct of a formula."""


def vacuity(prop: Property, holds: Callable[[Node], bool]) -> tuple[str, str]:
    """Why the property is vacuous, if it is; or else a premise that it would hold without, which is harmless."""
    spare = ""
    for conjunct in conjuncts(prop.formula):
        for outer, n, harder in islice(_trials(conjunct, True, lambda node: node), MAX_TRIALS):
            part, premise = outer.args[n], outer.args[0] if outer.op == "->" else None
            if not holds(harder):
                continue
            if part is premise:
                spare = spare or spell(part)
                break
            if premise and not is_temporal(premise):
                never = negation(premise)
                if holds(never if prop.logic == "INVAR" else make("AG" if prop.logic == "CTL" else "G", never)):
                    return f"`{spell(premise)}` never happens, so `{spell(part)}` is never put to the test", ""
            return f"it would hold with anything in place of `{spell(part)}`", ""
    return "", spare


def _trials(node: Node, positive: bool, rebuild: Callable[[Node], Node]) -> Iterator[tuple[Node, int, Node]]:
    """Each operand that shares the work with another, and the formula with the worst value in its place."""
    op, args = node.op, node.args
    if op not in TEMPORAL and (op not in CONNECTIVES or op in ("<->", "xor", "xnor")):
        return
    shared = len(args) > 1 and (op in TEMPORAL or positive != (op == "&"))
    for n in reversed(range(len(args))):
        sign = positive != (op == "!" or (op == "->" and n == 0))

        def around(part: Node, n: int = n) -> Node:
            return rebuild(node._replace(args=(*args[:n], part, *args[n + 1 :])))

        if shared and args[n].op != "bool":
            yield node, n, around(constant(not sign))
        yield from _trials(args[n], sign, around)
