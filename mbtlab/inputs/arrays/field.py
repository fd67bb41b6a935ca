"""Finite (Galois) fields, as tables. The elements of a field of q elements are the numbers from 0 to q - 1."""

from functools import cache
from itertools import count, product
from typing import NamedTuple

import numpy as np

from mbtlab.inputs.arrays.chance import Ints, ints


class Field(NamedTuple):
    size: int
    add: Ints
    multiply: Ints
    minus: Ints
    root: int
    """Its powers are all the elements but 0."""

    def vectors(self, length: int) -> Ints:
        """All the vectors of this length, in counting order."""
        return ints(list(product(range(self.size), repeat=length))).reshape(self.size**length, length)

    def points(self, length: int) -> Ints:
        """The projective points: for each direction, the vector whose first element but 0 is 1.

        Those that start with 1 come first.
        """
        vectors = self.vectors(length)[1:]
        leading = vectors[np.arange(len(vectors)), (vectors != 0).argmax(1)]
        points = vectors[leading == 1]
        return ints(points[(points[:, 0] == 0).argsort(kind="stable")])

    def dot(self, first: Ints, second: Ints) -> Ints:
        """The dot product of each vector of `first` with each of `second`."""
        total = np.zeros((len(first), len(second)), np.intp)
        for left, right in zip(first.T, second.T, strict=True):
            total = self.add.take(total * self.size + self.multiply[left][:, right])
        return total


def prime_powers(number: int) -> dict[int, int]:
    """For each prime factor, its highest power that divides the number."""
    found: dict[int, int] = {}
    for prime in range(2, number + 1):
        while number % prime == 0:
            found[prime] = found.get(prime, 1) * prime
            number //= prime
    return found


def field_size(least: int) -> int:
    """The size of the smallest field with at least so many elements. It is a power of a prime."""
    return next(size for size in count(max(least, 2)) if len(prime_powers(size)) == 1)


@cache
def field(size: int) -> Field:
    """The field of this size. An element's digits, in the base of the prime, are the coefficients of a polynomial."""
    (prime,) = prime_powers(size)
    place_values = ints([prime**n for n in range(size.bit_length()) if prime**n < size])
    digits = np.arange(size)[:, None] // place_values % prime
    add = (digits[:, None] + digits) % prime @ place_values
    # Multiplying by x shifts the digits up, and the one that falls off comes back as a multiple of some polynomial.
    # Try each, until the powers of x are all the elements but 0.
    shifted = digits[np.arange(size) * prime % size]
    for polynomial in digits[1:]:
        times_x = (shifted + digits[:, -1:] * polynomial) % prime @ place_values
        powers = [1]
        while len(powers) < size:
            powers.append(int(times_x[powers[-1]]))
        if powers[-1] == 1 and len(set(powers)) == size - 1:
            break
    # To multiply, add logarithms.
    logs = np.zeros(size, np.intp)
    logs[powers[:-1]] = np.arange(size - 1)
    multiply = ints(powers)[(logs[:, None] + logs) % (size - 1)]
    multiply[0] = multiply[:, 0] = 0
    return Field(size, add, multiply, minus=add.argmin(1), root=powers[1])
