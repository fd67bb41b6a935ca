"""What ties a model's tests to real code: an adapter, a mapping, and each step's expectation."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mbtlab.core.budget import DEFAULT
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import StrPath
from mbtlab.core.logic.domain import Value, plain, plain_values
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of, stepper_of
from mbtlab.core.stepping import Computed, Fault, Stepper
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.testing.suite import Suite
from mbtlab.core.testing.wiring import Section, Wiring
from mbtlab.core.trace import Moment, Trace
from mbtlab.suites import mapping as mappings
from mbtlab.suites.driver.driving import Driver, described
from mbtlab.suites.driver.loading import Unfit, load
from mbtlab.suites.driver.matching import folded, identifier
from mbtlab.suites.importing import importing_afresh

Adapter: TypeAlias = Callable[[], Any] | str | None
"""A class, any function that makes a new instance, or `FILE.py:CLASS`."""
MappingFile: TypeAlias = StrPath | Mapping[str, Any] | None
"""A path, the text of such a file, or a dict."""
TIMEOUT = 5.0
_HOOKS = ("check", "examples")


class Location(NamedTuple):
    file: Path
    name: str


class Harness(NamedTuple):
    adapter: Adapter
    mapping: dict[str, Any]
    folder: Path
    """Where the mapping's code imports from."""
    wiring: Wiring

    @staticmethod
    def of(suite: Suite, adapter: Adapter, mapping: MappingFile, *, java: bool = False) -> Harness:
        if not isinstance(adapter, str | None) and not callable(adapter):
            message = gettext(
                "Each test needs a new instance, so give the class: `{name}`, not `{name}()`.",
                name=type(adapter).__name__,
            )
            raise MbtError(message)
        wiring = wiring_of(suite.model)
        table, folder = _read_mapping(mapping, wiring, java)
        if adapter is None and "create" not in table:
            raise MbtError(gettext("Say what to test: give an adapter, or a mapping with `create:`."))
        # An exported driver has no model at hand, so what it must know of it goes into the mapping.
        table |= wiring.facts(suite)
        stepper = stepper_of(suite.model, DEFAULT)
        events = dict.fromkeys(step.event for test in suite for step in test.steps)
        table["used"] = [event for event in events if event not in stepper.internal]
        table["alike"] = _spelt_alike(suite.model.state_names())
        if reserved := _reserved(stepper, table):
            table["reserved"] = reserved
        return Harness(adapter, table, folder, wiring)

    @property
    def location(self) -> Location:
        """Where an adapter that is given as text is defined."""
        file, _, name = str(self.adapter).rpartition(":")
        if not file.lower().endswith(".py") or not name.isidentifier():
            raise MbtError(gettext("Write the adapter as FILE.py:CLASS, not `{adapter}`.", adapter=self.adapter))
        if not Path(file).is_file():
            raise MbtError(gettext("There is no Python file `{path}`.", path=file))
        return Location(Path(file).resolve(), name)

    @property
    def project(self) -> Path | None:
        """The current folder, if the mapping or the adapter's file lies below it. Their code may import from it."""
        folders = [self.folder]
        if isinstance(self.adapter, str):
            folders.append(self.location.file.parent)
        return Path.cwd() if any(Path.cwd() in folder.parents for folder in folders) else None

    @contextmanager
    def driver(self, timeout: float | None, wait: float = 0) -> Iterator[Driver]:
        """A driver for the code as it is on disk now."""
        location = self.location if isinstance(self.adapter, str) else None
        with importing_afresh((self.folder, location), self.project):
            try:
                adapter: Any = load(*location) if location else self.adapter
                driver = self.wiring.driver(adapter, self.mapping, self.folder, timeout, wait)
            except Unfit as error:
                raise MbtError(str(error)) from None
            except (Exception, SystemExit) as error:
                raise MbtError(gettext("Loading the code to test raised {error}", error=described(error))) from error
            yield driver


def _read_mapping(mapping: MappingFile, wiring: Wiring, java: bool) -> tuple[dict[str, Any], Path]:
    """A mapping's checked content, and the folder that its code imports from."""
    if not isinstance(mapping, str | os.PathLike):
        return mappings.checked(mapping or {}, wiring.sections, java=java), Path.cwd()
    if isinstance(mapping, str) and is_typed(mapping):
        return mappings.read(Source(mapping), wiring.sections, java=java), Path.cwd()
    source = Source.open(mapping)
    with in_file(source.file):
        return mappings.read(source, wiring.sections, java=java), Path(mapping).resolve().parent


def _reserved(stepper: Stepper[Any], table: Mapping[str, Any]) -> list[str]:
    """The adapter's hooks whose names stand for something else: an event called `check` is just an event."""
    _, start = next(iter(stepper.initial()))
    names = [*stepper.events, *stepper.view(start).values]
    spellings = {folded(identifier(name)) for name in names if name not in table.get("events", ())}
    # The mapping may name a hook as some event's method or accessor: `'check'`, or `sut.check(…)`.
    mapped = repr({key: value for key, value in table.items() if key != "used"})
    return [hook for hook in _HOOKS if hook in spellings or re.search(rf"'{hook}'[,)}}]|\.{hook}\b", mapped)]


def _spelt_alike(states: set[str]) -> list[str]:
    """The states that differ from another only in case and spacing."""
    spellings = Counter(folded(identifier(name)) for name in states)
    return sorted(name for name in states if spellings[folded(identifier(name))] > 1)


def is_typed(mapping: str) -> bool:
    """Whether it is the text of a mapping, and not the name of its file."""
    return "\n" in mapping or ": " in mapping


def expectations(trace: Trace) -> list[Expect]:
    """What the code must do at the start of a run, and at each of its steps."""
    notation = notation_of(trace.model)
    return [notation.expect(trace.model, moment, _plain(moment)) for moment in trace.moments]


def expectation(model: Model, moment: Moment) -> Expect:
    return notation_of(model).expect(model, moment, _plain(moment))


def _plain(moment: Moment) -> Expect:
    """The expectation of any notation: the states, the known values and the outputs."""
    step, move, view = moment
    known = {name: value for name, value in plain_values(view.values).items() if value is not None}
    inputs = plain_values(step.inputs)
    outputs: list[Any] = []
    computed = []
    for output in move.outputs:
        if not isinstance(output, Computed):
            outputs.append(output)
        elif isinstance(output.value, Value):
            computed.append(len(outputs))
            outputs.append(plain(output.value))
        else:  # it rests on a value that the model does not know, so whatever comes back may be right
            outputs, computed = [], []
            break
    return Expect(
        step.event,
        inputs,
        view.active,
        view.enclosing,
        known,
        tuple(outputs),
        refused=bool(move.fault),
        rejects=move.fault is Fault.REJECTED,
        computed=tuple(computed),
    )


def wiring_of(model: Model) -> Wiring:
    """Most models are tied to code by their events, states and variables."""
    if own := notation_of(model).wiring(model):
        return own
    stepper = stepper_of(model, DEFAULT)
    _, start = next(iter(stepper.initial()))
    variables = list(stepper.view(start).values)
    inputs = list({var.name: None for event in stepper.events for var in stepper.inputs(event)})
    sections = {
        "state": Section("code", "eval"),
        "events": Section("table", "exec", list(stepper.events)),
        "states": Section("table", "eval", sorted(model.state_names())),
        "variables": Section("table", "eval", variables),
        "inputs": Section("table", names=inputs),
        "names": Section("table"),  # values and outputs are too open to list
        "ignore": Section("list", names=["state", "outputs", *variables]),
    }
    nothing_shown = gettext(
        "The adapter shows nothing to compare, so no test could fail. "
        "Give it a `state` attribute, or name one with `state:` in a mapping."
    )
    return Wiring(sections, Driver, lambda suite: {}, nothing_shown)
