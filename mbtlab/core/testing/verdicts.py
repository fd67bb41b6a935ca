"""What model checking finds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from mbtlab.core.errors import counted
from mbtlab.core.model import Model, Shown, Tabular

if TYPE_CHECKING:
    import pandas

    from mbtlab.core.trace import Trace


class Question(NamedTuple):
    """What a caller asks of the model checker."""

    formulas: Sequence[str]
    """With none, the properties that the model states are checked."""
    define: Mapping[str, str] | None
    fairness: Sequence[str]


class Visits(NamedTuple):
    """Where a run goes on its model's picture. Rows count from 0."""

    states: Mapping[str, list[int]]
    """The rows at which each is active."""
    arrows: Mapping[str, int]
    """The last row that each leaves."""


def _spelt(value: object) -> str:
    """As SMV writes it."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return "?" if value is None else str(value)


@dataclass(frozen=True, repr=False)
class Run(Shown):
    """A counterexample or a witness."""

    model: Model
    states: tuple[Mapping[str, Any], ...]
    """The values in each state, then the inputs of the step that leaves it."""
    loop_start: int | None = None
    """The index of the state that follows the last, if the run goes round for ever."""
    inputs: tuple[str, ...] = ()
    trace: Trace | None = None
    """On a model that steps, the same run as events, once round the loop."""
    idle: tuple[frozenset[str], ...] = ()
    """For each state, the inputs that could have any value."""

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, index: int) -> Mapping[str, Any]:
        return self.states[index]

    def changes(self) -> list[dict[str, str]]:
        """For each state the inputs that matter, and the values that differ from the state before."""
        return [
            {
                name: _spelt(value)
                for name, value in state.items()
                if (name in self.inputs or not n or self.states[n - 1].get(name) != value)
                and not (self.idle and name in self.idle[n])
            }
            for n, state in enumerate(self.states)
        ]

    @property
    def summary(self) -> str:
        loop = "" if self.loop_start is None else f", then back to state {self.loop_start + 1} for ever"
        return counted(len(self), "states") + loop

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(list(self.states), index=range(1, len(self) + 1))

    def __repr__(self) -> str:
        lines = []
        for n, changed in enumerate(self.changes()):
            if n == self.loop_start:
                lines.append("     -- the loop starts here")
            values = ", ".join(f"{name} = {value}" for name, value in changed.items() if name not in self.inputs)
            given = ", ".join(f"{name} = {value}" for name, value in changed.items() if name in self.inputs)
            lines.append(f"{n + 1:>3}. {values or '(no change)'}" + (given and f"  | then {given}"))
        return "\n".join(lines)


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Shown):
    formula: str
    logic: str
    """CTL, LTL, INVAR or COMPUTE."""
    holds: bool | None
    """None for COMPUTE, and when it is undecided."""
    value: int | str | None = None
    """For COMPUTE: a number of steps, `infinity` or `undefined`."""
    run: Run | None = None
    """The counterexample if it fails; the witness if it holds."""
    vacuous: bool = False
    by_deadlock: bool = False
    notes: tuple[str, ...] = ()
    line: int | None = None
    instance: str = ""
    name: str = ""

    def __bool__(self) -> bool:
        return bool(self.holds) or self.value is not None

    @property
    def answer(self) -> str:
        return {True: "true", False: "false", None: "unknown" if self.value is None else str(self.value)}[self.holds]

    @property
    def headline(self) -> str:
        """The line that NuSMV prints."""
        what = {"INVAR": "invariant", "COMPUTE": "the result of"}.get(self.logic, "specification")
        return f"-- {what} {self.formula} {self.instance and f'IN {self.instance}'} is {self.answer}"

    @property
    def evidence(self) -> str:
        return f"{'Witness' if self.holds else 'Counterexample'}: {self.run.summary}" if self.run else ""

    def to_json(self) -> dict[str, Any]:
        keys = ("line", "formula", "logic", "name", "instance", "holds", "value", "vacuous", "by_deadlock", "notes")
        run = {"trace": list(self.run.states), "loop_start": self.run.loop_start} if self.run else {}
        return {**{key: getattr(self, key) for key in keys}, "trace": [], "loop_start": None, **run}

    def __repr__(self) -> str:
        lines = [self.headline, *(f"   {note}" for note in self.notes)]
        return "\n".join([*lines, f"   {self.evidence}", repr(self.run)] if self.run else lines)


@dataclass(frozen=True, repr=False)
class Verification(Tabular):
    """True as a Python value when every property holds."""

    model: Model
    properties: tuple[Verdict, ...]

    @property
    def holds(self) -> bool:
        return all(self.properties)

    def __bool__(self) -> bool:
        return self.holds

    def __len__(self) -> int:
        return len(self.properties)

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.properties)

    def __getitem__(self, index: int) -> Verdict:
        return self.properties[index]

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "line": verdict.line or "",
                "logic": verdict.logic,
                "formula": verdict.formula,
                "instance": verdict.instance,
                "verdict": verdict.answer,
                "run": verdict.evidence,
                "notes": " ".join(verdict.notes),
            }
            for verdict in self
        ]

    def to_json(self) -> dict[str, Any]:
        return {"properties": [verdict.to_json() for verdict in self]}

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "The model is well formed, and states no property. Give a formula."


@dataclass(frozen=True, repr=False)
class Reachable(Shown):
    """The size of an SMV model."""

    states: int
    deadlocks: int
    depth: int
    """The steps that it takes to reach the farthest state."""

    def to_json(self) -> dict[str, Any]:
        return {"complete": True, "states": self.states, "deadlocks": self.deadlocks, "depth": self.depth}

    def __repr__(self) -> str:
        sizes = counted(self.states, "states"), counted(self.deadlocks, "deadlocks"), counted(self.depth, "steps")
        return "{}, {}, all within {} of the start".format(*sizes)
