"""Vacuity detection (Beer, Ben-David, Eisner and Rodeh): parts of a true formula that play no part in its being true.

Put the worst constant in place of one part: FALSE where the part helps the formula, and TRUE where it hinders. If the
formula still holds, it would hold with anything there. `AG (request -> AF grant)` does so if no request ever comes.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import TEMPORAL, Node, conjuncts, constant, is_temporal, make, negation, spell

MAX_TRIALS = 24
"""The most parts tried in each conjunct of a formula."""
_MONOTONE = TEMPORAL | {"!", "&", "|", "->"}
"""The operators whose operands have a worst value, as those of `xor` have not."""


class Vacuity(NamedTuple):
    note: str = ""
    """The sentence that says why the property is vacuous, if it is."""
    spare_premise: str = ""
    """Or else a premise that it would hold without, which is harmless."""


class _Trial(NamedTuple):
    parent: Node
    part: Node
    harder: Node
    """The whole formula, with the worst value in place of the part."""


def vacuity(prop: Property, holds: Callable[[Node], bool]) -> Vacuity:
    """Find the first part of a true property that it would hold without. `holds` checks a formula on the model."""
    spare_premise = ""
    for conjunct in conjuncts(prop.formula):
        for trial in islice(_trials(conjunct, True, lambda node: node), MAX_TRIALS):
            if not holds(trial.harder):
                continue
            premise = trial.parent.args[0] if trial.parent.op == "->" else None
            if trial.part is premise:
                spare_premise = spare_premise or spell(premise)
                break
            if premise and not is_temporal(premise) and holds(_never(premise, prop.logic)):
                note = gettext(
                    "It holds only vacuously: `{premise}` never happens, so `{part}` is never put to the test.",
                    premise=spell(premise),
                    part=spell(trial.part),
                )
            else:
                note = gettext(
                    "It holds only vacuously: it would hold with anything in place of `{part}`.", part=spell(trial.part)
                )
            return Vacuity(note)
    return Vacuity(spare_premise=spare_premise)


def _never(condition: Node, logic: str) -> Node:
    """The formula of this logic that says that the condition never holds."""
    if logic == "INVAR":
        return negation(condition)
    return make("AG" if logic == "CTL" else "G", negation(condition))


def _trials(node: Node, helps: bool, rebuild: Callable[[Node], Node]) -> Iterator[_Trial]:
    """A trial for each operand that shares the work with another, from right to left.

    `helps` says whether the whole formula gains by this node being true. `rebuild` puts another node in its place.
    """
    op, args = node.op, node.args
    if op not in _MONOTONE:
        return
    needs_every_operand = helps if op == "&" else not helps
    shares_work = len(args) > 1 and (op in TEMPORAL or not needs_every_operand)
    for position in reversed(range(len(args))):
        operand = args[position]
        is_negated = op == "!" or (op == "->" and position == 0)
        operand_helps = helps != is_negated

        def with_operand(other: Node, position: int = position) -> Node:
            return rebuild(node._replace(args=(*args[:position], other, *args[position + 1 :])))

        if shares_work and operand.op != "bool":
            yield _Trial(node, operand, harder=with_operand(constant(not operand_helps)))
        yield from _trials(operand, operand_helps, with_operand)
