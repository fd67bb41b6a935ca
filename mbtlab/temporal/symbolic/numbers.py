"""Whole numbers as vectors of BDDs, so that a wide range costs no more than its bits."""

from collections.abc import Sequence
from typing import NamedTuple

from mbtlab.temporal.symbolic.space import BDD


class Number(NamedTuple):
    bits: Sequence[BDD]
    """Two's complement, lowest first."""
    low: int
    high: int


def fixed(value: int, true: BDD) -> Number:
    false = ~true
    return Number([true if value >> n & 1 else false for n in range(_width(value, value))], value, value)


def unsigned(bits: Sequence[BDD], high: int, true: BDD) -> Number:
    return Number([*bits, ~true], 0, high)


def choose(condition: BDD, a: Number, b: Number) -> Number:
    return Number([condition.ite(x, y) for x, y in _paired(a, b)], min(a.low, b.low), max(a.high, b.high))


def equal(a: Number, b: Number) -> BDD:
    result = a.bits[0].manager.true()
    if a.high < b.low or b.high < a.low:
        return ~result
    for x, y in _paired(a, b):
        result &= x.equiv(y)
    return result


def less(a: Number, b: Number) -> BDD:
    result = a.bits[0].manager.false()
    if a.high < b.low or b.high <= a.low:
        return ~result if a.high < b.low else result
    *lower, (a_negative, b_negative) = _paired(a, b)
    for x, y in lower:
        result = x.equiv(y).ite(result, y)
    return a_negative.equiv(b_negative).ite(result, a_negative)


def add(a: Number, b: Number) -> Number:
    return _sum(a.bits, b.bits, a.low + b.low, a.high + b.high, carry=False)


def subtract(a: Number, b: Number) -> Number:
    return _sum(a.bits, [~bit for bit in b.bits], a.low - b.high, a.high - b.low, carry=True)


def negate(a: Number) -> Number:
    return subtract(fixed(0, a.bits[0].manager.true()), a)


def absolute(a: Number) -> Number:
    return a if a.low >= 0 else _within(choose(a.bits[-1], negate(a), a).bits, 0, max(-a.low, a.high))


def multiply(a: Number, b: Number) -> Number:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    low, high = min(corners), max(corners)
    width, false = _width(low, high), a.bits[0].manager.false()
    total = Number([false] * width, low, high)
    for shift, bit in enumerate(_sized(b.bits, width)):
        if bit != false:
            row = [false] * shift + [bit & x for x in _sized(a.bits, width)]
            total = _sum(total.bits, row, low, high, carry=False)
    return total


def divide(a: Number, b: Number) -> tuple[Number, Number]:
    """The quotient and remainder as in C: the first is cut towards zero, and the second has the sign of `a`."""
    top, bottom, true = absolute(a), absolute(b), a.bits[0].manager.true()
    most = max(bottom.high - 1, 0)
    rest, digits = fixed(0, true), []
    for bit in reversed(top.bits[:-1]):
        rest = Number([bit, *rest.bits], 0, rest.high * 2 + 1)
        digits.append(fits := ~less(rest, bottom))
        rest = _within(choose(fits, subtract(rest, bottom), rest).bits, 0, min(most, rest.high))
    quotient = _within([*reversed(digits), ~true], 0, top.high // max(bottom.low, 1))
    if a.low < 0 or b.low < 0:
        quotient = choose(a.bits[-1] ^ b.bits[-1], negate(quotient), quotient)
    return quotient, choose(a.bits[-1], negate(rest), rest) if a.low < 0 else rest


def value_at(a: Number, point: BDD) -> int:
    """Its value where each variable that it reads has one."""
    *lower, negative = ((bit & point).satisfiable() for bit in a.bits)
    return sum(bit << n for n, bit in enumerate(lower)) - (negative << len(lower))


def _width(low: int, high: int) -> int:
    return max((~end if end < 0 else end).bit_length() for end in (low, high)) + 1


def _sized(bits: Sequence[BDD], width: int) -> list[BDD]:
    return [*bits[:width], *[bits[-1]] * (width - len(bits))]


def _within(bits: Sequence[BDD], low: int, high: int) -> Number:
    sized = _sized(bits, _width(low, high))
    return Number([*sized[:-1], sized[0].manager.false()] if low >= 0 else sized, low, high)


def _paired(a: Number, b: Number) -> list[tuple[BDD, BDD]]:
    width = max(len(a.bits), len(b.bits))
    return list(zip(_sized(a.bits, width), _sized(b.bits, width), strict=True))


def _sum(a: Sequence[BDD], b: Sequence[BDD], low: int, high: int, *, carry: bool) -> Number:
    width, manager = _width(low, high), a[0].manager
    over, bits = manager.true() if carry else manager.false(), []
    for x, y in zip(_sized(a, width), _sized(b, width), strict=True):
        bits.append((differ := x ^ y) ^ over)
        over = differ.ite(over, x)
    return Number(bits, low, high)
