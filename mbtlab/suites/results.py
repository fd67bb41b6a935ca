"""Written tests as the model plays them, with how far each passed where the testers have said."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.testing.results import Entry, Result, Tried
from mbtlab.core.testing.suite import Departure, Script, abridged
from mbtlab.core.trace import Trace
from mbtlab.suites.player import Player

_ROWS_NAMED = 12


class Played(NamedTuple):
    name: str
    trace: Trace
    """As far as the model can follow it."""
    departures: list[Departure]
    passed: int
    """How many of its moments count. Without results, all do."""
    tried: Tried | None = None
    failing: Trace | None = None
    """A run whose last step is the one that failed."""

    @property
    def counted(self) -> Trace:
        return Trace(self.trace.model, self.trace.moments[: self.passed])


def play(player: Player, scripts: Sequence[Script]) -> list[Played]:
    """A sheet has results as soon as one row has. From then on, a blank row has not been run."""
    has_results = any(entry.result for script in scripts for entry in script.entries)
    played = []
    for number, written in enumerate(scripts, 1):
        script = player.with_start(written)
        trace, departures = player.follow(script, number)
        test = Played(script.name or str(number), trace, departures, len(trace.moments))
        played.append(_with_result(test, script) if has_results else test)
    return played


def _with_result(test: Played, script: Script) -> Played:
    """A pass stands for the blank rows above it. Nothing counts from the first step that went wrong."""
    passed = 0
    for index, entry in enumerate(script.entries):
        if entry.result is Result.PASSED:
            passed = index + 1
        elif entry.result:
            break
    if passed == len(script.entries):
        return test._replace(tried=Tried(test.name, Result.PASSED))

    # Report the worst that was written, so that a failure is not hidden behind a blocked step above it.
    def severity(index: int) -> int:
        return list(Result).index(script.entries[index].result or Result.NOT_RUN)

    first_written = max(passed, 0 if script.entries[0].row else 1)
    index = max(range(first_written, len(script.entries)), key=severity)
    entry = script.entries[index]
    up_to_it = Trace(test.trace.model, test.trace.moments[: index + 1])
    is_followed = index < len(test.trace.moments)
    place = _place_of(up_to_it) if is_followed else ()
    tried = Tried(test.name, entry.result or Result.NOT_RUN, index, str(script.steps[index]), entry, place)
    failing = up_to_it if is_followed and entry.result is Result.FAILED else None
    return test._replace(passed=min(passed, test.passed), tried=tried, failing=failing)


def _place_of(trace: Trace) -> tuple[str, ...]:
    """What the last step fires, or else the states in which it is refused."""
    moment = trace.moments[-1]
    hidden = trace.model.untold()
    return tuple(name for name in moment.move.fired if name not in hidden) or tuple(map(str, moment.view.active))


def remarks_on(scripts: Sequence[Script]) -> tuple[str, ...]:
    """How a sheet's own words were understood."""
    entries = [entry for script in scripts for entry in script.entries]
    return (*abridged(list(_assumptions(entries))), *_not_compared(entries))


def _assumptions(entries: list[Entry]) -> Iterator[str]:
    told = set()
    for entry in entries:
        if entry.assumed and entry.assumed not in told:
            told.add(entry.assumed)
            yield gettext("Row {row}: {remark}", row=entry.row, remark=entry.assumed)


def _not_compared(entries: list[Entry]) -> Iterator[str]:
    rows = [str(entry.row) for entry in entries if not entry.is_compared]
    if rows:
        yield ngettext(
            "{count} expected result names no state and no refusal, and was not compared: row {rows}.",
            "{count} expected results name no state and no refusal, and were not compared: rows {rows}.",
            len(rows),
            rows=", ".join(rows if len(rows) <= _ROWS_NAMED else [*rows[:_ROWS_NAMED], "…"]),
        )
