"""Sets of small numbers, held as the bits of an int. `&`, `|` and `& ~` are intersection, union and difference.

A table's classes and rules are numbered, so a set of either is such a mask.
"""

from collections.abc import Iterable, Iterator

EVERY = -1
"""The set of all numbers."""


def bits(mask: int) -> Iterator[int]:
    """The members, smallest first."""
    while mask:
        lowest_bit = mask & -mask
        yield lowest_bit.bit_length() - 1
        mask ^= lowest_bit


def mask_of(numbers: Iterable[int]) -> int:
    """The set of these distinct numbers."""
    return sum(1 << number for number in numbers)


def below(number: int) -> int:
    """The set of 0, 1, … up to but without this number."""
    return (1 << number) - 1


def smallest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1
