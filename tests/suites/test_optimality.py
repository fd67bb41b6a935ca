"""Generated suites against an exhaustive search that shares nothing with the generator but `fire`."""

import heapq
import random
from itertools import count

import pytest

import mbtlab as mbt
from mbtlab.core.budget import DEFAULT
from mbtlab.core.notation import stepper_of

GUARDS = [("x < 2", "x >= 2"), ("n == 0", "n > 0"), ("x > n", "x <= n"), ("n < 2", None), ("x == 1 and n > 0", "else")]
ACTIONS = ["", "", " / n = 0", " / n = (n + 1) % 3", " / n = x"]


def small_machine(seed):
    chance = random.Random(seed)
    lines = ["states: A, B, C", "var n: 0..2 = 0", "input x: 0..2"]
    for state, event in [("A", "a"), *chance.sample([(s, e) for s in "ABC" for e in "ab"][1:], 3)]:
        for guard in filter(None, chance.choice([*GUARDS, ("always",), ("always",)])):
            lines.append(f"{state} --> {chance.choice('ABC')} : {event} [{guard}]{chance.choice(ACTIONS)}")
    return mbt.machine("\n".join(lines))


def items(criterion, previous, state, move, after):
    if move.fault:
        return {(state, move.event)} if criterion == "all-transitions" else set()
    if criterion == "1-switch":
        return {(previous, move.fired)} if previous else set()
    return {after} if criterion == "states" else {move.fired}


def exhaustive(model, criterion, cap):
    """The most items that tests can cover, and the fewest steps and tests for that."""
    stepper = stepper_of(model, DEFAULT)
    start = stepper.initial()[0][1]
    first = frozenset([("A",)] * (criterion == "states"))
    tie, best, done = count(), {}, set()
    todo = [((0, 1), 0, start, None, 0, first)]
    while todo:
        (steps, tests), _, *node = heapq.heappop(todo)
        c, previous, length, covered = node
        if tuple(node) in done:
            continue
        done.add(tuple(node))
        best.setdefault(len(covered), (steps, tests))
        heapq.heappush(todo, ((steps, tests + 1), next(tie), start, None, 0, covered))
        for event in stepper.events if c and length != cap else ():
            for x in range(3):
                [(move, after)] = stepper.fire(c, event, {"x": x})
                new = items(criterion, previous, stepper.view(c).active, move, stepper.view(after).active)
                memory = move.fired if criterion == "1-switch" else None
                node = None if move.fault else after, memory, length + bool(cap), covered | new
                heapq.heappush(todo, ((steps + 1, tests), next(tie), *node))
    return max(best), best[max(best)] if max(best) else (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(
    ("criterion", "cap"),
    [("states", None), ("transitions", None), ("all-transitions", None), ("1-switch", None), ("transitions", 3)],
)
def test_suites_replay_and_are_as_short_as_exhaustive_search(seed, criterion, cap):
    model = small_machine(seed)
    suite = mbt.generate(model, criterion, max_length=cap)
    covered = {("A",)} if criterion == "states" else set()
    for test in suite:
        moments = mbt.replay(model, map(str, test.steps)).moments
        assert [moment.view for moment in moments] == [moment.view for moment in test.moments]
        for before, now in zip(moments, moments[1:], strict=False):  # noqa: RUF007
            covered |= items(criterion, before.move.fired, before.view.active, now.move, now.view.active)
    assert suite.minimal
    assert suite.coverage.covered == len(covered)
    if len(covered) <= 10:
        assert (len(covered), (suite.steps, len(suite))) == exhaustive(model, criterion, cap)


@pytest.mark.slow
def test_a_hard_program_stops_on_work_and_keeps_its_coverage(cases, monkeypatch):
    monkeypatch.setattr("mbtlab.suites.tours.program.MAX_WORK", 15_000_000)
    first, second = (mbt.generate(mbt.load(cases / "machines/shop.fsm"), "round-trips") for _ in range(2))
    assert first.to_json() == second.to_json()
    assert first.coverage.percent == 100
    assert first.lower_bound < first.steps
