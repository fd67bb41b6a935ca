"""Tests from a sheet with one step a row: one that `export` wrote, or a team's own."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.names import OTHER, UNSET
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext
from mbtlab.core.testing.results import Entry, Result
from mbtlab.core.testing.suite import Script
from mbtlab.core.trace import Step
from mbtlab.suites import sheet_words as words
from mbtlab.suites.sheet_columns import Row, Sheet, sheet_in

_NUMBERING = re.compile(r"^(\d+[.)]\s*|[①-⑳]\s*)(?=\D)")
_BLANK = Span("")


class Terms(NamedTuple):
    """The model's names besides its events, by which a team's words are understood."""

    states: Collection[str] = ()
    inputs: Mapping[str, Sequence[str]] = {}
    """For each event, and for each name that picks a start."""


class _Read(NamedTuple):
    step: Step
    expected: dict[str, Any]
    entry: Entry


def read(source: Source, events: Collection[str], terms: Terms) -> list[Script]:
    """The tests of each worksheet that has some. An export is read alone, since other sheets may be copies of it."""
    reader = _Reader(events, terms)
    inputs = {name for names in terms.inputs.values() for name in names}
    found = (sheet_in(grid, reader.events, inputs, needs_events=len(events) != 1) for grid in grids(source))
    sheets = [sheet for sheet in found if sheet]
    if not sheets:
        message = gettext(
            "A sheet of tests has the columns `test` and `event`, as `generate` writes it. "
            "Headings such as `Test ID` and `Action` will do too."
        )
        raise MbtError(message)
    sheets = [sheet for sheet in sheets if sheet.is_ours][:1] or sheets
    scripts = []
    for sheet in sheets:
        tests = _tests_in(sheet)
        is_marked_by_test = _is_marked_by_test(sheet, [rows for _, rows in tests])
        for name, rows in tests:
            script = reader.script(rows, is_marked_by_test=is_marked_by_test)
            if script.steps:
                scripts.append(script._replace(name=f"{sheet.name}!{name}" if len(sheets) > 1 else name))
    return scripts


def _tests_in(sheet: Sheet) -> list[tuple[str, list[Row]]]:
    """Each test's name and rows. A blank id means the same test as above."""
    tests: list[tuple[str, list[Row]]] = []
    earlier: dict[str, list[Row]] = {}
    name = ""
    for row in sheet.rows:
        if len(row) > 1 and len(set(row.values())) == 1 and not sheet.is_ours:
            continue  # a section's title, merged across
        own_name = str(row.get("test", ""))
        name = own_name or name
        if sheet.is_ours and name in earlier:  # its rows may have been sorted
            earlier[name].append(row)
            continue
        counts_anew = bool(tests) and row.get("step") == "1" and _has_step_one(tests[-1][1], row)
        if not tests or counts_anew or "event" not in row or (name and name != tests[-1][0]):
            tests.append((name or str(len(tests) + 1), []))
        tests[-1][1].append(row)
        earlier[name] = tests[-1][1]
    return tests


def _has_step_one(rows: list[Row], row: Row) -> bool:
    """Whether an earlier row is step 1 too, and not just a part of the same merged cell."""
    return any(other["step"] == "1" and other["step"].line != row["step"].line for other in rows)


def _is_marked_by_test(sheet: Sheet, tests: list[list[Row]]) -> bool:
    """Whether a team writes the result as it does the id: once for a test, on its first row."""
    later_rows = [row for rows in tests for row in rows[1:]]
    if any(row.get("test") or row.get("result") for row in later_rows):
        return False
    return sum(len(rows) > 1 and bool(rows[0].get("result")) for rows in tests) > 1


class _Reader:
    def __init__(self, events: Collection[str], terms: Terms) -> None:
        self._vocabulary = events
        self._terms = terms
        self.events = words.Names({*events, *terms.inputs})
        self._states = words.Names(terms.states)

    def script(self, rows: list[Row], *, is_marked_by_test: bool) -> Script:
        read: list[_Read] = []
        above: Row = {}
        for row in rows:
            entry = _entry(row)
            if is_marked_by_test and words.result_of(rows[0]["result"]) is Result.PASSED:
                entry = entry._replace(result=Result.PASSED)
            event = row.get("event")
            # A merged cell is the very same in each of its rows.
            is_merged = event is above.get("event") and (not row.get("step") or row["step"] is above["step"])
            if event is None or (event and not is_merged) or row.get("step") == "0":
                read.append(self._row(row, entry))
            elif read:  # a further check of the step above
                read[-1] = read[-1]._replace(entry=_worse(read[-1].entry, entry))
            above = row
        recorded = tuple(one.expected for one in read if one.step.event)
        entries = tuple(one.entry for one in read)
        return Script(tuple(one.step for one in read), recorded, entries[0].row if read else None, entries=entries)

    def _row(self, row: Row, entry: Entry) -> _Read:
        """A row that cannot be understood is a step too, so that it can be named in its place."""
        try:
            via = tuple(map(str, split(row["transitions"], ","))) if row.get("transitions") else None
            if row.get("step") == "0" and row.get("event", "") in ("", "start"):
                return _Read(Step("", _named_values(row.get("inputs", "")), via), {}, entry)
            step, assumed = self._step(row)
            expected = _exported_expectation(row)
        except MbtError as error:
            return _Read(Step(str(row.get("event") or "?")), {}, entry._replace(problem=error.message))
        in_words = row.get("expected", _BLANK)
        understood = self._expectation(in_words)
        entry = entry._replace(assumed=assumed, is_compared=bool(understood) or words.is_blank(in_words))
        return _Read(step._replace(via=via), expected | understood, entry)

    def _step(self, row: Row) -> tuple[Step, str]:
        """The step, and what was assumed to find it."""
        text = row["event"] if "event" in row else next(iter(self._vocabulary))
        step, assumed = self._event(text)
        wanted = self._terms.inputs.get(step.event, ())
        inputs = dict(step.inputs)
        for name in wanted:
            if not words.is_blank(cell := row.get(f"input {name}", "")):
                inputs[name] = _value(cell)
        return step._replace(inputs=inputs | _inputs(row.get("inputs", _BLANK), wanted)), assumed

    def _event(self, text: str) -> tuple[Step, str]:
        bare = _NUMBERING.sub("", text)
        if event := self.events.spelt(text) or self.events.spelt(bare):
            return Step(event), ""
        if text == "start" or not self._vocabulary:
            return Step(str(text)), ""
        # `pay(amount=3)`
        if bare.endswith(")") and (event := self.events.spelt(bare.partition("(")[0])):
            return Step.parse(f"{event}({bare.partition('(')[2]}", self._vocabulary), ""
        if event := self.events.within(bare):
            return Step(event), gettext("`{text}` is read as the event `{event}`.", text=text, event=event)
        problem = gettext("`{text}` matches no event of the model.", text=text)
        raise MbtError(problem + did_you_mean(bare, sorted(self._vocabulary)))

    def _expectation(self, text: str) -> dict[str, Any]:
        """What can be compared of a team's expected result: a state that it names, and a refusal."""
        if words.is_blank(text):
            return {}
        if state := self._states.spelt(text):
            return {"within": state}
        expected: dict[str, Any] = {}
        state = self._states.within(text)
        if state:
            expected["within"] = state
        # In `The order is Rejected`, the word is the state.
        if words.says_refusal(text) and not any(words.REFUSAL.search(name) for name in self._terms.states):
            expected["rejected"] = True
        return expected


def _entry(row: Row) -> Entry:
    """A merged cell has the line of its first row, so the last line among the cells is the row's own."""
    written = str(row.get("result", ""))
    line = max(cell.line or 0 for cell in row.values()) or None
    return Entry(line, words.result_of(written), written, str(row.get("notes", "")))


def _worse(first: Entry, second: Entry) -> Entry:
    """One step's entry, from two of its rows."""
    order = [None, *Result]
    if order.index(second.result) <= order.index(first.result):
        return first
    return first._replace(row=second.row, result=second.result, written=second.written, note=second.note or first.note)


def _exported_expectation(row: Row) -> dict[str, Any]:
    expected: dict[str, Any] = {}
    if "values" in row:
        expected["values"] = _named_values(row["values"])
    if row.get("expect"):
        expected["rejected"] = row["expect"].casefold() == "refused"
    if row.get("state"):
        expected["active"] = [str(row["state"])]
    if row.get("outputs"):
        expected["outputs"] = [str(row["outputs"])]
    return expected


def _inputs(cell: str, wanted: Sequence[str]) -> dict[str, Value]:
    """`amount = 3`, `amount: 3`, or for an event with one input, just `3`."""
    if words.is_blank(cell):
        return {}
    if len(split(cell, "[=:：]")) > 1:
        names = words.Names(wanted)
        return {names.spelt(name) or name: value for name, value in _named_values(cell).items()}
    if len(wanted) == 1:
        return {wanted[0]: _value(cell)}
    return _named_values(cell) if wanted else {}


def _value(text: str) -> Value:
    if re.fullmatch(r"-?\d{1,3}(,\d{3})+", text):  # `12,000`
        text = text.replace(",", "")
    return str(text) if text in (OTHER, UNSET) else parse_value(text)


def _named_values(cell: str) -> dict[str, Value]:
    """`a = 1, b = Gold`. A `?` stands for a value that is not known."""
    values = {}
    for pair in filter(None, split(cell, r",(?!\d{3}\b(?!\s*=))|[;、]")):
        name, *value = split(pair, "=", 1) if len(split(pair, "=")) > 1 else split(pair, "[:：]", 1)
        if not value:
            raise MbtError(gettext("Write each value in `{cell}` as name = value.", cell=cell), pair)
        if value[0] != "?":
            values[unquote(name)] = _value(value[0])
    return values
