"""Seeded choices, from the raw stream that numpy promises never to change."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.intp]
"""Fit for indexing, and so only 32 bits wide in a browser. What can grow past that needs `np.int64`."""
Flags: TypeAlias = NDArray[np.bool_]


def ints(values: ArrayLike) -> Ints:
    return np.array(values, np.intp)


class Chance:
    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(2 * abs(int(seed)) + int(seed < 0))  # numpy takes no negative seed
        self._stock: list[int] = []

    def below(self, limit: int) -> int:
        """A number from 0 to `limit - 1`. Numbers are drawn in batches, since each call of numpy is slow."""
        if not self._stock:
            self._stock = self._bits.random_raw(256).tolist()
        return self._stock.pop() % limit

    def array(self, limits: int | Ints, *shape: int) -> Ints:
        """An array of this shape, with each number below its limit."""
        return (self._wide(*shape) % limits).astype(np.intp, copy=False)

    def order(self, length: int) -> Ints:
        """The numbers below `length`, shuffled."""
        return (self._wide(length) % (1 << 62)).argsort(kind="stable")

    def _wide(self, *shape: int) -> NDArray[np.int64]:
        return (self._bits.random_raw(shape) >> np.uint64(1)).astype(np.int64)
