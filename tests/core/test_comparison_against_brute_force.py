"""`diff` against a search that tries every input value, on random machines and small changes to them."""

import random
from itertools import product

import pytest

import mbtlab as mbt
from mbtlab.core.budget import DEFAULT
from mbtlab.core.notation import stepper_of

GUARDS = ["", "", "x > 1", "x <= 1", "x == n", "n < 2", "n > 20", "g == Gold", "g != Silver", "kept == Gold", "else"]
ACTIONS = ["", "", "n = 0", "n = x", "n = x + 1", "n = min(n + x, 30)", "kept = g", "beep"]
VALUES = {"x": range(-1, 26), "g": ["Gold", "Silver", "Bronze"]}
REGIONS = ["XYZ", "UVW"]


def arrow(chance, region):
    return [*chance.choices(region, k=2), chance.choice("ab"), chance.choice(GUARDS), chance.choice(ACTIONS)]


def text(top, regions, renamed=""):
    lines = [f"input x: 0..{top}", "input g: {Gold, Silver, Bronze}", "var n: 0..30 = 0"]
    lines += ["var kept: {Gold, Silver, Bronze} = Bronze", "state P {"]
    for states, arrows in zip(REGIONS, regions, strict=True):
        lines += [f"state {state}" for state in states]
        for source, target, event, guard, action in arrows:
            lines.append(f"{source} --> {target} : {event} {guard and f'[{guard}]'} {action and f'/ {action}'}")
        lines.append("--")
    whole = "\n".join([*lines[:-1], "}"])
    for state in renamed:
        whole = whole.replace(state, state + "2")
    return whole


def random_pair(seed):
    chance = random.Random(seed)
    top = chance.choice([3, 24])
    regions = [[arrow(chance, states) for _ in range(chance.randint(1, 3))] for states in REGIONS]
    changed = [[list(one) for one in arrows] for arrows in regions]
    region = chance.randrange(2)
    part = chance.randrange(5)
    chance.choice(changed[region])[part] = arrow(chance, REGIONS[region])[part]
    renamed = chance.choice(["", REGIONS[1]])
    return mbt.machine(text(top, regions)), mbt.machine(text(top + (chance.random() < 0.1), changed, renamed))


def looks(stepper, configurations, event, inputs, shared):
    """What a tester can see after a step, each with the configurations behind it."""
    seen = {}
    read = {var.name for var in stepper.inputs(event)} if event in stepper.events else set()
    for configuration in configurations:
        try:
            outcomes = stepper.fire(configuration, event, {name: inputs[name] for name in read})
        except mbt.MbtError:
            outcomes = [(None, configuration)]
        for move, after in outcomes:
            view = stepper.view(after)
            refused = move is None or move.fault in ("blank", "gap", "rejected")
            answer = "refused" if refused else (move.fault, move.outputs)
            look = answer, tuple(view.values.items()), frozenset(view.active) & shared
            seen.setdefault(look, set()).add(after)
    return seen


def shortest_difference(old, new):
    sides = stepper_of(old, DEFAULT), stepper_of(new, DEFAULT)
    shared = frozenset(old.state) & frozenset(new.state)
    level = {tuple(frozenset(after for _, after in side.initial()) for side in sides)}
    starts = [shared.intersection(side.view(side.initial()[0][1]).active) for side in sides]
    if starts[0] != starts[1]:
        return 0
    seen, depth = set(level), 0
    while level:
        depth, following = depth + 1, set()
        for event in "ab":
            read = {var.name: var for side in sides if event in side.events for var in side.inputs(event)}
            for values in product(*(VALUES[name] for name in read)):
                inputs = dict(zip(read, values, strict=True))
                domains = [one.domain for machine in (old, new) for one in machine.inputs if one.name == "x"]
                if "x" in inputs and not any(domain.holds(inputs["x"]) for domain in domains):
                    continue
                for pair in level:
                    first, second = (
                        looks(side, own, event, inputs, shared) for side, own in zip(sides, pair, strict=True)
                    )
                    if first.keys() != second.keys():
                        return depth
                    following |= {(frozenset(first[look]), frozenset(second[look])) for look in first}
        level = following - seen
        seen |= level
    return None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(90))
def test_diff_agrees_with_brute_force(seed):
    old, new = random_pair(seed)
    depth, comparison = shortest_difference(old, new), mbt.diff(old, new, most=1)
    if depth is None:
        assert comparison.same
    else:
        assert [len(difference.steps) for difference in comparison.differences] == [depth]
