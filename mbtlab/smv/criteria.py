"""The criteria of an SMV model, whose tests are the counterexamples to trap properties."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import in_file
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Trace
from mbtlab.smv.model import Smv
from mbtlab.smv.stepping import SteppingSmv
from mbtlab.smv.traps import CoveringTest, Test, Trap, cover
from mbtlab.temporal.running import run

NAMES = ("transitions", "states", "conditions", "mcdc")


@dataclass(frozen=True, kw_only=True, repr=False)
class TrapSuite(Suite):
    traps: Mapping[str, str]
    """The trap property of each item."""
    sprung_by: Mapping[str, int]
    """For each covered item, the number of the first test that refutes its property."""

    def to_json(self) -> dict[str, Any]:
        traps = [{"item": item, "formula": text, "test": self.sprung_by.get(item)} for item, text in self.traps.items()]
        return {**super().to_json(), "traps": traps}

    def __repr__(self) -> str:
        lines = [super().__repr__(), gettext("Trap properties:")]
        for item, formula in self.traps.items():
            if item in self.sprung_by:
                fate = gettext("false: test {number}", number=self.sprung_by[item])
            else:
                fate = gettext("no test")
            lines.append(f"  {formula}  -- {fate}")
        return "\n".join(lines)


def generate(model: Smv, name: str, budget: Budget, max_length: int | None = None) -> TrapSuite:
    traps, tests, measured = _cover(model, name, None, budget, max_length)
    too_far = dict.fromkeys(measured.missed, gettext("no test of at most {limit} steps covers it", limit=max_length))
    sprung_by = {}
    for number in range(len(tests), 0, -1):  # backwards, so that the first test has the last word
        sprung_by.update(dict.fromkeys(tests[number - 1].items, number))
    return TrapSuite(
        model=measured.model,
        tests=tuple(Trace(measured.model, test) for test, _ in tests),
        coverage=replace(measured, undecided=too_far),
        traps={trap.item: trap.formula for trap in traps},
        sprung_by=sprung_by,
    )


def measure(model: Smv, tests: Sequence[Trace], name: str, budget: Budget) -> Coverage:
    _, _, measured = _cover(model, name, [test.moments for test in tests], budget)
    return measured


def _cover(
    model: Smv, name: str, given: Sequence[Test] | None, budget: Budget, max_length: int | None = None
) -> tuple[list[Trap], list[CoveringTest], Coverage]:
    """The traps of a criterion, the tests (generated unless they are given), and their coverage."""
    with in_file(model.file):
        traps, tests = run(cover, budget, model, name, given, max_length)
    measured = Coverage(
        model=SteppingSmv.of(model),
        criterion=name,
        elements={trap.item: trap.elements for trap in traps if not trap.infeasible},
        reached=frozenset(item for _, items in tests for item in items),
        infeasible={trap.item: trap.infeasible for trap in traps if trap.infeasible},
    )
    return traps, tests, measured
