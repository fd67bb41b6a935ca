"""Stored suites: the JSON or the sheet that `generate` writes, or text with one test a line."""

import json
import re
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import Real, Value, plain
from mbtlab.core.logic.names import OTHER, UNSET
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import FORMAT, Script
from mbtlab.core.trace import Step, Trace


def read(source: Source, events: Collection[str] = ()) -> list[Script]:
    suffix = PurePath(source.file or "").suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx"):
        return _from_sheet(source)
    if suffix in (".py", ".java", ".feature"):
        raise MbtError(gettext("Tests are not read back from `{suffix}`. Export them as .json.", suffix=suffix))
    if source.text.lstrip().startswith("{"):
        return _from_json(source.text)
    scripts = []
    for line in source.lines():
        comment = re.search(r"^\s*#|\s#(\s|$)", masked(line))
        if text := line[: comment.start() if comment else None].strip():
            scripts.append(script(text, events, line.line))
    return scripts


def script(text: str, events: Collection[str] = (), line: int | None = None) -> Script:
    """A step may say what it expects: `-> Ended`, `-> Ended(fee=3)`, `-> Cart + Muted` or `-> refused in Idle`."""
    steps, recorded = [], []
    for part in filter(None, split(text, "[,，、]")):
        whole = part in events or any(part.startswith(f"{event}(") for event in events if "->" in event)
        event, *expected = [part] if whole else split(part, "->|→", 1)
        steps.append(Step.parse(event, events))
        recorded.append(_expectation(expected[0]) if expected else {})
    return Script(tuple(steps), tuple(recorded), line)


def written(trace: Trace) -> str:
    """A test as one line that says what it expects."""
    parts = []
    for step, move, view in trace.moments[1:]:
        known = {name: value for name, value in view.values.items() if value is not None}
        where = " + ".join(map(show_name, view.active)) + str(Step("", known))
        parts.append(f"{step} -> {'refused in ' * bool(move.fault)}{where}" if view.active else str(step))
    return ", ".join(parts)


def _expectation(text: Span) -> dict[str, Any]:
    refusal = re.match(r"(?i)refused(\s+in\s|$)", text)
    rest = text[refusal.end() if refusal else 0 :].strip()
    found: dict[str, Any] = {"rejected": bool(refusal)}
    if values := re.search(r"\(_*\)$", masked(rest)):
        found["values"], rest = Step.parse(rest).inputs, rest[: values.start()]
    return found | ({"active": [unquote(name) for name in split(rest, r"\s\+\s")]} if rest else {})


def _from_json(text: str) -> list[Script]:
    try:
        data = json.loads(text, parse_float=Real)
    except (ValueError, RecursionError) as error:
        raise MbtError(f"This is not JSON: {getattr(error, 'msg', error)}.", getattr(error, "lineno", None)) from None
    if data.get("format", FORMAT) != FORMAT:
        raise MbtError(f"This suite has format {data['format']}, and this mbtlab reads {FORMAT}. Upgrade mbtlab.")
    if not isinstance(data.get("tests"), list):
        raise MbtError('A suite in JSON has a list of "tests", as `mbtlab generate --format json` writes it.')
    return [_script(number, test) for number, test in enumerate(data["tests"], 1)]


def _script(number: int, test: Any) -> Script:
    if not isinstance(test, dict) or not isinstance(test.get("steps"), list):
        raise MbtError(f'Test {number} has no list of "steps".')
    start = [_step(test["start"], f"The start of test {number}")] if "start" in test else []
    listed = [_step(step, f"Step {index} of test {number}") for index, step in enumerate(test["steps"], 1)]
    return Script((*start, *listed), tuple(test["steps"]))


def _step(data: Any, place: str) -> Step:
    if not isinstance(data, dict) or not isinstance(data.get("event"), str):
        raise MbtError(f'{place} has no "event".')
    for key in ("inputs", "exact", "values"):
        if not isinstance(data.get(key, {}), dict):
            raise MbtError(f'{place} must give its "{key}" by name, as in {{"amount": 3}}.')
    for key in ("transitions", "active", "outputs"):
        if not isinstance(data.get(key, []), list) or not all(isinstance(name, str) for name in data.get(key, [])):
            raise MbtError(f'{place} must give its "{key}" as a list of names.')
    if not all(isinstance(value, Value) for value in data.get("inputs", {}).values()):
        raise MbtError(f"{place} has an input that is not a number, a text, true or false.")
    inputs = dict(data.get("inputs", {}))
    for name, fraction in data.get("exact", {}).items():
        if not isinstance(fraction, str) or not re.fullmatch(r"-?\d+(/[1-9]\d*)?", fraction):
            raise MbtError(f'{place} must give each "exact" input as a fraction, as in "1/3".')
        if plain(Real(fraction)) == plain(inputs.get(name)):  # or else someone has edited the input
            inputs[name] = Real(fraction)
    return Step(data["event"], inputs, tuple(data["transitions"]) if "transitions" in data else None)


def _from_sheet(source: Source) -> list[Script]:
    """A row for each step, under the headings that `export` writes. Only `test` and `event` are needed."""
    for grid in grids(source):
        headings = [cell.casefold() for cell in grid.rows[0]]
        if "test" in headings and "event" in headings:
            break
    else:
        raise MbtError(gettext("A sheet of tests has the columns `test` and `event`, as `generate` writes it."))
    tests: dict[str, list[dict[str, Span]]] = {}
    number = ""
    for cells in grid.rows[1:]:
        row = dict(zip(headings, cells, strict=True))
        number = row["test"] or number
        tests.setdefault(number, []).append(row)
    return [_script_of_rows(rows) for rows in tests.values()]


def _script_of_rows(rows: list[dict[str, Span]]) -> Script:
    steps, recorded = [], []
    for row in rows:
        inputs = _named_values(row.get("inputs", ""))
        via = tuple(map(str, split(row["transitions"], ","))) if row.get("transitions") else None
        if row.get("step") == "0":
            steps.append(Step("", inputs, via))
            continue
        steps.append(Step(str(row["event"]), inputs, via))
        expected: dict[str, Any] = {"values": _named_values(row.get("values", ""))}
        if row.get("expect"):
            expected["rejected"] = row["expect"].casefold() == "refused"
        if row.get("state"):
            expected["active"] = [str(row["state"])]
        if row.get("outputs"):
            expected["outputs"] = [str(row["outputs"])]
        recorded.append(expected)
    return Script(tuple(steps), tuple(recorded), rows[0]["event"].line)


def _named_values(cell: str) -> dict[str, Value]:
    """`a = 1, b = Gold`. A `?` stands for a value that is not known."""
    values = {}
    for pair in filter(None, split(cell, ",")):
        name, *value = split(pair, "=", 1)
        if not value:
            raise MbtError(gettext("Write each value in `{cell}` as name = value.", cell=cell), pair)
        if value[0] != "?":
            values[unquote(name)] = value[0] if value[0] in (OTHER, UNSET) else parse_value(value[0])
    return values
