"""Moves variables to where the diagrams are smallest, while a check runs (Rudell's sifting).

Sifting can save nearly all of a check's time, or be all waste, and nobody knows which beforehand. So what gains nothing
may take only a share of the time that the check has taken so far. No result depends on the order.
"""

from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter

from mbtlab.temporal.symbolic.bdds import BCDDManager

Block = list[int]
"""Variables that stay side by side."""
_OVERSHOOT = 1.2
"""A block is moved no further once the diagrams are this much larger than at its best place."""
_FEW_NODES = 4000
"""Fewer say too little about the order."""
_SHARE = 0.25
_SECONDS_PER_DOUBLING = 0.02
"""Diagrams that grow fast cannot wait for their share."""
_GAIN = 0.97
"""A block whose move leaves less than this share of the nodes has paid for itself."""


class Sifter:
    def __init__(self, manager: BCDDManager, fixed: Block, blocks: list[Block]) -> None:
        """Put the blocks in this order, below `fixed`, which stays on top."""
        self._manager = manager
        self._fixed = fixed
        self._blocks = blocks
        self._waiting: deque[Block] = deque()
        """Those that have not had their turn since the diagrams last doubled."""
        self._level = _FEW_NODES / 2
        """The fewest nodes since then."""
        self._credit = 0.0
        """The seconds that may still be spent in vain."""
        self._paused_at = perf_counter()
        self._nodes_in_order(blocks)

    def sift(self, nodes: int, report: Callable[[], None]) -> int:
        """Give as many blocks their turn as there is time for. Return how many nodes are left."""
        self._credit += _SHARE * (perf_counter() - self._paused_at)
        if nodes > 2 * self._level:
            self._credit += _SECONDS_PER_DOUBLING
            self._level = nodes
            still_waiting = {block[0] for block in self._waiting}
            self._waiting += [block for block in self._blocks if block[0] not in still_waiting]
        while self._waiting and self._credit > 0:
            start, before = perf_counter(), nodes
            nodes = self._place(self._waiting.popleft(), nodes)
            if nodes > _GAIN * before:
                self._credit -= perf_counter() - start
            report()
        self._level = max(min(self._level, nodes), _FEW_NODES / 2)
        self._paused_at = perf_counter()
        return nodes

    def _place(self, block: Block, fewest: int) -> int:
        """Try a block in other places, and leave it in the best."""
        home = self._blocks.index(block)
        others = [other for other in self._blocks if other is not block]
        for end in (0, len(others)):  # towards the top, then towards the bottom
            for place in _strides(home, end):
                order = [*others[:place], block, *others[place:]]
                nodes = self._nodes_in_order(order)
                if nodes < fewest:
                    fewest = nodes
                    self._blocks = order
                if nodes > fewest * _OVERSHOOT:
                    break
        return self._nodes_in_order(self._blocks)

    def _nodes_in_order(self, order: list[Block]) -> int:
        self._manager.set_var_order([*self._fixed, *(variable for block in order for variable in block)])
        return self._manager.num_inner_nodes()


def _strides(start: int, end: int) -> Iterator[int]:
    """Places from `start` to `end`, ever further apart, since each trial costs a cleared cache."""
    stride = 1.0
    while start != end:
        start = min(start + int(stride), end) if start < end else max(start - int(stride), end)
        stride *= 1.4
        yield start
