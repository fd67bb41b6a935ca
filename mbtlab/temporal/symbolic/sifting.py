"""Moves variables to where the diagrams are smallest, while a check runs (Rudell's sifting)."""

from collections.abc import Callable, Iterator

from mbtlab.temporal.symbolic.bdds import BCDDManager

Block = list[int]
"""Variables that stay side by side."""
_OVERSHOOT = 1.2
"""A block is moved no further once the diagrams are this much larger than at its best place."""


def sift(manager: BCDDManager, fixed: Block, blocks: list[Block], report: Callable[[], None]) -> int:
    """Try each block in other places, and leave it in the best. `fixed` stays on top. Gives the number of nodes."""

    def nodes_in_order(order: list[Block]) -> int:
        manager.set_var_order([*fixed, *(variable for block in order for variable in block)])
        return manager.num_inner_nodes()

    fewest = nodes_in_order(blocks)
    for block in list(blocks):
        home = blocks.index(block)
        others = [other for other in blocks if other is not block]
        for end in (0, len(others)):  # towards the top, then towards the bottom
            for place in _strides(home, end):
                order = [*others[:place], block, *others[place:]]
                nodes = nodes_in_order(order)
                if nodes < fewest:
                    fewest = nodes
                    blocks[:] = order
                if nodes > fewest * _OVERSHOOT:
                    break
        fewest = nodes_in_order(blocks)  # go back to the best order so far
        report()
    return fewest


def _strides(start: int, end: int) -> Iterator[int]:
    """Places from `start` to `end`, ever further apart, since each trial costs a cleared cache."""
    stride = 1.0
    while start != end:
        start = min(start + int(stride), end) if start < end else max(start - int(stride), end)
        stride *= 1.4
        yield start
