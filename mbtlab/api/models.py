"""Reading, writing, drawing and examining models."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from mbtlab.core.arguments import checked
from mbtlab.core.budget import DEFAULT

if TYPE_CHECKING:
    import pandas

    from mbtlab.core.budget import Budget
    from mbtlab.core.difference import Comparison
    from mbtlab.core.files.writing import StrPath
    from mbtlab.core.findings import Report
    from mbtlab.core.model import Model, Shown
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.statespace import Graph
    from mbtlab.core.testing.verdicts import Reachable, Verification
    from mbtlab.core.trace import Step, Trace
    from mbtlab.machines.model import Machine
    from mbtlab.machines.views.state_table import StateTable
    from mbtlab.suites.player import Tests
    from mbtlab.suites.staleness import Staleness


@checked
def load(path: StrPath | pandas.DataFrame) -> Model:
    """Read a model from a file of any format, by its suffix.

    Args:
        path: The file, or a DataFrame that holds a decision table. `README.md#2` is the second model on that page.

    >>> mbt.save(mbt.machine("Shut --> Open : push"), "door.mmd")
    >>> mbt.load("door.mmd").counts()
    {'states': 2, 'transitions': 1, 'events': 1}
    """
    if isinstance(path, str | os.PathLike):
        from mbtlab.core import loading

        return loading.load(path)
    from mbtlab.tables.formats.layout import read_frame

    return read_frame(path)


@checked
def read(text: str, suffix: str | None = None, *, resolve: Callable[[str], Model] | None = None) -> Model:
    """Read a model of any notation from text.

    Args:
        text: The model.
        suffix: Its format, such as `".scxml"`. Without it, the text itself says which notation it is in.
        resolve: Gives a layered model each of its parts, by name.

    >>> mbt.read("condition,member,Y,N\\naction,fee,0,3").kind
    'table'
    """
    from mbtlab.core import loading
    from mbtlab.core.files.source import no_parts

    return loading.read(text, suffix, resolve=resolve or no_parts)


@checked
def machine(text: str) -> Machine:
    """Read a state machine from text.

    Args:
        text: One transition a line, or a diagram in Mermaid, PlantUML, SCXML or DOT.

    >>> mbt.machine("Shut --> Open : push [force > 2]")
    <machine: 2 states, 1 transition, 1 event>
    """
    from mbtlab.machines.formats import typed

    return typed.machine(text)


@checked
def save(model: Model, path: StrPath) -> None:
    """Write a model to a file. A file that holds more than a model is never replaced.

    Args:
        model: What to write.
        path: Its suffix names the format. `.states.csv` asks for a state table.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.save(door, "door.scxml")
    >>> mbt.diff(door, mbt.load("door.scxml")).same
    True
    """
    from mbtlab.core import loading

    loading.save(model, path)


@checked
def to_text(model: Model) -> str:
    """A model in its own text form, comments and all if it was read from that.

    Args:
        model: A model of any notation.

    >>> mbt.to_text(mbt.machine("Shut --> Open : push  # hard"))
    'Shut --> Open : push  # hard'
    """
    from mbtlab.core import loading

    return loading.to_text(model)


@checked
def draw(value: Shown, marks: Marks | None = None) -> Picture:
    """The picture of a model, or of a result on its model. Its `.save(path)` writes SVG, PNG or PDF.

    Args:
        value: A model, or a result such as a lint report, a trace or a suite.
        marks: Further marks, by the name of a state or the id of a transition.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> "Shut" in mbt.draw(mbt.lint(door)).svg()
    True
    """
    from mbtlab import showing

    return showing.draw(value, marks)


@checked
def lint(model: Model, *, criterion: int | None = None, budget: Budget = DEFAULT) -> Report:
    """What is wrong with a model, worst first, each finding with a reason and a fix.

    Args:
        model: A state machine, decision table, process, net or layered model.
        criterion: Report on just this one of the six criteria, by its number.
        budget: The limits of the search. A report that was cut short has `.complete` false.

    >>> [finding.rule for finding in mbt.lint(mbt.machine("Shut --> Locked : lock")).errors]
    ['dead-end']
    """
    from mbtlab.core import lint as linting

    report = linting.lint(model, budget=budget)
    return report if criterion is None else report.under(criterion)


@checked
def changed(model: Model, old: str = "", new: str = "", *, add: str = "") -> Model:
    """A copy of a model, with a change to its text. It is for asking "what if?", and leaves the model as it is.

    Args:
        model: Any model that can be written as text.
        old: A piece of its text, as `to_text` gives it.
        new: What to put in each place where `old` stands.
        add: Lines to add at the end.

    >>> door = mbt.machine("Shut --> Open : push")
    >>> mbt.changed(door, "push", "kick", add="Open --> Shut : pull").events
    ('kick', 'pull')
    """
    from mbtlab.core import loading

    return loading.changed(model, old, new, add)


@checked
def state_table(machine: Machine) -> StateTable:
    """One row for each state and one column for each event, which shows the blank cells that a diagram hides.

    Args:
        machine: A state machine.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.state_table(door).to_frame().shape[0]
    2
    """
    from mbtlab.machines.views import state_table as tables

    return tables.state_table(machine)


@checked
def flatten(machine: Model, *, budget: Budget = DEFAULT) -> Machine:
    """The same machine without nesting: one state for each combination of active states.

    Args:
        machine: A state machine.
        budget: Its `states` limits the size of the result.

    >>> player = mbt.machine("state On {\\nRadio --> Disc : mode\\n--\\nLoud --> Muted : mute\\n}")
    >>> mbt.flatten(player).counts()["states"]
    4
    """
    from mbtlab.machines.model import flatten as flattening

    return flattening.flatten(machine, budget=budget)


@checked
def replay(model: Model, steps: str | Iterable[str | Step], *, budget: Budget = DEFAULT) -> Trace:
    """Run a model on some events. One that it refuses changes nothing.

    Args:
        model: Any model that steps.
        steps: Events with their inputs, as in `"tag_card, unplug(charged=3)"`.
        budget: The limits of the solver.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.replay(door, "push, push").active
    ('Open',)
    """
    from mbtlab.core import statespace

    return statespace.replay(model, steps, budget=budget)


@checked
def explore(model: Model, *, budget: Budget = DEFAULT, reduced: bool = False) -> Graph | Reachable:
    """Every configuration that a model can reach, nearest first. Those of an SMV model are only counted.

    Args:
        model: Any model that steps, or an SMV model.
        budget: The limits of the search.
        reduced: Merge configurations that no events tell apart.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.explore(door)
    2 states, 2 steps, 0 deadlocks
    """
    from mbtlab.temporal import verifying

    return verifying.explore(model, budget=budget, reduced=reduced)


@checked
def diff(
    old: Model, new: Model, *, suite: Tests | None = None, budget: Budget = DEFAULT, most: int = 10
) -> Comparison | Staleness:
    """The shortest events that tell two models apart. `.same` is true only when that is proved.

    Args:
        old, new: The models.
        suite: Tests of the old one. The result's `.stale` then names those that expect what the new one does not do.
        budget: The limits of the search.
        most: How many differences to list.

    >>> old, new = mbt.machine("A --> B : go [x > 5]"), mbt.machine("A --> B : go [x >= 5]")
    >>> print(*mbt.diff(old, new).differences[0].steps)
    go(x=5)
    """
    from mbtlab.suites import staleness

    return staleness.diff(old, new, suite=suite, budget=budget, most=most)


@checked
def verify(
    model: Model,
    *formulas: str | Iterable[str],
    define: Mapping[str, str] | None = None,
    fairness: str | Iterable[str] = (),
    budget: Budget = DEFAULT,
) -> Verification:
    """Check CTL or LTL formulas. The result is true when all hold, and has a counterexample for each that fails.

    Args:
        model: An SMV model, or any model that steps.
        formulas: With none, the properties that the model states are checked.
        define: Names for expressions, which the formulas may use.
        fairness: Only runs on which each of these conditions holds again and again count.
        budget: The limits of the search.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> [verdict.holds for verdict in mbt.verify(door, "AG EF Open", "G Shut")]
    [True, False]
    """
    from mbtlab.temporal import verifying

    return verifying.verify(model, *formulas, define=define, fairness=fairness, budget=budget)
