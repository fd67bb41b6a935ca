"""The traceability matrix: requirements against the tests that exercise them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.files import sheets, surplus
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import StrPath, protecting_inputs, write_file
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.core.model import Model, Requirement, Tabular, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.results import LABELS, Result, Tried
from mbtlab.core.testing.suite import Departure
from mbtlab.core.trace import Moment
from mbtlab.suites.player import Player, Tests, is_file
from mbtlab.suites.requirements import require_requirements
from mbtlab.suites.results import Played, play
from mbtlab.suites.running import Run

COVERED, MISSED = "covered", "missed"
STATUSES: dict[str, str] = {COVERED: N_("covered"), MISSED: N_("missed"), **{str(k): v for k, v in LABELS.items()}}
TONES = {COVERED: "active", "passed": "active", "failed": "error", MISSED: "warning", "blocked": "warning"}
HEADINGS = ("requirement", "words", "elements", "status", "lacking")


class Line(NamedTuple):
    requirement: Requirement
    status: str
    """A key of STATUSES."""
    lacking: tuple[str, ...]
    """Its elements that no test exercises, or with results, that no step has passed."""
    tests: dict[str, str]
    """The status in each test that exercises some of its elements."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Matrix(Tabular):
    model: Model
    tests: tuple[str, ...]
    lines: tuple[Line, ...]
    departures: tuple[Departure, ...] = ()
    file: StrPath | None = None
    """The one that the tests were read from."""

    @property
    def summary(self) -> str:
        counts = Counter(line.status for line in self.lines)
        tally = ", ".join(f"{gettext(label)} {counts[key]:,}" for key, label in STATUSES.items() if counts[key])
        return ngettext("{count} requirement: {tally}.", "{count} requirements: {tally}.", len(self.lines), tally=tally)

    def rows(self) -> list[dict[str, str]]:
        rows = []
        for requirement, status, lacking, tests in self.lines:
            cells = requirement.id, requirement.words, ", ".join(requirement.elements), status, ", ".join(lacking)
            by_test = {f"test {name}": tests.get(name, "") for name in self.tests}
            rows.append(dict(zip(HEADINGS, cells, strict=True)) | by_test)
        return rows

    def to_json(self) -> dict[str, Any]:
        lines = [
            {"id": id, "words": words, "elements": list(elements), "status": status, "lacking": list(lacking)}
            | {"tests": tests}
            for (id, elements, words, _), status, lacking, tests in self.lines
        ]
        return {"tests": list(self.tests), "requirements": lines}

    def save(self, path: StrPath) -> None:
        """Write it as .xlsx or .csv."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".xlsx", ".csv"):
            raise MbtError(gettext("A matrix is written as .xlsx or .csv."), file=str(path))
        rows = self.rows()
        table = [list(rows[0]), *(list(row.values()) for row in rows)]
        if suffix == ".csv":
            content = sheets.csv_bytes(table)
        else:
            content = sheets.excel_bytes({"Requirements": table}, sheets.Look(frozen="B2", tones=TONES))
        with protecting_inputs([*self.model.files(), self.file]):
            write_file(path, content, surplus=_beyond_a_matrix)

    def __repr__(self) -> str:
        told = [self.summary]
        for requirement, status, lacking, tests in self.lines:
            told.append(f"{requirement.id} [{gettext(STATUSES[status])}] {requirement.words}".strip())
            if tests:
                told.append("  " + gettext("tests: {tests}", tests=", ".join(map(_in_brief, tests.items()))))
            if lacking:
                told.append("  " + gettext("lacking: {elements}", elements=", ".join(lacking)))
        return "\n".join([*told, *map(str, self.departures)])


def _in_brief(cell: tuple[str, str]) -> str:
    test, status = cell
    return test if status == COVERED else f"{test} ({gettext(STATUSES[status])})"


def _beyond_a_matrix(suffix: str, old: bytes, new: bytes) -> str:
    """A matrix takes the place of an earlier one, whatever tests that had, but not of a person's columns."""
    if suffix == ".xlsx" and (lost := surplus.of_workbook(old, new, columns=False)):
        return lost
    for grid in grids(Source(old, f"matrix{suffix}")):
        for heading in (*grid.titles, *grid.rows[0]):
            if heading not in HEADINGS and not (heading.startswith("test ") and grid.rows[0][0] == HEADINGS[0]):
                return gettext("This sheet has the column `{column}`, which would be lost.", column=heading)
    return ""


def matrix(model: Model, tests: Tests | Run, *, budget: Budget = DEFAULT) -> Matrix:
    require_requirements(require_model(model, "matrix"))
    player = Player(notation_of(model).for_tests(model), budget)
    if isinstance(tests, Run):
        played = list(_of_run(tests, player))
        never_seen = set(tests.never_seen)
    else:
        played = play(player, player.scripts(tests))
        never_seen = set()
    columns = [_Column.of(test, never_seen) for test in _with_distinct_names(played)]
    return Matrix(
        model=model,
        tests=tuple(column.name for column in columns),
        lines=tuple(_line(requirement, columns) for requirement in model.requirements),
        departures=tuple(departure for test in played for departure in test.departures),
        file=str(tests) if is_file(tests) else None,
    )


def _of_run(run: Run, player: Player) -> Iterator[Played]:
    """A failure is known in its shrunk form, so none of a failed test's own steps counts as passed."""
    failures = {failure.test: failure.trace for failure in run.failures}
    for number, test in enumerate(play(player, player.scripts(run.suite)), 1):
        if failing := failures.get(number):
            yield test._replace(passed=0, tried=Tried(test.name, Result.FAILED), failing=failing)
        else:
            yield test._replace(tried=Tried(test.name, Result.PASSED))


def _with_distinct_names(played: list[Played]) -> Iterator[Played]:
    uses = Counter[str]()
    for test in played:
        uses[test.name] += 1
        yield test if uses[test.name] == 1 else test._replace(name=f"{test.name} ({uses[test.name]})")


class _Column(NamedTuple):
    """The elements that one test exercises."""

    name: str
    planned: set[str]
    passed: set[str]
    failed: set[str]
    result: Result | None

    @staticmethod
    def of(test: Played, never_seen: set[str]) -> _Column:
        def exercised(moments: Iterable[Moment]) -> set[str]:
            return {name for _, move, view in moments for name in test.trace.model.exercised(move, view)}

        moments, tried = test.trace.moments, test.tried
        failed = test.failing.last_exercised() if test.failing else set()
        passed = exercised(moments[: test.passed]) - never_seen
        return _Column(test.name, exercised(moments) | failed, passed, failed, tried.result if tried else None)

    def status(self, elements: set[str]) -> str:
        if self.result is None:
            return COVERED
        if elements & self.failed:
            return Result.FAILED.value
        if elements & self.planned <= self.passed:
            return Result.PASSED.value
        # A failure elsewhere in the test has kept it from getting here.
        return Result.NOT_RUN.value if self.result in (Result.NOT_RUN, Result.PASSED) else Result.BLOCKED.value


def _line(requirement: Requirement, columns: list[_Column]) -> Line:
    elements = set(requirement.elements)
    touching = [column for column in columns if elements & column.planned]
    cells = {column.name: column.status(elements) for column in touching}
    lacking = tuple(name for name in requirement.elements if not any(name in column.passed for column in touching))
    is_planned = elements and all(any(name in column.planned for column in touching) for name in elements)
    status: str
    if Result.FAILED in cells.values():
        status = Result.FAILED
    elif not is_planned:
        status = MISSED
    elif lacking:
        status = Result.BLOCKED if Result.BLOCKED in cells.values() else Result.NOT_RUN
    else:
        status = COVERED if COVERED in cells.values() else Result.PASSED
    return Line(requirement, str(status), lacking, cells)
