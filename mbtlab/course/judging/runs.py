"""Where the runs of a learner's net or process part from those of the solution."""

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

    def following(self, runs: Runs) -> dict[str, Runs]: ...


class Parting(NamedTuple):
    done: tuple[str, ...]
    step: str
    is_missing: bool
    """The learner's model lacks the step. Otherwise only that model has it."""
    runs: Runs
    """The learner's, as far as they go."""


def partings(right: Seen, own: Seen, most: float = inf) -> tuple[list[Parting], bool]:
    """The shortest run too few and the shortest too many, and whether every run was compared."""
    queue: list[tuple[tuple[str, ...], Runs, Runs]] = [((), right.start, own.start)]
    seen: set[tuple[frozenset[int], frozenset[int]]] = set()
    found: dict[bool, Parting] = {}
    complete = True
    for done, theirs, ours in queue:
        if max(ours) >= own.graph.expanded or len(seen) > most:
            complete = False
            continue
        wanted, given = right.following(theirs), own.following(ours)
        for step in dict.fromkeys([*wanted, *given]):
            if step not in given or step not in wanted:
                found.setdefault(step in wanted, Parting(done, step, step in wanted, given.get(step, ours)))
            elif step != END and (key := (frozenset(wanted[step]), frozenset(given[step]))) not in seen:
                seen.add(key)
                queue.append(((*done, step), wanted[step], given[step]))
    return list(found.values()), complete
