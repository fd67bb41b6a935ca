"""Exploring the blocks world, beside SNAKES (`pip install snakes`), which builds the same graph."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import mbtlab as mbt
from benchmarks.harness import MBTLAB, Figure, command_seconds, seconds
from tests.nets.blocks import blocks

PEAK = """
import pathlib, re, resource, sys
from mbtlab.cli import main
main(sys.argv[1:])
if sys.platform == "linux":  # where ru_maxrss would start from the peak of the parent
    print(int(re.search("VmHWM:[^0-9]*([0-9]+)", pathlib.Path("/proc/self/status").read_text())[1]) / 2**10)
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20)
"""


def snakes_markings(size):
    """SNAKES is spared the inhibitor arcs: a token in `free` says that the arm is empty."""
    from snakes.nets import Expression, PetriNet, Place, StateGraph, Transition, Tuple, Value, Variable

    net, names = PetriNet("blocks"), [f"B{n}" for n in range(1, size + 1)]
    for place, tokens in {"ontable": names, "clear": names, "holding": [], "on": [], "free": [0]}.items():
        net.add_place(Place(place, tokens))
    x, y, free = Variable("x"), Variable("y"), Value(0)
    for event, guard, takes, gives in [
        ("pickup", None, {"ontable": x, "clear": x, "free": free}, {"holding": x}),
        ("putdown", None, {"holding": x}, {"ontable": x, "clear": x, "free": free}),
        ("stack", Expression("x != y"), {"holding": x, "clear": y}, {"on": Tuple([x, y]), "clear": x, "free": free}),
        ("unstack", None, {"on": Tuple([x, y]), "clear": x, "free": free}, {"holding": x, "clear": y}),
    ]:
        net.add_transition(Transition(event, guard))
        for place, label in takes.items():
            net.add_input(place, event, label)
        for place, label in gives.items():
            net.add_output(place, event, label)
    graph = StateGraph(net)
    graph.build()
    return len(graph)


def measure():
    counts = set()
    ours = seconds(lambda: counts.add(len(mbt.explore(mbt.read(blocks(6))))))
    yield Figure("read and explore six blocks", ours)
    if find_spec("snakes"):
        theirs = seconds(lambda: counts.add(snakes_markings(6)), 1)
        yield Figure("as fast as SNAKES", theirs / ours, "×", at_least=50, note=f"{theirs:.2f} s there")
    else:
        yield Figure("as fast as SNAKES", None, note="SNAKES is missing: pip install snakes")
    assert counts == {7057}, counts
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "blocks.fnet").write_text(blocks(8), "utf-8")
        yield Figure("mbtlab explore, eight blocks", command_seconds([*MBTLAB, "explore", path], 1), at_most=15)
        if sys.platform != "win32":
            done = subprocess.run([sys.executable, "-c", PEAK, "explore", path], capture_output=True, check=True)
            summary, peak = done.stdout.decode().splitlines()
            assert summary.startswith("695,417 states"), summary
            yield Figure("its peak memory", float(peak), "MB", at_most=1000)
        for command in ("lint", "verify"):
            yield Figure(f"mbtlab {command}, eight blocks", command_seconds([*MBTLAB, command, path], 1))
