"""The lines of an SMV model's `case` expressions, each with what must hold for it to be reached."""

from collections.abc import Iterator
from typing import NamedTuple

from mbtlab.temporal.syntax.tree import TRUE, Node, branches


class Branch(NamedTuple):
    """One line of a `case`, which is reached when the `outer` conditions hold and the `earlier` ones do not."""

    outer: tuple[Node, ...]
    earlier: tuple[Node, ...]
    condition: Node
    result: Node


def every_branch(node: Node, outer: tuple[Node, ...] = (), earlier: tuple[Node, ...] = ()) -> Iterator[Branch]:
    """Those of each `case` in the expression, and of each `case` in their results."""
    if node.op == "next":  # its conditions speak of another state
        return
    if node.op != "case":
        for arg in node.args:
            yield from every_branch(arg, outer, earlier)
        return
    for condition, result in branches(node):
        yield Branch(outer, earlier, condition, result)
        yield from every_branch(result, (*outer, condition), earlier)
        earlier += (condition,)


def leaves(value: Node, outer: tuple[Node, ...] = (), earlier: tuple[Node, ...] = ()) -> Iterator[Branch]:
    """The branches that give the expression its value. Without a `case`, that is the whole of it."""
    if value.op != "case":
        yield Branch(outer[:-1], earlier, outer[-1] if outer else TRUE, value)
        return
    for condition, result in branches(value):
        yield from leaves(result, (*outer, condition), earlier)
        earlier += (condition,)
