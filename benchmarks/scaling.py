"""Start-up, and each feature on a usual input and on one ten times its size, in Python and as a command."""

import sys
import tempfile
import tracemalloc
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import mbtlab as mbt
from benchmarks.harness import MBTLAB, Figure, command_seconds, seconds

SEEDS = count(2027)
"""Every input is new, so no cache can answer."""


def machine(states, random):
    """Deterministic and connected, with three transitions a state."""
    lines = []
    for n in range(states):
        limit, (first, second) = random.randrange(10**6), random.sample(range(states), 2)
        lines += [f"S{n}x --> S{(n + 1) % states}x : next{n % 7}", f"S{n}x --> S{first}x : jump [x > {limit}]"]
        lines += [f"S{n}x --> S{second}x : jump [else]"]
    return "\n".join(lines)


def table(rules, random):
    cuts = sorted(random.sample(range(1, 10**6), rules // 2))
    spans = [f"[{low}..{high})" for low, high in zip([0, *cuts], cuts, strict=False)]
    prices = ",".join(str(random.randrange(9)) for _ in spans * 2)
    vip = ",Y" * len(spans) + ",N" * len(spans)
    return f"condition,x: 0..{cuts[-1] - 1},{','.join(spans * 2)}\ncondition,vip{vip}\naction,price,{prices}"


def process(tasks, random):
    lines = ["process", "start g0", f"end g{tasks // 2}"]
    for n in range(tasks // 2):
        gate = random.choice(["xor", "and"])
        lines += [f"{gate} s{n}, j{n}", f"task a{n}, b{n}", f"g{n} -> s{n} -> a{n}, b{n} -> j{n} -> g{n + 1}"]
        lines += [f"event g{n}"] * bool(n)
    return "\n".join(lines)


def smv(stages, random):
    """A token that goes round a ring of stations."""
    lines = ["MODULE main", f"VAR at : 0..{stages - 1}; go : boolean;", "ASSIGN init(at) := 0; next(at) := case"]
    lines += [f"go & at = {n} : {{{(n + 1) % stages}, {random.randrange(stages)}}};" for n in range(stages)]
    return "\n".join([*lines, "TRUE : at; esac;", "SPEC AG EF at = 0", "LTLSPEC G F at = 1"])


def net(stages, random):
    """A part that goes down a line of stages."""
    rules = (f"move{n}(x): at{n}(x), not at{n + 1}(_) -> at{n + 1}(x)" for n in range(stages))
    return "\n".join(["net Line", *rules, f"INIT at0(P{random.randrange(10**6)})", f"GOAL at{stages}(x)"])


def parameters(many, random):
    return "\n".join(f"p{n}: {', '.join(map(str, range(random.randint(2, 4))))}" for n in range(many))


def rivals(many, random):
    """Every two of these transitions can fire together."""
    return "\n".join(f"A --> B{n} : go [x > {limit}]" for n, limit in enumerate(random.sample(range(10**6), many)))


NESTED = """
var n: 0..3 = 0
input x: 0..100
input code: 0..9
Off --> On : power
state On {
  Idle --> Run : start [x > 3]
  Run --> Idle : stop [n < 3] / n = n + 1
  Run --> Pause : hold [x < 10]
  Pause --> Run : start
  Pause --> Idle : stop / n = 0
  Idle --> Setup : menu [n > 0]
  Setup --> Idle : stop
  Setup --> Run : start [x > n]
}
On --> Off : power
On --> Error : fail [code > 0]
Error --> On : reset [n < 2]
Error --> Off : power / n = 0
"""
"""Its counter lets most round trips be taken in several ways, so the shortest suite is an integer program."""


def mutate(model):
    return mbt.mutate(model, mbt.generate(model))


HARD = [  # what, its input, the job, and the most seconds
    ("generate and mutate, 300 states", machine(300, Random(1)), mutate, 5),
    ("lint 299 rival transitions, 44,551 pairs", "A --> B : go\n" * 299, mbt.lint, 4),
    ("lint 100 rivals with guards, 4,950 pairs", rivals(100, Random(1)), mbt.lint, 3),
    ("round trips of a nested machine", NESTED, lambda model: mbt.generate(model, "round-trips"), 3),
]
JOBS = [  # what, its input, the usual size, in Python, and as a command
    ("lint a machine", machine, 30, mbt.lint, ["lint"]),
    ("draw a machine", machine, 30, lambda model: mbt.draw(model).svg(), ["draw", "-o", "out.svg"]),
    ("explore a machine", machine, 30, mbt.explore, ["explore"]),
    ("compare two machines", machine, 30, lambda m: mbt.diff(m, mbt.read(mbt.to_text(m) + "\nstate Z")), None),
    ("convert a machine", machine, 30, lambda model: mbt.save(model, "out.scxml"), ["convert", "out.scxml"]),
    ("a transition tour", machine, 30, lambda m: mbt.generate(m, "transitions"), ["generate", "--cover=transitions"]),
    ("1-switch tests", machine, 30, lambda m: mbt.generate(m, "1-switch"), ["generate", "--cover=1-switch"]),
    ("verify a machine", machine, 30, lambda m: mbt.verify(m, "AG EF S0x"), ["verify", "--spec=AG EF S0x"]),
    ("lint a table", table, 30, mbt.lint, ["lint"]),
    ("tests for a table", table, 30, mbt.generate, ["generate"]),
    ("minimise a table", table, 30, lambda model: model.minimise(), ["minimise"]),
    ("lint a process", process, 20, mbt.lint, ["lint"]),
    ("draw a process", process, 20, lambda model: mbt.draw(model).svg(), ["draw", "-o", "out.svg"]),
    ("tests for a process", process, 20, mbt.generate, ["generate"]),
    ("verify SMV", smv, 30, mbt.verify, ["verify"]),
    ("lint a net", net, 20, mbt.lint, ["lint"]),
    ("tests for a net", net, 20, mbt.generate, ["generate"]),
    ("pairwise rows", parameters, 8, mbt.combine, ["combine"]),
]
SUFFIXES = {machine: ".fsm", table: ".csv", process: ".process", smv: ".smv", net: ".fnet", parameters: ".pict"}
STEEPER = {
    "pairwise rows": "ten times the parameters have a hundred times the pairs",
}
"""The jobs that themselves grow faster than their input."""


def cost(make, size, job):
    """The time and the peak of Python's memory, to read a model and do the job."""
    texts = iter([make(size, Random(next(SEEDS))) for _ in range(6)])
    taken = seconds(lambda: job(mbt.read(next(texts))), repeat=5)
    tracemalloc.start()
    job(mbt.read(next(texts)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak


def as_command(make, size, words):
    (file := Path(f"model{SUFFIXES[make]}")).write_text(make(size, Random(next(SEEDS))))
    return command_seconds([*MBTLAB, words[0], file, *words[1:]], repeat=1)


def measure():
    yield Figure("`import mbtlab`", command_seconds([sys.executable, "-c", "import mbtlab"], 9), at_most=0.15)
    yield Figure("`mbtlab --help`", command_seconds([*MBTLAB, "--help"], 9), at_most=0.15)
    for what, text, job, most in HARD:
        yield Figure(what, seconds(partial(job, mbt.read(text)), repeat=1), at_most=most)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for what, make, size, job, words in JOBS:
            cost(make, size, job)
            small, large = cost(make, size, job), cost(make, 10 * size, job)
            note = f"Python: {small[0] * 1000:.0f} and {large[0] * 1000:.0f} ms, memory {large[1] / small[1]:.1f}×"
            if words:
                note += "; command: {:.2f} and {:.2f} s".format(
                    *(as_command(make, n, words) for n in (size, 10 * size))
                )
            growth = max(large[0] / small[0], large[1] / small[1])
            note += f"; {STEEPER[what]}" if what in STEEPER else ""
            most = None if what in STEEPER else 15
            yield Figure(f"{what}, {10 * size} against {size}", growth, "×", at_most=most, note=note)
