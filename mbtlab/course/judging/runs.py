"""Where the runs of a learner's net or process part from those of the solution.

Some steps can end in several configurations, so the search goes through pairs of sets of them (the subset
construction), breadth first.
"""

from math import inf
from typing import NamedTuple, Protocol

from mbtlab.core.statespace import Graph

Runs = dict[int, tuple[int, ...]]
"""The configurations in which some steps can end, each with the way there."""
END = ""
"""The name of the step that ends a run."""


class Seen(Protocol):
    """A model as the exercise sees it, by the names of its steps."""

    graph: Graph
    start: Runs

    def following(self, runs: Runs) -> dict[str, Runs]:
        """For each step that can come next, the runs that go on with it."""


class Parting(NamedTuple):
    """After the steps that are `done`, just one of the two models can take `step`."""

    done: tuple[str, ...]
    step: str
    is_missing: bool
    """The learner's model lacks the step. Otherwise only that model has it."""
    runs: Runs
    """The learner's, as far as they go."""


def partings(right: Seen, own: Seen, most_pairs: float = inf) -> tuple[list[Parting], bool]:
    """The shortest run too few and the shortest too many, and whether every run was compared."""
    queue: list[tuple[tuple[str, ...], Runs, Runs]] = [((), right.start, own.start)]
    seen: set[tuple[frozenset[int], frozenset[int]]] = set()
    shortest: dict[bool, Parting] = {}  # by `is_missing`
    is_complete = True
    for done, right_runs, own_runs in queue:
        is_unexplored = max(own_runs) >= own.graph.expanded
        if is_unexplored or len(seen) > most_pairs:
            is_complete = False
            continue
        wanted = right.following(right_runs)
        given = own.following(own_runs)
        for step in wanted | given:
            if step not in given:
                shortest.setdefault(True, Parting(done, step, is_missing=True, runs=own_runs))
            elif step not in wanted:
                shortest.setdefault(False, Parting(done, step, is_missing=False, runs=given[step]))
            elif step != END:
                pair = (frozenset(wanted[step]), frozenset(given[step]))
                if pair not in seen:
                    seen.add(pair)
                    queue.append(((*done, step), wanted[step], given[step]))
    return list(shortest.values()), is_complete
