"""All the mutants of a model, run beside it at once.

Most mutants stand just where the model does, and cost nothing until a step passes their fault's site. One that is then
somewhere else, with nothing to show for it yet, is a stray. It is followed until a test notices it, or it comes back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import cache, lru_cache
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model
from mbtlab.core.notation import stepper_of
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.stepping import Fault, Move, Stepper
from mbtlab.core.testing.faults import NOWHERE, Seed, Site, sites_passed
from mbtlab.core.testing.sight import Sight
from mbtlab.core.trace import Moment, Step
from mbtlab.suites.player import starts_for
from mbtlab.suites.telling import alike

_PATCHES_KEPT = 2000
_PATIENCE = 60


class Call:
    """A step, as one object for all the steps that are equal to it, so that it is quick to look up."""

    def __init__(self, step: Step) -> None:
        self.step = step


class Place:
    """A configuration, with the steps from it that have been tried. That before the start is None."""

    def __init__(self, stepper: Stepper[Any], configuration: Hashable) -> None:
        self.stepper = stepper
        self.configuration = configuration
        self.view = NOWHERE if configuration is None else stepper.view(configuration)
        self.exits: dict[Call, Exit] = {}


class Exit(NamedTuple):
    """What a call does in a place."""

    move: Move
    to: Place
    looks: int
    """Equal for exits that look the same to any test."""
    suspects: frozenset[int] = frozenset()
    """The faults whose sites it passes."""


class Position(NamedTuple):
    """Where the model is in a test, and each stray by the number of its fault."""

    place: Place
    strays: Mapping[int, Place]


class Result(NamedTuple):
    """What some steps do to the mutants."""

    position: Position
    caught: set[int]
    set_off: set[int]
    """Those that did something else than the model, whether or not the test could see that."""


class Verdict(NamedTuple):
    is_noticed: bool
    differs: bool


class Herd:
    def __init__(self, model: Model, seeds: Iterable[Seed], sight: Sight, budget: Budget) -> None:
        """A fault is known by its index in `seeds`, which leaves out those that give no well-formed model."""
        self.stepper = stepper_of(model, budget)
        self.sight = sight
        self.seeds: list[Seed] = []
        self.effort = 0
        """How many steps have been worked out."""
        self._effort_for: Counter[int] = Counter()
        self.costly: list[int] = []
        """The faults on which so much has been spent that more trying is unlikely to help."""
        self._place = cache(Place)
        self._calls: dict[object, Call] = {}
        self._looks: dict[Hashable, int] = {}
        self._verdicts: dict[tuple[int, int], Verdict] = {}
        self._detours: dict[tuple[int, Place, Call], Exit] = {}
        self._patched = lru_cache(_PATCHES_KEPT)(self._patch)
        self._suspects = cache(self._find_suspects)
        self._at_site: dict[Site, list[int]] = {}

        # A mutant that is not local has configurations of its own, so it is a stray from the outset.
        apart: dict[int, Place] = {}
        for seed in seeds:
            if seed.local:
                for site in seed.local.sites:
                    self._at_site.setdefault(site, []).append(len(self.seeds))
            else:
                try:
                    apart[len(self.seeds)] = self._place(stepper_of(seed.make(), budget), None)
                except MbtError:
                    continue
            self.seeds.append(seed)
        self.outset = Position(self._place(self.stepper, None), apart)

    def call(self, step: Step) -> Call:
        typed_inputs = ((name, type(value), value) for name, value in step.inputs.items())  # since True equals 1
        return self._calls.setdefault((step.event, step.via, tuple(typed_inputs)), Call(step))

    def follow(self, position: Position, calls: Sequence[Call], among: Set[int]) -> Result:
        """Make these calls, and watch the mutants of these faults."""
        place, strays = position
        caught: set[int] = set()
        set_off: set[int] = set()
        for call in calls:
            expected = self.exit(place, call)
            # Those that are with the model need a look only if the step passes their site.
            watched = dict.fromkeys((expected.suspects & among) - caught, place) | dict(strays)
            strays = {}
            for fault, theirs in watched.items():
                if fault not in among:
                    continue
                actual = self.exit_of(fault, theirs, call)
                verdict = self.verdict(expected, actual)
                if verdict.differs:
                    set_off.add(fault)
                if verdict.is_noticed:
                    caught.add(fault)
                elif actual.to is not expected.to:
                    strays[fault] = actual.to
            place = expected.to
        return Result(Position(place, strays), caught, set_off)

    def exit(self, place: Place, call: Call) -> Exit:
        """What the call does where no local fault acts."""
        known = place.exits.get(call)
        if known is None:
            known = self._fire(place.stepper, place, call)
            if place.stepper is self.stepper:
                known = known._replace(suspects=self._suspects(sites_passed(place.view, known.move, call.step.event)))
            place.exits[call] = known
        return known

    def exit_of(self, fault: int, place: Place, call: Call) -> Exit:
        """What the call does to one mutant."""
        plain = place.exits.get(call) or self.exit(place, call)
        if fault not in plain.suspects:
            return plain
        key = fault, place, call
        if key not in self._detours:
            self._effort_for[fault] += 1
            if self._effort_for[fault] == _PATIENCE:
                self.costly.append(fault)
            self._detours[key] = self._fire(self._patched(fault), place, call)
        return self._detours[key]

    def verdict(self, expected: Exit, actual: Exit) -> Verdict:
        """What a test makes of it, when a mutant takes the one exit and the model the other."""
        key = expected.looks, actual.looks
        if key not in self._verdicts:
            ours, theirs = (Moment(Step(one.move.event), one.move, one.to.view) for one in (expected, actual))
            is_noticed = self.sight.tells_views(ours.view, theirs.view) or self.sight.tells_answers(
                ours.move, theirs.move
            )
            self._verdicts[key] = Verdict(is_noticed, differs=is_noticed or not alike(ours, theirs))
        return self._verdicts[key]

    def _patch(self, fault: int) -> Stepper[Any]:
        local = self.seeds[fault].local
        assert local
        return local.patch(self.stepper)

    def _find_suspects(self, sites: tuple[Site, ...]) -> frozenset[int]:
        return frozenset(fault for site in sites for fault in self._at_site.get(site, ()))

    def _fire(self, stepper: Stepper[Any], place: Place, call: Call) -> Exit:
        step = call.step
        self.effort += 1
        try:
            (move, after), *_ = (
                outcomes(stepper, place.configuration, step) if step.event else starts_for(stepper, step)
            )
        except MbtError as error:
            move, after = Move(step.event, fault=Fault.RANGE, why=error.message), place.configuration
        to = self._place(place.stepper, after)
        seen = to.view.active, *to.view.values.items(), move.fault, move.outputs
        return Exit(move, to, self._looks.setdefault(seen, len(self._looks)))
