"""Generating, running and judging suites."""

import random
import tempfile
from pathlib import Path

import mbtlab as mbt
from benchmarks.harness import MBTLAB, Figure, command_seconds, seconds
from mbtlab.course.library import Library

STATION = Path(__file__).parents[1] / "notebooks" / "station"
UP_TO_2_SWITCH = ("states", "transitions", "all-transitions", "1-switch", "2-switch")
OTHERS = ("round-trips", "conditions", "mcdc", "boundaries")


def tangle(states, transitions):
    """A random machine in which every state can be reached, and many cannot be left."""
    chance = random.Random(0)
    arrows = [(chance.randrange(max(n - 30, 0), n), n) for n in range(1, states)]
    arrows += [(chance.randrange(states), chance.randrange(states)) for _ in range(transitions - len(arrows))]
    return "\n".join(f"S{a} --> S{b} : e{n}" for n, (a, b) in enumerate(arrows))


def proved(text, *criteria):
    """From the text, so that nothing is kept from an earlier run."""
    model = mbt.machine(text)
    suites = [mbt.generate(model, criterion) for criterion in criteria]
    assert all(suite.minimal and suite.coverage.percent == 100 for suite in suites)


def measure():
    large, charger = tangle(800, 1600), Library().load("ev-charger").parts["repair"].solution
    yield Figure(
        "optimal tour, 800 states and 1,600 transitions", seconds(lambda: proved(large, "transitions")), at_most=1
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "large.fsm")
        file.write_text(large)
        command = [*MBTLAB, "generate", file, "--cover", "transitions"]
        yield Figure("the same, whole `mbtlab generate` process", command_seconds(command), at_most=1)
    yield Figure("optimal 1-switch suite of the same", seconds(lambda: proved(large, "1-switch"), 3))
    together = seconds(lambda: proved(charger, *UP_TO_2_SWITCH))
    yield Figure("charger, the five criteria up to 2-switch together", together, at_most=0.1)
    slowest = max(seconds(lambda name=name: proved(charger, name)) for name in OTHERS)
    yield Figure("charger, the slowest of the other criteria", slowest, at_most=0.1)
    model, suite = mbt.machine(charger), mbt.generate(mbt.load(STATION / "charger.fsm"))
    running = seconds(lambda: mbt.run(suite, mapping=STATION / "mapping.yaml"))
    yield Figure(f"lesson 8's charger, running {len(suite)} tests", running)
    yield Figure("charger, mutation for every criterion", seconds(lambda: mbt.mutate(model), 3))
