"""Faults caught against steps spent, with one line for each suite."""

from itertools import cycle

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import table
from mbtlab.core.pictures.picture import FAINT, Marks, Picture
from mbtlab.suites.scores import Tradeoff

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#263238", "#8c6d31")
_MARKERS = "osD^v<>PX"


def picture(tradeoff: Tradeoff, marks: Marks) -> Picture:
    # No other result needs matplotlib, which is slow to import, and which a browser lacks.
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    from mbtlab.core.pictures.plot import Plot

    figure = Figure(figsize=(7.6, 3.8), layout="constrained")
    axes = figure.subplots()
    scores = sorted(tradeoff.scores.items(), key=lambda pair: (-pair[1].killed, pair[1].suite.steps))
    for (name, score), colour, marker in zip(scores, cycle(_COLOURS), cycle(_MARKERS)):
        kills = sorted(mutant.killed_at for mutant in score.mutants if mutant.killed_at is not None)
        # The line rises by one at each kill, and runs on level to the suite's last step.
        steps = [0, *kills, score.suite.steps]
        caught = [*range(len(kills) + 1), len(kills)]
        label = gettext("{suite}: {killed} in {steps} steps", suite=name, killed=score.killed, steps=score.suite.steps)
        label = label.replace("$", r"\$")  # or matplotlib would read it as a formula
        axes.step(steps, caught, where="post", color=colour, marker=marker, markevery=[-1], linewidth=1.3, label=label)
    faults = max((score.faults for _, score in scores), default=0)
    axes.axhline(faults, color=FAINT, linestyle=":", label=gettext("all {count} faults", count=faults))
    axes.set(
        xlabel=gettext("steps spent"), ylabel=gettext("faults caught"), xlim=(0, None), ylim=(0, faults * 1.05 + 0.1)
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False, fontsize=9)  # not a message
    return Plot("", gettext("faults caught against steps spent, for each suite"), figure=figure)


def html(tradeoff: Tradeoff) -> str:
    return pictures.html(picture(tradeoff, {})) + table(tradeoff.rows())
