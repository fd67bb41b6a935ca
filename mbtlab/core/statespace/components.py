"""Strongly connected components. networkx has them too, but importing it would double the lint's time."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def components(successors: Mapping[N, Iterable[N]]) -> Iterator[list[N]]:
    """Each component, after all those that it leads to (Tarjan's method, without recursion)."""
    low: dict[N, float] = {}
    stack: list[N] = []
    for root in successors:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        walk = [(root, 0, iter(successors[root]))]
        while walk:
            node, position, rest = walk[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(stack)
                    walk.append((other, len(stack), iter(successors[other])))
                    stack.append(other)
                    break
                low[node] = min(low[node], low[other])
            else:
                walk.pop()
                if low[node] == position:
                    component, stack[position:] = stack[position:], []
                    low.update(dict.fromkeys(component, float("inf")))
                    yield component
                else:
                    low[walk[-1][0]] = min(low[walk[-1][0]], low[node])
