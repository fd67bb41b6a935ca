"""Playing tests on a model, which gives each step its expected result."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.files.writing import StrPath
from mbtlab.core.logic.domain import plain_values, spell_values
from mbtlab.core.logic.expr import Expr, all_of, substitute, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of, stepper_of
from mbtlab.core.statespace.graph import bound_by
from mbtlab.core.statespace.replay import only, outcomes
from mbtlab.core.stepping import REFUSALS, Move, Stepper
from mbtlab.core.testing.suite import Departure, Script, Suite, moment_json
from mbtlab.core.trace import Moment, Step, Trace, vocabulary
from mbtlab.suites import stored

Tests: TypeAlias = Suite | Trace | StrPath | Iterable[Suite | Trace | str | Iterable[str | Step]]
"""A suite, a file, text with one test a line, or a list of tests and suites."""
START = Step("")


def suite(model: Model, tests: Tests, *, budget: Budget = DEFAULT) -> Suite:
    """Written or stored tests as a suite, with the model's expected result for every step."""
    model = notation_of(require_model(model, "suite")).for_tests(model)
    player = Player(model, budget)
    traces = []
    for number, script in enumerate(scripts(tests, vocabulary(player.stepper)), 1):
        trace, departures = player.follow(script, number)
        if left := next((departure for departure in departures if departure.ends), None):
            raise MbtError(str(left), script.line, file=str(tests) if _is_file(tests) else None)
        traces.append(trace)
    return Suite(model=model, tests=tuple(traces))


def scripts(tests: Tests, events: Collection[str]) -> list[Script]:
    events = events if isinstance(events, Mapping) else set(events)
    if isinstance(tests, str | os.PathLike):
        source = Source.open(tests, most=None) if _is_file(tests) else Source(str(tests))  # as long as we write them
        with in_file(source.file):
            return stored.read(source, events)
    if not isinstance(tests, Trace | Iterable) or isinstance(tests, bytes | Mapping):
        raise MbtError(f"Tests are a suite, a file, text with one test a line, or a list, not {type(tests).__name__}.")
    listed = [tests] if isinstance(tests, Trace) else tests
    return [_script(test, events) for one in listed for test in (one if isinstance(one, Suite) else [one])]


def _is_file(tests: object) -> bool:
    if isinstance(tests, str) and "\n" not in tests and not tests.lstrip().startswith("{"):
        return bool(re.search(r"(?i)\.(json|txt|suite|csv|tsv|xlsx)$", tests)) or (
            len(tests) < 80 and Path(tests).is_file()
        )
    return isinstance(tests, os.PathLike)


def _script(test: object, events: Collection[str]) -> Script:
    if isinstance(test, Trace):
        return Script(tuple(m.step for m in test.moments), tuple(map(moment_json, test.moments[1:])))
    if isinstance(test, str):
        return stored.script(unicodedata.normalize("NFC", test), events)
    steps: list[Any] = list(test) if isinstance(test, Iterable) and not isinstance(test, Step) else [test]
    if not all(isinstance(step, str | Step) for step in steps):
        raise MbtError(f"A test is a list of events, such as ['tag_card', 'unplug(charged=3)'], not {test!r}.")
    return Script(
        tuple(s if isinstance(s, Step) else Step.parse(unicodedata.normalize("NFC", s), events) for s in steps)
    )


def start_for(stepper: Stepper[Any], move: Move, c: Hashable, budget: Budget, also: Expr = True) -> Step:
    """The step that starts a run with this move. Where guards choose the start, it has their inputs."""
    wanted = [var for var in variables(move.when, also) if not var.unknown]
    witness = solve(all_of([move.when, also, stepper.assumed(c)]), budget).witness if wanted else {}
    return Step("", {var.name: witness.get(var.name, var.domain.default) for var in wanted}, move.fired)


class Player:
    """Runs a model on concrete steps, and remembers each, since the tests of a suite share most of theirs."""

    def __init__(self, model: Model, budget: Budget = DEFAULT) -> None:
        self.model, self.stepper = model, stepper_of(model, budget)
        self.starts = [start_for(self.stepper, move, c, budget) for move, c in self.stepper.initial()]
        self._inits = set(self.stepper.start_names) - set(self.stepper.events)
        self._start_inputs = {name for start in self.starts for name in start.inputs}
        self._known: dict[Hashable, tuple[Moment, Hashable]] = {}

    def advance(self, c: Hashable, step: Step) -> tuple[Moment, Hashable]:
        """One step on from a configuration. A step with no event starts a run."""
        key = c, step.event, step.via, *((name, type(value), value) for name, value in step.inputs.items())
        if key not in self._known:
            if step.event:
                possible = outcomes(self.stepper, c, step)
            else:
                starts = list(self.stepper.initial())
                possible = [pair for pair in starts if substitute(pair[0].when, step.inputs) is not False] or starts
                possible = [pair for pair in possible if pair[0].fired == step.via] or possible
            move, after = only(self.stepper, possible, step, c)
            if move.args and step.event:  # a net fills in the values that were left out
                step = step._replace(inputs=bound_by(self.stepper, move))
            self._known[key] = Moment(step, move, self.stepper.view(after)), after
        return self._known[key]

    def play(self, steps: Sequence[Step]) -> Trace:
        trace, departures = self.follow(Script(tuple(steps)))
        if departures and departures[-1].ends:
            raise MbtError(departures[-1].why)
        return trace

    def follow_all(self, tests: Tests) -> tuple[list[Trace], tuple[Departure, ...]]:
        played = [self.follow(script, n) for n, script in enumerate(scripts(tests, vocabulary(self.stepper)), 1)]
        return [trace for trace, _ in played], tuple(departure for _, left in played for departure in left)

    def follow(self, script: Script, number: int = 1) -> tuple[Trace, list[Departure]]:
        """The run as far as the model can follow the test, and each place where the two part."""
        script = self._started(script)
        steps = script.steps
        moment, c = self.advance(None, steps[0])
        moments, departures = [moment], list[Departure]()
        for index, step in enumerate(steps[1:], 1):
            where = ", ".join(moments[-1].view.active)
            try:
                moment, c = self.advance(c, step)
                problem = "" if moment.move.fault in (None, *REFUSALS) else f"`{step}` {moment.outcome}."
            except MbtError as error:
                problem = error.message
            if not problem and script.recorded:
                problem = _disagreement(script.recorded[index - 1], moment)
            if problem:
                return Trace(self.model, tuple(moments)), [*departures, Departure(number, index, problem)]
            if moment.move.fault and not (script.recorded and script.recorded[index - 1]):
                departures.append(Departure(number, index, f"`{step}` in {where} is {moment.outcome}.", ends=False))
            moments.append(moment)
        return Trace(self.model, tuple(moments)), departures

    def _started(self, script: Script) -> Script:
        """With its start as the first step. A written test may name that, as `INIT2` or `start(n=3)`."""
        first = script.steps[0] if script.steps else None
        if first and not first.event:
            return script
        if first and first.event in self._inits:
            start = Step("", {}, (first.event,))
        elif first and first.event == "start" and first.inputs and first.inputs.keys() <= self._start_inputs:
            start = Step("", first.inputs)
        else:
            return script._replace(steps=(START, *script.steps))
        return script._replace(steps=(start, *script.steps[1:]), recorded=script.recorded[1:])


def _listed(states: Iterable[str]) -> list[str]:
    """A sheet has all the states in one cell, with commas between them."""
    return sorted(set(", ".join(states).split(", ")))


def _disagreement(recorded: Mapping[str, Any], moment: Moment) -> str:
    """How a stored expectation differs from the model's, if it does."""
    step, move, view = moment
    now = plain_values(view.values)
    shared = {name: value for name, value in plain_values(recorded.get("values", {})).items() if name in now}
    if recorded.get("rejected", bool(move.fault)) != bool(move.fault):
        then, instead = ("it to be accepted", "refuses it") if move.fault else ("a refusal", "accepts it")
    elif _listed(recorded.get("active", view.active)) != _listed(view.active):
        then, instead = ", ".join(recorded["active"]), f"is in {', '.join(view.active)}"
    elif changed := [name for name, value in shared.items() if value != now[name]]:
        then = ", ".join(f"{name} = {shared[name]}" for name in changed)
        instead = f"has {spell_values({name: view.values[name] for name in changed})}"
    elif "; ".join(recorded.get("outputs", move.outputs)).split() != "; ".join(move.outputs).split():
        then, instead = "; ".join(recorded["outputs"]) or "no output", f"gives {'; '.join(move.outputs) or 'none'}"
    else:
        return ""
    return f"after `{step}` the test expects {then}, but the model {instead}."
