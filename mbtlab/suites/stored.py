"""Stored suites: the JSON that `generate` writes, a sheet, or text with one test a line."""

import json
import re
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import Real, Value, plain
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import FORMAT, Script
from mbtlab.core.trace import Step, Trace
from mbtlab.suites import case_sheets

SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")
_COMMENT = re.compile(r"^\s*#|\s#(\s|$)")
"""A line that begins with #, or a # that stands alone. One that touches a name is part of it."""
_REFUSED = re.compile(r"(?i)refused(\s+in\s|$)")
_FRACTION = re.compile(r"-?\d+(/[1-9]\d*)?")


def read(source: Source, events: Collection[str] = (), terms: case_sheets.Terms | None = None) -> list[Script]:
    suffix = PurePath(source.file or "").suffix.lower()
    if suffix in SHEETS:
        return case_sheets.read(source, events, terms or case_sheets.Terms())
    if suffix in (".py", ".java", ".feature"):
        raise MbtError(gettext("Tests are not read back from `{suffix}`. Export them as .json.", suffix=suffix))
    if source.text.lstrip().startswith("{"):
        return _from_json(source.text)
    scripts = []
    for line in source.lines():
        comment = _COMMENT.search(masked(line))
        if text := line[: comment.start() if comment else None].strip():
            scripts.append(script(text, events, line.line))
    return scripts


def script(text: str, events: Collection[str] = (), line: int | None = None) -> Script:
    """A step may say what it expects: `-> Ended`, `-> Ended(fee=3)`, `-> Cart + Muted` or `-> refused in Idle`."""
    steps, recorded = [], []
    for part in filter(None, split(text, "[,，、]")):
        # An arrow may be part of an event's own name.
        is_bare = part in events or any(part.startswith(f"{event}(") for event in events if "->" in event)
        event, *expected = [part] if is_bare else split(part, "->|→", 1)
        steps.append(Step.parse(event, events))
        recorded.append(_expectation(expected[0]) if expected else {})
    return Script(tuple(steps), tuple(recorded), line)


def written(trace: Trace) -> str:
    """A test as one line that says what it expects."""
    parts = []
    for step, move, view in trace.moments[1:]:
        where = " + ".join(map(show_name, view.active)) + str(Step("", view.known))
        if not view.active:
            parts.append(str(step))
        elif move.fault:
            parts.append(f"{step} -> refused in {where}")
        else:
            parts.append(f"{step} -> {where}")
    return ", ".join(parts)


def _expectation(text: Span) -> dict[str, Any]:
    """What follows a step's arrow, with the keys of `moment_json`."""
    refusal = _REFUSED.match(text)
    expected: dict[str, Any] = {"rejected": bool(refusal)}
    states = text[refusal.end() if refusal else 0 :].strip()
    if brackets := re.search(r"\(_*\)$", masked(states)):  # masking turns what is inside brackets into underscores
        expected["values"] = Step.parse(states).inputs
        states = states[: brackets.start()]
    if states:
        expected["active"] = [unquote(name) for name in split(states, r"\s\+\s")]
    return expected


def _from_json(text: str) -> list[Script]:
    try:
        data = json.loads(text, parse_float=Real)
    except json.JSONDecodeError as error:
        raise MbtError(gettext("This is not JSON: {cause}.", cause=error.msg), error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise MbtError(gettext("This is not JSON: {cause}.", cause=error)) from None
    if data.get("format", FORMAT) != FORMAT:
        message = gettext(
            "This suite has format {found}, and this mbtlab reads {known}. Upgrade mbtlab.",
            found=data["format"],
            known=FORMAT,
        )
        raise MbtError(message)
    if not isinstance(data.get("tests"), list):
        raise MbtError(gettext('A suite in JSON has a list of "tests", as `mbtlab generate --format json` writes it.'))
    return [_script_of_json(number, test) for number, test in enumerate(data["tests"], 1)]


def _script_of_json(number: int, test: Any) -> Script:
    if not isinstance(test, dict) or not isinstance(test.get("steps"), list):
        raise MbtError(gettext('Test {test} has no list of "steps".', test=number))
    steps = []
    if "start" in test:
        steps.append(_step_of_json(test["start"], gettext("The start of test {test}", test=number)))
    for index, step in enumerate(test["steps"], 1):
        steps.append(_step_of_json(step, gettext("Step {step} of test {test}", step=index, test=number)))
    return Script(tuple(steps), tuple(test["steps"]))


def _step_of_json(data: Any, place: str) -> Step:
    _check_shape(data, place)
    inputs = dict(data.get("inputs", {}))
    for name, fraction in data.get("exact", {}).items():
        if plain(Real(fraction)) == plain(inputs.get(name)):  # or else someone has edited the input
            inputs[name] = Real(fraction)
    return Step(data["event"], inputs, tuple(data["transitions"]) if "transitions" in data else None)


def _check_shape(step: Any, place: str) -> None:
    """Refuse a stored step that is not as `moment_json` writes them. `place` names it in the message."""
    if not isinstance(step, dict) or not isinstance(step.get("event"), str):
        raise MbtError(gettext('{place} has no "event".', place=place))
    for key in ("inputs", "exact", "values"):
        if not isinstance(step.get(key, {}), dict):
            message = gettext('{place} must give its "{key}" by name, as in {{"amount": 3}}.', place=place, key=key)
            raise MbtError(message)
    for key in ("transitions", "active", "outputs"):
        names = step.get(key, [])
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise MbtError(gettext('{place} must give its "{key}" as a list of names.', place=place, key=key))
    if not all(isinstance(value, Value) for value in step.get("inputs", {}).values()):
        raise MbtError(gettext("{place} has an input that is not a number, a text, true or false.", place=place))
    if not all(isinstance(text, str) and _FRACTION.fullmatch(text) for text in step.get("exact", {}).values()):
        raise MbtError(gettext('{place} must give each "exact" input as a fraction, as in "1/3".', place=place))
