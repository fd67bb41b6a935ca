"""What model checking finds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from mbtlab.core.messages import gettext, ngettext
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
    return "?" if value is None else str(value) or '""'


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
        rows = []
        for index, state in enumerate(self.states):
            idle = self.idle[index] if self.idle else frozenset()
            before = self.states[index - 1] if index else None
            row = {}
            for name, value in state.items():
                is_news = name in self.inputs or before is None or before.get(name) != value
                if is_news and name not in idle:
                    row[name] = _spelt(value)
            rows.append(row)
        return rows

    @property
    def summary(self) -> str:
        if self.loop_start is None:
            return ngettext("{count} state", "{count} states", len(self))
        return ngettext(
            "{count} state, then back to state {first} for ever",
            "{count} states, then back to state {first} for ever",
            len(self),
            first=self.loop_start + 1,
        )

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(list(self.states), index=range(1, len(self) + 1))

    def __repr__(self) -> str:
        lines = []
        for n, changed in enumerate(self.changes()):
            if n == self.loop_start:
                lines.append("     -- " + gettext("the loop starts here"))
            values = ", ".join(f"{name} = {value}" for name, value in changed.items() if name not in self.inputs)
            given = ", ".join(f"{name} = {value}" for name, value in changed.items() if name in self.inputs)
            line = f"{n + 1:>3}. " + (values or gettext("(no change)"))
            if given:
                line += "  | " + gettext("then {inputs}", inputs=given)
            lines.append(line)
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
        """In NuSMV's words."""
        if self.holds is not None:
            return "true" if self.holds else "false"
        return "unknown" if self.value is None else str(self.value)

    @property
    def headline(self) -> str:
        """The line that NuSMV prints."""
        what = {"INVAR": "invariant", "COMPUTE": "the result of"}.get(self.logic, "specification")  # not a message
        instance = f"IN {self.instance}" if self.instance else ""
        return f"-- {what} {self.formula} {instance} is {self.answer}"

    @property
    def evidence(self) -> str:
        if self.run is None:
            return ""
        if self.holds:
            return gettext("Witness: {run}", run=self.run.summary)
        return gettext("Counterexample: {run}", run=self.run.summary)

    def to_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "formula": self.formula,
            "logic": self.logic,
            "name": self.name,
            "instance": self.instance,
            "holds": self.holds,
            "value": self.value,
            "vacuous": self.vacuous,
            "by_deadlock": self.by_deadlock,
            "notes": self.notes,
            "trace": list(self.run.states) if self.run else [],
            "loop_start": self.run.loop_start if self.run else None,
        }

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
        return "\n".join(map(repr, self)) or gettext(
            "The model is well formed, and states no property. Give a formula."
        )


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
        return gettext(
            "{states}, {deadlocks}, all within {steps} of the start",
            states=ngettext("{count} state", "{count} states", self.states),
            deadlocks=ngettext("{count} deadlock", "{count} deadlocks", self.deadlocks),
            steps=ngettext("{count} step", "{count} steps", self.depth),
        )
