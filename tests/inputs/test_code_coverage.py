import pytest

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.inputs import code_coverage


def paper(a, b, c, d):
    x, y = 0, 0
    x = 2 if a > 0 else 5
    if b > 0:
        y = 1 + x
    if c > 0:
        return x if d > 0 else 10
    return 1 / (y - 6)


def test_the_papers_function():
    measured = code_coverage(paper, mbt.combine(dict.fromkeys("abcd", (0, 1)), strategy="all"))
    assert (measured.branches, measured.paths) == ((8, 8), (12, 12))
    assert [tuple(call.inputs.values()) for call in measured.raised] == [(0, 1, 0, 0), (0, 1, 0, 1)]
    one = code_coverage(paper, [(1, 1, 1, 1)])
    assert (one.branches, len(one.missed_branches), len(one.missed_paths)) == ((4, 8), 4, 11)
    assert "ZeroDivisionError" in views.html(measured) and "never" in mbt.draw(one).svg()


@pytest.mark.parametrize(
    ("values", "strength", "found"),
    [([-10, 1, 2, 5, 10], 2, {True, False}), ([-10, -5, 0, 5, 10], 2, {True}), ([-10, 1, 2, 5, 10], 3, {True})],
)
def test_whether_the_division_is_found_depends_on_the_values(values, strength, found):
    designs = (mbt.combine(dict.fromkeys("abcd", values), strength, seed=seed) for seed in range(20))
    assert {bool(code_coverage(paper, design).raised) for design in designs} == found


def test_loops_closures_and_defaults():
    limit = 2

    def first_large(items, default=None):
        for item in items:
            if item > limit:
                break
        else:
            return default
        return item

    measured = code_coverage(first_large, [[], [1, 1], [1, 3]])
    assert [call.result for call in measured.calls] == [None, None, 3]
    assert (measured.branches, measured.paths) == ((4, 4), (3, 3))


class Till:
    __rate = 2

    def price(self, kind):
        try:
            match kind:
                case int(n) if n > 0:
                    return n * self.__rate
                case _:
                    return int(kind)
        except ValueError:
            return 0
        finally:
            self.asked = True


def test_methods_match_and_try():
    measured = code_coverage(Till().price, [3, "4", "x", None])
    assert [call.result for call in measured.calls] == [6, 4, 0, None]
    assert (measured.branches, measured.paths, len(measured.raised)) == ((4, 4), (3, 3), 1)


@pytest.mark.slow
def test_an_endless_loop_is_stopped_and_bad_input_is_named():
    def spin(n):
        while n:
            pass

    assert "still running" in code_coverage(spin, [1]).raised[0].raised
    with pytest.raises(mbt.MbtError, match="Row 1 does not fit"):
        code_coverage(paper, [(1, 2)])
    with pytest.raises(mbt.MbtError, match="written with `def`"):
        code_coverage(len, [])


def test_a_call_that_changes_its_list_leaves_the_other_rows_alone():
    def last(items, flag):
        return items.pop()

    measured = code_coverage(last, mbt.combine({"items": [[7]], "flag": [0, 1]}))
    assert [(call.inputs["items"], call.result) for call in measured.calls] == [([7], 7), ([7], 7)]
