"""Playing tests on a model, which gives each step its expected result."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any, TypeAlias

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import StrPath
from mbtlab.core.logic.domain import plain_values, spell_values
from mbtlab.core.logic.expr import Expr, all_of, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of, stepper_of
from mbtlab.core.statespace.graph import bound_by
from mbtlab.core.statespace.replay import is_systems_choice, only, outcomes
from mbtlab.core.stepping import REFUSALS, Computed, Move, Stepper
from mbtlab.core.testing.faults import Local
from mbtlab.core.testing.results import Entry
from mbtlab.core.testing.suite import Departure, Script, Suite, moment_json
from mbtlab.core.trace import Moment, Step, Trace, vocabulary
from mbtlab.suites import stored
from mbtlab.suites.case_sheets import Terms

Tests: TypeAlias = Suite | Trace | StrPath | Iterable[Suite | Trace | str | Iterable[str | Step]]
"""A suite, a file, text with one test a line, or a list of tests and suites."""
START = Step("")
_SUFFIX = re.compile(r"(?i)\.(json|txt|suite|csv|tsv|xlsx|xlsm)$")
_LONGEST_FILE_NAME = 80


def suite(model: Model, tests: Tests, *, budget: Budget = DEFAULT) -> Suite:
    """Written or stored tests as a suite, with the model's expected result for every step."""
    model = notation_of(require_model(model, "suite")).for_tests(model)
    player = Player(model, budget)
    traces = []
    for number, script in enumerate(player.scripts(tests), 1):
        trace, departures = player.follow(script, number)
        if ending := next((departure for departure in departures if departure.ends), None):
            raise MbtError(str(ending), ending.row or script.line, file=str(tests) if is_file(tests) else None)
        traces.append(trace)
    return Suite(model=model, tests=tuple(traces))


def scripts(tests: Tests, events: Collection[str], terms: Terms | None = None) -> list[Script]:
    """Tests in any form that users give them, as steps. Knowing the `events` helps to read names with odd signs."""
    if not isinstance(events, Mapping):
        events = set(events)
    if isinstance(tests, str | os.PathLike):
        # A suite's file may be as long as we write them, so the usual limit on a file's size is lifted.
        source = Source.open(tests, most=None) if is_file(tests) else Source(str(tests))
        with in_file(source.file):
            return stored.read(source, events, terms)
    if isinstance(tests, Trace):
        return [_script(tests, events)]
    if not isinstance(tests, Iterable) or isinstance(tests, bytes | Mapping):
        message = gettext(
            "Tests are a suite, a file, text with one test a line, or a list, not {type}.", type=type(tests).__name__
        )
        raise MbtError(message)
    listed: list[object] = []
    for entry in tests:
        listed += entry if isinstance(entry, Suite) else [entry]
    return [_script(test, events) for test in listed]


def is_file(tests: object) -> bool:
    """Whether this names a file, and is not the text of the tests."""
    if not isinstance(tests, str):
        return isinstance(tests, os.PathLike)
    if "\n" in tests or tests.lstrip().startswith("{"):
        return False
    return bool(_SUFFIX.search(tests)) or (len(tests) < _LONGEST_FILE_NAME and Path(tests).is_file())


def is_sheet(tests: object) -> bool:
    return is_file(tests) and Path(str(tests)).suffix.lower() in stored.SHEETS


def _script(test: object, events: Collection[str]) -> Script:
    """One test: a run, a line of text, a step, or a list of steps and their texts."""
    if isinstance(test, Trace):
        return Script(tuple(moment.step for moment in test.moments), tuple(map(moment_json, test.moments[1:])))
    if isinstance(test, str):
        return stored.script(unicodedata.normalize("NFC", test), events)
    steps = []
    for step in test if isinstance(test, Iterable) and not isinstance(test, Step) else [test]:
        if isinstance(step, Step):
            steps.append(step)
        elif isinstance(step, str):
            steps.append(Step.parse(unicodedata.normalize("NFC", step), events))
        else:
            message = gettext(
                "A test is a list of events, such as ['tag_card', 'unplug(charged=3)'], not {test}.", test=repr(test)
            )
            raise MbtError(message)
    return Script(tuple(steps))


def start_for(stepper: Stepper[Any], move: Move, configuration: Hashable, budget: Budget, also: Expr = True) -> Step:
    """The step that starts a run with this move. Where guards choose the start, it has their inputs."""
    inputs = [var for var in variables(move.when, also) if not var.unknown]
    witness = solve(all_of([move.when, also, stepper.assumed(configuration)]), budget).witness if inputs else {}
    return Step("", {var.name: witness.get(var.name, var.domain.default) for var in inputs}, move.fired)


def starts_for(stepper: Stepper[Any], step: Step) -> list[tuple[Move, Hashable]]:
    """The starts that fit a step's inputs and its `via`. Where none fits, that does not narrow them."""
    starts = list(stepper.initial())
    starts = [(move, start) for move, start in starts if substitute(move.when, step.inputs) is not False] or starts
    return [(move, start) for move, start in starts if move.fired == step.via] or starts


class Player:
    """Runs a model on concrete steps, and remembers each, since the tests of a suite share most of theirs."""

    def __init__(self, model: Model, budget: Budget = DEFAULT) -> None:
        self.model = model
        self.stepper = stepper_of(model, budget)
        self.starts = [start_for(self.stepper, move, start, budget) for move, start in self.stepper.initial()]
        self._start_names = set(self.stepper.start_names) - set(self.stepper.events)
        self._start_inputs = {name for start in self.starts for name in start.inputs}
        self._known: dict[Hashable, tuple[Moment, Hashable]] = {}

    def patched(self, fault: Local) -> Player:
        """A player for the mutant that has this fault, which is far quicker than making that mutant."""
        twin = copy(self)
        twin.stepper = fault.patch(self.stepper)
        twin._known = {}
        return twin

    def advance(self, configuration: Hashable, step: Step) -> tuple[Moment, Hashable]:
        """One step on from a configuration, and the configuration after it. A step with no event starts a run."""
        typed_inputs = ((name, type(value), value) for name, value in step.inputs.items())  # since True equals 1
        key = configuration, step.event, step.via, step.chosen, *typed_inputs
        if key not in self._known:
            possible = outcomes(self.stepper, configuration, step) if step.event else starts_for(self.stepper, step)
            if is_systems_choice(possible):
                possible = possible[:1]  # the test names none, so it plans for the first
            move, after = only(self.stepper, possible, step, configuration)
            if move.chosen or step.chosen:
                step = step._replace(via=move.fired, chosen=move.chosen)
            if move.args and step.event:  # a net fills in the values that were left out
                step = step._replace(inputs=bound_by(self.stepper, move))
            self._known[key] = Moment(step, move, self.stepper.view(after)), after
        return self._known[key]

    def alternatives(self, configuration: Hashable, step: Step) -> list[tuple[Moment, Hashable]]:
        """Each thing that a right system may do at this step, whatever the test has planned for."""
        free = step._replace(via=None, chosen=())
        possible = outcomes(self.stepper, configuration, free) if step.event else starts_for(self.stepper, free)
        if not any(move.chosen for move, _ in possible):
            return [self.advance(configuration, step)]
        return [
            (Moment(free._replace(via=move.fired, chosen=move.chosen), move, self.stepper.view(after)), after)
            for move, after in possible
        ]

    def play(self, steps: Sequence[Step]) -> Trace:
        """The run of these steps. It is an error if the model cannot take them all."""
        trace, departures = self.follow(Script(tuple(steps)))
        if departures and departures[-1].ends:
            raise MbtError(departures[-1].why)
        return trace

    def scripts(self, tests: Tests) -> list[Script]:
        """The tests as steps. A sheet may be in a team's own words, which the model's names help to read."""
        events = vocabulary(self.stepper)
        if not is_sheet(tests):
            return scripts(tests, events)
        inputs: dict[str, Sequence[str]] = dict.fromkeys(self._start_names, ())
        inputs |= self.stepper.parameters or {
            event: [var.name for var in self.stepper.inputs(event)] for event in self.stepper.events
        }
        return scripts(tests, events, Terms(self.model.state_names(), inputs))

    def follow_all(self, tests: Tests) -> tuple[list[Trace], tuple[Departure, ...]]:
        traces = []
        all_departures = []
        for number, script in enumerate(self.scripts(tests), 1):
            trace, departures = self.follow(script, number)
            traces.append(trace)
            all_departures += departures
        return traces, tuple(all_departures)

    def follow(self, script: Script, number: int = 1) -> tuple[Trace, list[Departure]]:
        """The run as far as the model can follow the test, and each place where the two part."""
        script = self.with_start(script)
        start, configuration = self.advance(None, script.steps[0])
        moments = [start]
        departures = []
        for index, step in enumerate(script.steps[1:], 1):
            recorded = script.recorded[index - 1] if script.recorded else {}
            if script.entries and script.entries[index].problem:
                break
            try:
                moment, configuration = self._as_recorded(configuration, step, recorded)
            except MbtError as error:
                departures.append(Departure(number, index, error.message))
                break
            if moment.move.fault not in (None, *REFUSALS):
                departures.append(Departure(number, index, f"`{step}` {moment.outcome}."))
                break
            if recorded and (disagreement := _disagreement(recorded, moment)):
                departures.append(Departure(number, index, disagreement))
                break
            if moment.move.fault and not recorded:  # an invalid attempt, which the test does not say that it means
                state = ", ".join(moments[-1].view.active)
                why = gettext("`{step}` in {state} is {outcome}.", step=step, state=state, outcome=moment.outcome)
                departures.append(Departure(number, index, why, ends=False))
            moments.append(moment)
        return Trace(self.model, tuple(moments)), _with_rows(departures, script, number)

    def _as_recorded(self, configuration: Hashable, step: Step, recorded: Mapping[str, Any]) -> tuple[Moment, Hashable]:
        """Where the system chooses, what a test expects says which choice it means, as in `pay -> Declined`."""
        moment, after = self.advance(configuration, step)
        if moment.move.chosen and not step.chosen and _disagreement(recorded, moment):
            for other, its_after in self.alternatives(configuration, step):
                if not _disagreement(recorded, other):
                    return other, its_after
        return moment, after

    def with_start(self, script: Script) -> Script:
        """With its start as the first step. A written test may name that, as `INIT2` or `start(n=3)`."""
        first = script.steps[0] if script.steps else None
        if first and not first.event:
            return script
        if first and first.event in self._start_names:
            start = Step("", {}, (first.event,))
        elif first and first.event == "start" and first.inputs and first.inputs.keys() <= self._start_inputs:
            start = Step("", first.inputs)
        else:
            entries = (Entry(), *script.entries) if script.entries else ()
            return script._replace(steps=(START, *script.steps), entries=entries)
        return script._replace(steps=(start, *script.steps[1:]), recorded=script.recorded[1:])


def _with_rows(departures: list[Departure], script: Script, number: int) -> list[Departure]:
    """For a test from a sheet: each departure with its row, and one more for each row that matches nothing."""
    if not script.entries:
        return departures
    unmatched = [Departure(number, step, entry.problem) for step, entry in enumerate(script.entries) if entry.problem]
    in_order = sorted([*departures, *unmatched], key=lambda departure: departure.step)
    return [one._replace(row=script.entries[one.step].row, name=script.name) for one in in_order]


def _disagreement(recorded: Mapping[str, Any], moment: Moment) -> str:
    """How a stored expectation differs from the model's, if it does. What it leaves out is not compared."""
    step, move, view = moment
    if recorded.get("rejected", bool(move.fault)) != bool(move.fault):
        if move.fault:
            return gettext("after `{step}` the test expects it to be accepted, but the model refuses it.", step=step)
        return gettext("after `{step}` the test expects a refusal, but the model accepts it.", step=step)

    # A team's sheet names one state, which may be a composite one, or one of several that are active.
    is_outside = "within" in recorded and recorded["within"] not in (*view.active, *view.enclosing, *move.fired)
    if is_outside or _listed(recorded.get("active", view.active)) != _listed(view.active):
        return gettext(
            "after `{step}` the test expects {expected}, but the model is in {state}.",
            step=step,
            expected=recorded["within"] if is_outside else ", ".join(recorded["active"]),
            state=", ".join(view.active),
        )

    now = plain_values(view.values)
    then = plain_values(recorded.get("values", {}))
    if changed := [name for name in then if name in now and then[name] != now[name]]:
        return gettext(
            "after `{step}` the test expects {expected}, but the model has {values}.",
            step=step,
            expected=", ".join(f"{name} = {then[name]}" for name in changed),
            values=spell_values({name: view.values[name] for name in changed}),
        )

    expected_outputs = "; ".join(recorded.get("outputs", move.outputs))
    outputs = "; ".join(move.outputs)
    # `return 0` was once prose, and suites of that time have it so.
    as_prose = "; ".join(f"return {show(one.value)}" if isinstance(one, Computed) else one for one in move.outputs)
    if expected_outputs.split() not in (outputs.split(), as_prose.split()):  # a sheet does not keep spacing
        return gettext(
            "after `{step}` the test expects {expected}, but the model gives {outputs}.",
            step=step,
            expected=expected_outputs or gettext("no output"),
            outputs=outputs or gettext("none"),
        )
    return ""


def _listed(states: Iterable[str]) -> set[str]:
    """A sheet has all the states in one cell, with commas between them."""
    return set(", ".join(states).split(", "))
