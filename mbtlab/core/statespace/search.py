"""Breadth-first search, written once for every question that is not asked of millions of states."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

N = TypeVar("N", bound=Hashable)
L = TypeVar("L")


class BreadthFirst(Generic[N, L]):
    """Yields each node once, nearest first, and remembers a shortest way to it.

    `steps` gives the labelled steps out of a node. It is called only when the caller asks for a further node.

    >>> search = BreadthFirst([1], lambda n: [("double", 2 * n), ("add", n + 1)])
    >>> search.path(next(n for n in search if n == 5))
    ['double', 'double', 'add']
    """

    def __init__(self, starts: Iterable[N], steps: Callable[[N], Iterable[tuple[L, N]]]) -> None:
        self._steps = steps
        self._found_by: dict[N, tuple[N, L] | None] = dict.fromkeys(starts)

    def __iter__(self) -> Iterator[N]:
        queue = list(self._found_by)
        for node in queue:
            yield node
            for label, successor in self._steps(node):
                if successor not in self._found_by:
                    self._found_by[successor] = node, label
                    queue.append(successor)

    def __len__(self) -> int:
        """How many nodes have been found so far."""
        return len(self._found_by)

    def __contains__(self, node: N) -> bool:
        return node in self._found_by

    def path(self, node: N) -> list[L]:
        """The labels along a shortest way to a node that has been found."""
        labels = []
        while (found_by := self._found_by[node]) is not None:
            node, label = found_by
            labels.append(label)
        return labels[::-1]

    def start_of(self, node: N) -> N:
        """Where that way begins."""
        while (found_by := self._found_by[node]) is not None:
            node = found_by[0]
        return node


def reachable(starts: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[N]:
    """These nodes and all that they lead to, nearest first."""
    return list(BreadthFirst(starts, lambda node: ((None, successor) for successor in successors(node))))
