"""Covering and orthogonal arrays from algebraic constructions (Bush, Paley, Rao and Hamming, MacNeish).

They take no search, and where one fits, it is often the smallest array there is. `sizes` has each column's number of
levels, and for covering arrays they come largest first.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice, product
from math import prod

import numpy as np

from mbtlab.inputs.arrays.chance import Ints, ints
from mbtlab.inputs.arrays.demand import binary_rows
from mbtlab.inputs.arrays.field import field, field_size, prime_powers


def direct(strength: int, sizes: Sequence[int], below: int) -> Iterator[Ints]:
    """Covering arrays of fewer than `below` rows, for as many of the first columns as each method reaches.

    An array may use more levels than a column has.
    """
    if len(sizes) <= strength + 1 and prod(sizes[:strength]) < below:
        yield zero_sum(strength, sizes)[:, : len(sizes)]
    elif strength == 2 and sizes[0] == 2:
        yield binary(len(sizes))
    else:
        # A number of levels with several prime factors takes one Bush array for each, or else the next larger field.
        for levels in range(sizes[0], field_size(sizes[0]) + 1):
            parts = list(prime_powers(levels).values())
            if levels**strength < below and min(parts) >= strength:
                yield _macneish_product([bush(strength, part)[:, : len(sizes)] for part in parts], parts)
        if strength == 3 and sizes[0] == 2 and len(sizes) <= 11 and below > 12:
            yield paley(12)[:, : len(sizes)]


def zero_sum(strength: int, sizes: Sequence[int]) -> Ints:
    """The zero-sum array: every combination of the first `strength` columns, and their sum as one more column."""
    rows = ints(list(product(*map(range, sizes[:strength]))))
    return np.column_stack([rows, rows.sum(1) % sizes[-1]])


def binary(columns: int) -> Ints:
    """The smallest pairwise array for two-level columns (Katona; Kleitman and Spencer).

    The first row is all 0. Each column has its 1s in a different half of the other rows.
    """
    rows = binary_rows(columns)
    array = np.zeros((rows, columns), np.intp)
    for column, ones in enumerate(islice(combinations(range(1, rows), (rows + 1) // 2), columns)):
        array[list(ones), column] = 1
    return array


def bush(strength: int, levels: int) -> Ints:
    """Bush's orthogonal array over a field. Any `strength` values fix a polynomial of lower degree than that.

    There is a row for each such polynomial, with its value at each element, and then its top coefficient.
    """
    numbers = field(levels)
    powers = [np.ones(levels, np.intp)]
    while len(powers) < strength:
        powers.append(numbers.multiply[powers[-1], np.arange(levels)])
    # At strength 3, a field of even size has room for the middle coefficient too.
    coefficients = [-1, 1] if strength == 3 and levels % 2 == 0 else [-1]
    columns = np.vstack([ints(powers).T, np.eye(strength, dtype=np.intp)[coefficients]])
    return numbers.dot(numbers.vectors(strength), columns)


def paley(rows: int) -> Ints:
    """Paley's two-level orthogonal array, from the squares modulo `rows - 1`, a prime of the form 4n + 3."""
    steps = np.arange(rows - 1)
    squares = np.isin((steps[:, None] - steps) % (rows - 1), steps**2 % (rows - 1))
    return np.vstack([np.zeros(rows - 1, np.intp), squares])


def orthogonal(strength: int, sizes: Sequence[int], most: int) -> Ints | None:
    """An array of at most `most` rows in which any `strength` columns hold each of their tuples equally often.

    It is the product of one array for each prime that divides some size. None if we can build none so small.
    """
    strength = min(strength, len(sizes))
    factors = [prime_powers(size) for size in sizes]
    array = np.zeros((1, len(sizes)), np.intp)
    for prime in sorted(set[int]().union(*factors)):
        powers = ints([of_size.get(prime, 1) for of_size in factors])
        takes_part = powers > 1
        part = _prime_power_array(strength, powers[takes_part].tolist(), prime, most // len(array))
        if part is None:
            return None
        digits = np.zeros((len(part), len(sizes)), np.intp)
        digits[:, takes_part] = part
        # Each row so far goes with each row of the part, which gives its cells one more digit.
        array = (array[:, None] * powers + digits).reshape(-1, len(sizes))
    return array


def _prime_power_array(strength: int, sizes: list[int], prime: int, most: int) -> Ints | None:
    """For sizes that are powers of one prime, the smallest of the orthogonal arrays that we can build."""
    strength = min(strength, len(sizes))
    levels = max(sizes)
    candidates = []
    bush_columns = levels + 2 if strength == 3 and prime == 2 else levels + 1
    if len(sizes) <= bush_columns and strength <= levels and levels**strength <= most:
        candidates.append(bush(strength, levels)[:, : len(sizes)] % ints(sizes))
    if levels == 2 and strength in (2, 3):
        candidates.append(_hadamard(strength, len(sizes)))
    length = 1
    while prime**length < min([most + 1, *map(len, candidates)]):
        array = _rao_hamming(strength, sizes, prime, length)
        if array is not None:
            return array
        length += 1
    return min(candidates, key=len, default=None)


def _hadamard(strength: int, columns: int) -> Ints:
    """The smallest Paley array with so many columns. For strength 3 it is folded over: its complement follows it."""
    least_rows = columns + 1 if strength == 2 else columns
    rows = next(rows for rows in count(4, 4) if rows >= least_rows and _is_prime(rows - 1))
    half = np.column_stack([paley(rows), np.zeros(rows, np.intp)])[:, :columns]
    return half if strength == 2 else np.vstack([half, 1 - half])


def _is_prime(number: int) -> bool:
    return list(prime_powers(number)) == [number]


def _rao_hamming(strength: int, sizes: list[int], prime: int, length: int) -> Ints | None:
    """An orthogonal array with a row for each vector of this length over the prime, or None if that is too few.

    Each column, largest first, gets a subspace, so that any `strength` of them are independent. The digits of a cell
    are the dot products of the row's vector with a basis of the column's subspace. Sets hold vectors by their numbers.
    """
    if prime**length < prod(sorted(sizes)[-strength:]):
        return None
    vectors = field(prime).vectors(length)
    place_values = prime ** np.arange(length)[::-1]

    def sums(first: Ints, second: Ints) -> Ints:
        """Each vector of one set plus each of another."""
        return np.unique((vectors[first][:, None] + vectors[second]) % prime @ place_values)

    reached = [ints([0])] * strength  # by sums from at most 0, 1, … of the subspaces so far
    array = np.zeros((len(vectors), len(sizes)), np.intp)
    for column in sorted(range(len(sizes)), key=lambda column: -sizes[column]):
        subspace = ints([0])
        dependent = reached[-1]
        while len(subspace) < sizes[column]:
            independent = np.setdiff1d(np.arange(len(vectors)), dependent)
            if len(independent) == 0:
                return None
            basis_vector = vectors[independent[0]]
            multiples = np.arange(prime)[:, None] * basis_vector % prime @ place_values
            subspace = sums(subspace, multiples)
            dependent = sums(dependent, multiples)
            array[:, column] = array[:, column] * prime + vectors @ basis_vector % prime
        reached = [reached[0], *(np.union1d(reached[n], sums(reached[n - 1], subspace)) for n in range(1, strength))]
    return array


def _macneish_product(arrays: list[Ints], levels: list[int]) -> Ints:
    """MacNeish's product: a row for each choice of one row from each array, whose cells are its cells' digits."""
    width = min(array.shape[1] for array in arrays)
    whole = np.zeros((1, width), np.intp)
    for array, size in zip(arrays, levels, strict=True):
        whole = (whole[:, None] * size + array[:, :width]).reshape(-1, width)
    return whole
