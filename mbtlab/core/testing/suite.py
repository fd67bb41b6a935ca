"""Tests of a model, and how much of it they cover."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from mbtlab.core.logic.domain import Value, exact, plain, plain_values
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.testing.results import LABELS, Entry, Tried
from mbtlab.core.trace import Moment, Step, Trace, spell_steps, value_text

FORMAT = 1
STATUSES = {"missed": N_("missed"), "undecided": N_("undecided"), "infeasible": N_("infeasible")}
_LISTED = 20


def abridged(lines: list[str]) -> list[str]:
    """At most a screenful."""
    if len(lines) <= _LISTED:
        return lines
    return [*lines[:_LISTED], gettext("… and {count:,} more", count=len(lines) - _LISTED)]


def percent(part: int, whole: int) -> float:
    """Rounded down, so that 100 means all."""
    return 1000 * part // whole / 10 if whole else 100.0


class Script(NamedTuple):
    """A test as it was written down, before any model has had its say."""

    steps: tuple[Step, ...]
    """It may begin with a step that has no event, whose `via` picks one of several starts."""
    recorded: tuple[Mapping[str, Any], ...] = ()
    """What a stored suite expects after each event, as `moment_json` gives it."""
    line: int | None = None
    name: str = ""
    """Its id in a sheet."""
    entries: tuple[Entry, ...] = ()
    """From a sheet, one for each step."""


class Departure(NamedTuple):
    """Where a test does what the model does not. Tests and steps count from 1."""

    test: int
    step: int
    why: str
    ends: bool = True
    """False for an invalid attempt, after which the test goes on."""
    row: int | None = None
    name: str = ""
    """With `row`, where it stands in a sheet."""

    def to_json(self) -> dict[str, Any]:
        data = {"test": self.test, "step": self.step, "why": self.why, "ends": self.ends}
        return {**data, "row": self.row, "name": self.name} if self.row else data

    def __str__(self) -> str:
        if self.row:
            places = {"test": self.name or self.test, "step": self.step, "row": self.row, "why": self.why}
            return gettext("Test {test}, step {step}, in row {row}: {why}", **places)
        return gettext("Test {test}, step {step}: {why}", test=self.test, step=self.step, why=self.why)


@dataclass(frozen=True, kw_only=True, repr=False)
class Coverage(Tabular):
    columns = ("item", "status", "reason")
    model: Model
    criterion: str
    elements: Mapping[str, tuple[str, ...]]
    """Each item that counts, with the states or transitions that it lies on."""
    reached: frozenset[str]
    infeasible: Mapping[str, str] = field(default_factory=dict)
    """Items that no test can cover, each with the reason. They do not count."""
    undecided: Mapping[str, str] = field(default_factory=dict)
    """Items for which neither a test nor a proof was found. They count."""
    departures: tuple[Departure, ...] = ()
    exercised: frozenset[str] = frozenset()
    """Where an item needs several elements, as a requirement does, those that the tests have exercised."""
    results: tuple[Tried, ...] = ()
    """How each test went, if its sheet says. Only the steps that passed have then been counted."""
    remarks: tuple[str, ...] = ()
    """How a sheet's own words were understood."""

    @property
    def items(self) -> int:
        return len(self.elements)

    @property
    def covered(self) -> int:
        return len(self.reached)

    @property
    def missed(self) -> list[str]:
        return [item for item in self.elements if item not in self.reached]

    @property
    def percent(self) -> float:
        return percent(self.covered, self.items)

    @property
    def summary(self) -> str:
        counts = {"criterion": self.criterion, "covered": f"{self.covered:,}", "percent": f"{self.percent:g}"}
        if not self.items:
            sentences = [gettext("{criterion}: there is no item that a test could cover.", **counts)]
        elif self.infeasible:
            sentences = [
                ngettext(
                    "{criterion}: {covered} of {count} feasible item covered.",
                    "{criterion}: {covered} of {count} feasible items covered.",
                    self.items,
                    **counts,
                )
            ]
        else:
            sentences = [
                ngettext(
                    "{criterion}: {covered} of {count} item covered ({percent}%).",
                    "{criterion}: {covered} of {count} items covered ({percent}%).",
                    self.items,
                    **counts,
                )
            ]
        if self.items and self.infeasible:
            numbers = {"some": f"{len(self.infeasible):,}", "all": f"{self.items + len(self.infeasible):,}"}
            sentences.append(gettext("{some} of {all} cannot be covered by any test.", **numbers))
        if self.undecided:
            sentences.append(ngettext("{count} is undecided.", "{count} are undecided.", len(self.undecided)))
        if self.results:
            sentences.append(self.tally)
        return " ".join(sentences)

    @property
    def tally(self) -> str:
        counts = Counter(tried.result for tried in self.results)
        told = ", ".join(f"{gettext(label)} {counts[result]:,}" for result, label in LABELS.items() if counts[result])
        return gettext("Only steps that passed count. Tests: {tally}.", tally=told)

    @staticmethod
    def joined(parts: Sequence[Coverage]) -> Coverage:
        """One suite's coverage of several criteria. Each item is named after its criterion."""
        if len(parts) == 1:
            return parts[0]

        def named(part: Coverage, item: str) -> str:
            return f"{part.criterion}: {item}"

        return Coverage(
            model=parts[0].model,
            criterion=" + ".join(part.criterion for part in parts),
            elements={named(part, item): names for part in parts for item, names in part.elements.items()},
            reached=frozenset(named(part, item) for part in parts for item in part.reached),
            infeasible={named(part, item): why for part in parts for item, why in part.infeasible.items()},
            undecided={named(part, item): why for part in parts for item, why in part.undecided.items()},
            departures=parts[0].departures,
        )

    def rows(self) -> list[dict[str, str]]:
        """Every item, those that need attention first."""
        rows = []
        for item in self.missed:
            status = "undecided" if item in self.undecided else "missed"
            rows.append({"item": item, "status": status, "reason": self.undecided.get(item) or self._lack(item)})
        rows += [{"item": item, "status": "infeasible", "reason": why} for item, why in self.infeasible.items()]
        rows += [{"item": item, "status": "covered", "reason": ""} for item in self.elements if item in self.reached]
        return rows

    def _lack(self, item: str) -> str:
        """What a missed requirement still needs."""
        if self.criterion != "requirements":
            return ""
        if lacking := [name for name in self.elements[item] if name not in self.exercised]:
            return gettext("it still needs {elements}", elements=", ".join(lacking))
        return gettext("it names no element")

    def notes(self) -> list[str]:
        """A line for each item that is not covered, up to a screenful, and for each departure."""
        lines = []
        for row in self.rows():
            if row["status"] != "covered":
                line = f"{gettext(STATUSES[row['status']])}: {row['item']}"
                lines.append(f"{line} ({row['reason']})" if row["reason"] else line)
        troubles = [str(tried) for tried in self.results if tried.needs_attention]
        return [*abridged(lines), *troubles, *map(str, self.departures), *self.remarks]

    def to_json(self) -> dict[str, Any]:
        return {
            "criterion": self.criterion,
            "items": self.items,
            "covered": self.covered,
            "percent": self.percent,
            "missed": self.missed,
            "infeasible": [{"item": item, "reason": why} for item, why in self.infeasible.items()],
            "undecided": [{"item": item, "reason": why} for item, why in self.undecided.items()],
            "departures": [departure.to_json() for departure in self.departures],
            **({"results": [tried.to_json() for tried in self.results]} if self.results else {}),
            **({"remarks": list(self.remarks)} if self.remarks else {}),
        }

    def __repr__(self) -> str:
        return "\n  ".join([self.summary, *self.notes()])


@dataclass(frozen=True, kw_only=True, repr=False)
class Suite(Tabular):
    """Each test is a run of the model, so every step comes with what to expect."""

    model: Model
    tests: tuple[Trace, ...]
    coverage: Coverage | None = None
    """Of the criterion that it was generated for."""
    minimal: bool = False
    """Proved: no suite covers the same with fewer steps, or with as many steps in fewer tests."""
    lower_bound: int | None = None
    """Proved: no suite covers the same with fewer steps than this."""

    @property
    def steps(self) -> int:
        return sum(len(test.moments) - 1 for test in self.tests)

    def __len__(self) -> int:
        return len(self.tests)

    def __iter__(self) -> Iterator[Trace]:
        return iter(self.tests)

    def __getitem__(self, index: int) -> Trace:
        return self.tests[index]

    @property
    def summary(self) -> str:
        tests = ngettext("{count} test", "{count} tests", len(self))
        steps = ngettext("{count} step", "{count} steps", self.steps)
        size = f"{tests}, {steps}"
        if self.minimal:
            sentence = gettext("{size}: proved shortest.", size=size)
        elif self.lower_bound and self.lower_bound > 1:
            sentence = gettext(
                "{size}: no suite can do with fewer than {steps:,} steps.", size=size, steps=self.lower_bound
            )
        else:
            sentence = f"{size}."
        return f"{sentence} {self.coverage.summary}" if self.coverage else sentence

    def rows(self) -> list[dict[str, object]]:
        """One for each step. The start has one only where it must be chosen, or is all that the test does."""
        return [
            {
                "test": number,
                "step": index,
                "event": step.event or "start",
                "inputs": _cell(step.inputs),
                "expect": "refused" if move.fault else "accepted",
                "state": ", ".join(view.active),
                "values": _cell(view.values),
                "outputs": "; ".join(move.outputs),
                "transitions": ", ".join(move.fired),
                **self._tags(test.moments[index]),
            }
            for number, test in enumerate(self.tests, 1)
            for index, (step, move, view) in enumerate(test.moments)
            if index or step.inputs or move.args or not test.steps
        ]

    def _tags(self, moment: Moment) -> dict[str, str]:
        """A step's cell for requirements, if the model has any."""
        if not self.model.requirements:
            return {}
        return {"requirements": ", ".join(Trace(self.model, (moment,)).requirements)}

    def to_json(self) -> dict[str, Any]:
        tests: list[dict[str, Any]] = [
            {"start": moment_json(test.moments[0]), "steps": list(map(moment_json, test.moments[1:]))} for test in self
        ]
        stated = {}
        if self.model.requirements:
            stated["requirements"] = [
                {"id": id, "elements": list(elements), "words": words}
                for id, elements, words, _ in self.model.requirements
            ]
            for data, test in zip(tests, self, strict=True):
                data["requirements"] = list(test.requirements)
        proof = {"minimal": self.minimal, "lower_bound": self.lower_bound, "length": self.steps}
        return {
            "format": FORMAT,
            **(self.coverage.to_json() if self.coverage else {}),
            **proof,
            **stated,
            "tests": tests,
        }

    def __repr__(self) -> str:
        lines = [self.summary, *(self.coverage.notes() if self.coverage else ())]
        for number, test in enumerate(self.tests, 1):
            steps = spell_steps(test.script) or gettext("(just start)")
            lines.append(f"{number:>3}. {steps}  {_ending(test.moments[-1])}".rstrip())
        return "\n".join(lines)


def _ending(last: Moment) -> str:
    """Where a test ends. A decision has no state, so its outputs stand there."""
    state = ", ".join(last.view.active)
    if last.move.fault and state:
        return gettext("refused in {state}", state=state)
    end = state or "; ".join(last.move.outputs)
    return f"-> {end}" if end else ""


def _cell(values: Mapping[str, Value | None]) -> str:
    """`name = value, …` in a form that reads back the same."""
    return ", ".join(
        f"{show_name(name)} = {'?' if value is None else value_text(value)}" for name, value in values.items()
    )


def moment_json(moment: Moment) -> dict[str, Any]:
    """A step with what it expects, as a stored suite holds it."""
    step, move, view = moment
    # A JSON number cannot hold a third, so such an input is given a second time, as a fraction.
    rounded = {name: str(Fraction(value)) for name, value in step.inputs.items() if exact(plain(value)) != value}
    return {
        "event": step.event,
        "inputs": plain_values(step.inputs),
        **({"exact": rounded} if rounded else {}),
        "transitions": list(move.fired),
        "active": list(view.active),
        "values": plain_values(view.values),
        "outputs": list(move.outputs),
        "rejected": move.fault is not None,
    }
