"""Images and preimages under a relation that is too large to build.

The image of a set, its successors, is its conjunction with the transition relation with the present variables
quantified away. The relation is kept in clusters, and each variable is quantified as soon as no later cluster reads it
(partitioned relations with early quantification: Burch, Clarke and Long).
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.temporal.symbolic.bdds import BooleanOperator
from mbtlab.temporal.symbolic.space import BDD, Space, support

CLUSTER_NODES = 2500
"""Parts of the relation are joined up to this size."""


class Stage(NamedTuple):
    """One stage of an image: conjoin the relation, then quantify the variables that are finished with."""

    relation: BDD
    finished: BDD


class Cluster(NamedTuple):
    """Part of the transition relation, and the variables that it reads."""

    relation: BDD
    reads: frozenset[int]


def clustered(parts: Sequence[BDD]) -> list[Cluster]:
    """Join neighbours for as long as their conjunction stays small."""
    joined: list[BDD] = []
    for part in reversed(parts):
        if joined and part.node_count() < CLUSTER_NODES and joined[-1].node_count() < CLUSTER_NODES:
            both = joined[-1] & part
            if both.node_count() < CLUSTER_NODES:
                joined[-1] = both
                continue
        joined.append(part)
    return [Cluster(part, frozenset(support(part))) for part in joined]


def schedule(space: Space, clusters: Sequence[Cluster], quantified: set[int]) -> list[Stage]:
    """A greedy order of the clusters that lets these variables be quantified early."""
    if not clusters:
        return [Stage(space.true, space.cube(quantified))]
    waiting = list(clusters)
    readers = Counter(variable for cluster in waiting for variable in cluster.reads & quantified)

    def benefit(cluster: Cluster) -> float:
        """High if it is among the last to read some variables, and brings in few that must stay."""
        nearly_finished = sum(1 / readers[variable] ** 2 for variable in cluster.reads & quantified)
        return nearly_finished / (len(cluster.reads - quantified) + 1)

    plan: list[Stage] = []
    never_read = quantified - readers.keys()
    while waiting:
        best = max(waiting, key=benefit)
        waiting.remove(best)
        readers.subtract(best.reads & quantified)
        finished = [variable for variable in best.reads & quantified if not readers[variable]]
        if not plan:
            finished += never_read
        plan.append(Stage(best.relation, space.cube(finished)))
    return plan


def relational_product(space: Space, start: BDD, plan: list[Stage]) -> BDD:
    """The conjunction of `start` with every stage's relation, with the plan's variables quantified away."""
    for relation, finished in plan:
        space.tick()
        start = start.apply_exists(BooleanOperator.AND, relation, finished)
    return start
