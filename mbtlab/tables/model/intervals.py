"""The number line, cut into the intervals that some simple tests tell apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from mbtlab.core.logic.boundary import beside
from mbtlab.core.logic.domain import Domain, Number, Real
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, walk
from mbtlab.tables.model.bits import below, bits


class Bound(NamedTuple):
    """An end of an interval, as a comparison: `>= 18`."""

    op: str
    number: Number


class Interval(NamedTuple):
    """An end that is None is unbounded."""

    low: Bound | None
    high: Bound | None
    sample: Number


def intervals_of(tests: Sequence[Expr], domain: Domain) -> list[Interval]:
    """Cut at every number in the tests, then join the neighbours that no test tells apart."""
    points = {node for test in tests for node in walk(test) if isinstance(node, int | Fraction) and node is not test}
    points |= {end for end in (domain.low, domain.high) if end is not None}
    pieces = list(_pieces(sorted(points), domain))
    samples = [piece.sample for piece in pieces]

    # An interval starts at the first piece, and wherever some test changes its answer.
    changes = 1
    for test in tests:
        passed = passing(test, samples)
        changes |= passed ^ (passed << 1)
    starts = [start for start in bits(changes) if start < len(pieces)]

    intervals = []
    for start, stop in zip(starts, [*starts[1:], len(pieces)], strict=True):
        first, last = pieces[start], pieces[stop - 1]
        high = last.high if stop < len(pieces) else None
        if start == 0:
            intervals.append(Interval(None, high, last.sample))  # the sample nearest to a limit is the telling one
        else:
            intervals.append(Interval(first.low, high, first.sample))
    return intervals


def _pieces(points: Sequence[Number], domain: Domain) -> Iterator[Interval]:
    """In order, each point and each stretch between two points, where the domain has a value."""
    for left, right in zip([None, *points], [*points, None], strict=True):
        sample = _value_between(left, right, domain)
        if sample is not None:
            low = None if left is None else Bound(">", left)
            high = None if right is None else Bound("<", right)
            yield Interval(low, high, sample)
        if right is not None and domain.holds(right):
            yield Interval(Bound(">=", right), Bound("<=", right), right)


def _value_between(left: Number | None, right: Number | None, domain: Domain) -> Number | None:
    """A value strictly between the two, next to one of them if possible."""
    candidates = [value for end in (left, right) if end is not None for value in beside(end, domain)]
    candidates.append(0 if left is None or right is None else Real(left + right, 2))
    for value in candidates:
        if (left is None or left < value) and (right is None or value < right) and domain.holds(value):
            return value
    return None


def passing(test: Expr, samples: list[Number]) -> int:
    """The set of those sorted samples that pass a simple test."""
    everything = below(len(samples))
    if not isinstance(test, Op):
        return everything if test else 0
    if test.op in COMPARISONS:
        limit: Any = test.args[1]
        less = below(bisect_left(samples, limit))
        at_most = below(bisect_right(samples, limit))
        equal = at_most & ~less
        by_op = {"<": less, "<=": at_most, "==": equal, ">=": ~less, ">": ~at_most, "!=": ~equal}
        return by_op[test.op] & everything
    if test.op == "not":
        return everything & ~passing(test.args[0], samples)
    passed = 0 if test.op == "or" else everything
    for part in test.args:
        if test.op == "or":
            passed |= passing(part, samples)
        else:
            passed &= passing(part, samples)
    return passed
