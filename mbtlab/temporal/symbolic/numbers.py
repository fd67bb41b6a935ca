"""Whole numbers as vectors of BDDs (bit-blasting), so that a wide range costs no more than its bits.

Each bit is the set of states in which it is 1, and arithmetic is done as a circuit does it. Every number carries its
least and greatest value, so that a result gets just as many bits as it needs and never overflows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.temporal.symbolic.space import BDD


class Number(NamedTuple):
    bits: Sequence[BDD]
    """Two's complement, lowest first."""
    low: int
    high: int


def fixed(value: int, true: BDD) -> Number:
    """The number that has this value in every state."""
    false = ~true
    return Number([true if value >> n & 1 else false for n in range(_width(value, value))], value, value)


def unsigned(bits: Sequence[BDD], high: int, true: BDD) -> Number:
    """The number from 0 to `high` that has these bits, which lack a sign bit."""
    return Number([*bits, ~true], 0, high)


def choose(condition: BDD, a: Number, b: Number) -> Number:
    """`a` where the condition holds, and `b` elsewhere."""
    return Number([condition.ite(x, y) for x, y in _aligned_bits(a, b)], min(a.low, b.low), max(a.high, b.high))


def equal(a: Number, b: Number) -> BDD:
    """The states in which the two numbers are equal."""
    result = a.bits[0].manager.true()
    if a.high < b.low or b.high < a.low:
        return ~result
    for x, y in _aligned_bits(a, b):
        result &= x.equiv(y)
    return result


def less(a: Number, b: Number) -> BDD:
    """The states in which `a < b`."""
    manager = a.bits[0].manager
    if a.high < b.low:
        return manager.true()
    if b.high <= a.low:
        return manager.false()
    *digits, (a_negative, b_negative) = _aligned_bits(a, b)
    is_less = manager.false()
    for a_bit, b_bit in digits:  # lowest first, so that the highest bit that differs has the last word
        is_less = a_bit.equiv(b_bit).ite(is_less, b_bit)
    return a_negative.equiv(b_negative).ite(is_less, a_negative)


def add(a: Number, b: Number) -> Number:
    return _ripple_carry_sum(a.bits, b.bits, a.low + b.low, a.high + b.high, carry=False)


def subtract(a: Number, b: Number) -> Number:
    """In two's complement, `a - b` is `a + ~b + 1`."""
    return _ripple_carry_sum(a.bits, [~bit for bit in b.bits], a.low - b.high, a.high - b.low, carry=True)


def negate(a: Number) -> Number:
    return subtract(fixed(0, a.bits[0].manager.true()), a)


def absolute(a: Number) -> Number:
    if a.low >= 0:
        return a
    is_negative = a.bits[-1]
    return _narrowed(choose(is_negative, negate(a), a).bits, 0, max(-a.low, a.high))


def multiply(a: Number, b: Number) -> Number:
    """Long multiplication: add up `a`, shifted once for each bit of `b`."""
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    low, high = min(corners), max(corners)
    width, false = _width(low, high), a.bits[0].manager.false()
    total = Number([false] * width, low, high)
    for shift, bit in enumerate(_resized(b.bits, width)):
        if bit != false:
            row = [false] * shift + [bit & x for x in _resized(a.bits, width)]
            total = _ripple_carry_sum(total.bits, row, low, high, carry=False)
    return total


class Division(NamedTuple):
    quotient: Number
    remainder: Number


def divide(a: Number, b: Number) -> Division:
    """Long division, with signs as in C: the quotient is cut towards zero, and the remainder has the sign of `a`."""
    true = a.bits[0].manager.true()
    dividend, divisor = absolute(a), absolute(b)
    largest_remainder = max(divisor.high - 1, 0)
    remainder = fixed(0, true)
    digits = []
    for bit in reversed(dividend.bits[:-1]):
        # Bring down the next bit, and take the divisor away where it fits.
        remainder = Number([bit, *remainder.bits], 0, remainder.high * 2 + 1)
        fits = ~less(remainder, divisor)
        digits.append(fits)
        reduced = choose(fits, subtract(remainder, divisor), remainder)
        remainder = _narrowed(reduced.bits, 0, min(largest_remainder, remainder.high))
    quotient = _narrowed([*reversed(digits), ~true], 0, dividend.high // max(divisor.low, 1))

    a_negative, b_negative = a.bits[-1], b.bits[-1]
    if a.low < 0 or b.low < 0:
        quotient = choose(a_negative ^ b_negative, negate(quotient), quotient)
    if a.low < 0:
        remainder = choose(a_negative, negate(remainder), remainder)
    return Division(quotient, remainder)


def value_at(a: Number, point: BDD) -> int:
    """Its value at a point, which gives a value to each variable that the number reads."""
    *lower, negative = ((bit & point).satisfiable() for bit in a.bits)
    return sum(bit << n for n, bit in enumerate(lower)) - (negative << len(lower))


def _width(low: int, high: int) -> int:
    """How many bits, with the sign bit, hold every number from `low` to `high`."""
    return max((~end if end < 0 else end).bit_length() for end in (low, high)) + 1


def _resized(bits: Sequence[BDD], width: int) -> list[BDD]:
    """The bits cut to a width, or padded to it with copies of the sign bit."""
    return [*bits[:width], *[bits[-1]] * (width - len(bits))]


def _narrowed(bits: Sequence[BDD], low: int, high: int) -> Number:
    """The number with these bits, which is known to lie between the bounds, in no more bits than they need."""
    kept = _resized(bits, _width(low, high))
    if low >= 0:
        kept[-1] = kept[0].manager.false()  # the sign
    return Number(kept, low, high)


def _aligned_bits(a: Number, b: Number) -> list[tuple[BDD, BDD]]:
    """The bits of two numbers side by side, lowest first, at the width of the wider."""
    width = max(len(a.bits), len(b.bits))
    return list(zip(_resized(a.bits, width), _resized(b.bits, width), strict=True))


def _ripple_carry_sum(a: Sequence[BDD], b: Sequence[BDD], low: int, high: int, *, carry: bool) -> Number:
    """`a + b`, and 1 more with `carry`. The sum is known to lie from `low` to `high`."""
    width = _width(low, high)
    manager = a[0].manager
    carried = manager.true() if carry else manager.false()
    bits = []
    for a_bit, b_bit in zip(_resized(a, width), _resized(b, width), strict=True):
        differ = a_bit ^ b_bit
        bits.append(differ ^ carried)
        carried = differ.ite(carried, a_bit)
    return Number(bits, low, high)
