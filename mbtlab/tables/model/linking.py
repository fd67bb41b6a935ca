"""Which conditions of a table depend on each other, as `amount >= 50` and `amount >= 100` do."""

from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.core.logic.expr import Expr, Op, Var, all_of, variables
from mbtlab.tables.model.classes import Classes
from mbtlab.tables.model.parts import IT


class Group(NamedTuple):
    """Conditions, by number, of which only the solver can say which classes go together."""

    axes: list[int]
    given: Expr
    """What is known about their inputs."""


class _Cluster(NamedTuple):
    """Conditions and facts that are tied by the inputs that they read."""

    inputs: set[str]
    axes: list[int]
    facts: list[Expr]
    needs_solver: bool


def linked_groups(axes: Sequence[Classes], given: Expr) -> list[Group]:
    """A condition that is the only one to test a plain input is in no group."""
    facts = given.args if isinstance(given, Op) and given.op == "and" else (given,)
    singles = [_Cluster(_inputs_in(fact), [], [fact], True) for fact in facts if fact is not True]
    for number, axis in enumerate(axes):
        subject = axis.condition.subject
        if axis.samples:
            singles.append(_Cluster(_inputs_in(subject), [number], [], not isinstance(subject, Var)))
        else:
            singles.append(_Cluster(_inputs_in(subject, *axis.masks), [number], [], True))

    # Each in turn absorbs the clusters with which it shares an input. This is too small a job to import networkx for.
    clusters: list[_Cluster] = []
    for single in singles:
        merged = single
        for other in [cluster for cluster in clusters if cluster.inputs & single.inputs]:
            clusters.remove(other)
            merged = _Cluster(merged.inputs | other.inputs, other.axes + merged.axes, other.facts + merged.facts, True)
        clusters.append(merged)
    return [Group(cluster.axes, all_of(cluster.facts)) for cluster in clusters if cluster.needs_solver]


def _inputs_in(*exprs: Expr) -> set[str]:
    return {var.name for var in variables(*exprs)} - {IT}
