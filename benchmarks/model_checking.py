"""`mbtlab verify` beside NuSMV on the SMV corpus: whole processes, both printing their counterexamples.

NuSMV's time for a file is the better of its default and `-dynamic`.
"""

import shutil
from statistics import geometric_mean

from benchmarks.harness import CORPUS, MBTLAB, Figure, command_seconds


def measure():
    files = sorted((CORPUS / "smv").glob("*.smv"))
    if not files:
        yield Figure("verify on the SMV corpus", None, note="the corpus is missing: set MBTLAB_CORPUS")
        return
    ours = {path.name: command_seconds([*MBTLAB, "verify", path], 3) for path in files}
    if not (nusmv := shutil.which("NuSMV")):
        yield Figure("verify vending.smv", ours["vending.smv"])
        yield Figure("verify, the slowest file", max(ours.values()), note=max(ours, key=ours.get))
        yield Figure("beside NuSMV", None, note="there is no `NuSMV` on PATH")
        return
    theirs = {
        path.name: min(command_seconds([nusmv, *setting, path], 1, ok=(0,)) for setting in ([], ["-dynamic"]))
        for path in files
    }

    def ratio(name):
        note = f"{ours[name]:.2f} s against {theirs[name]:.2f} s"
        return Figure(f"{name}, as fast as NuSMV", theirs[name] / ours[name], "×", note=note)

    slow = [ratio(name) for name in ours if theirs[name] >= 0.3]
    yield from slow
    mean = geometric_mean(figure.value for figure in slow) if slow else None
    yield Figure("the files that cost NuSMV 0.3 s, geometric mean", mean, "×", at_least=2)
    worst = max(ours, key=lambda name: ours[name] - theirs[name])
    yield Figure("the furthest behind NuSMV", ours[worst] - theirs[worst], at_most=0.3, note=worst)
