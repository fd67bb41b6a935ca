"""Strongly connected components. networkx has them too, but importing it would double the lint's time."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from math import inf
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def components(successors: Mapping[N, Iterable[N]]) -> Iterator[list[N]]:
    """Each component, after all those that it leads to (Tarjan's algorithm, without recursion)."""
    stack: list[N] = []  # the nodes whose component is still open
    lowest: dict[N, float] = {}  # the lowest place on that stack which each node is known to lead to
    for root in successors:
        if root in lowest:
            continue
        lowest[root] = 0
        stack.append(root)
        # The path of the depth-first search: each node, its place on the stack, and the successors still to try.
        path = [(root, 0, iter(successors[root]))]
        while path:
            node, place, untried = path[-1]
            for other in untried:
                if other not in lowest:
                    lowest[other] = len(stack)
                    path.append((other, len(stack), iter(successors[other])))
                    stack.append(other)
                    break
                lowest[node] = min(lowest[node], lowest[other])
            else:
                path.pop()
                if lowest[node] == place:  # it leads to nothing older, so all above it are its component
                    component = stack[place:]
                    del stack[place:]
                    lowest.update(dict.fromkeys(component, inf))
                    yield component
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
