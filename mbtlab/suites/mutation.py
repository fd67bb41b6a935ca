"""Judging suites by the seeded faults that they catch."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.faults import Local, Seed
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import names_of
from mbtlab.suites.faults.sites import Sites, is_searchable, whole_graph
from mbtlab.suites.generation import generate
from mbtlab.suites.player import Player, Tests, suite
from mbtlab.suites.recording import Recording
from mbtlab.suites.scores import Mutant, Mutation, Tradeoff
from mbtlab.suites.telling import Examiner, faults_of, parting, picked

_MANY_STATES = 40


def mutate(
    model: Model,
    tests: Tests | Mapping[str, Tests] | None = None,
    *,
    most: int = 500,
    seed: int = 0,
    budget: Budget = DEFAULT,
) -> Mutation | Tradeoff:
    """Score a suite. Given a dict of named suites, or none for one by each criterion, compare them.

    Where there are more than `most` faults to seed, `seed` picks that many, evenly by operator.
    """
    faults = faults_of(require_model(model, "mutate"))
    if not isinstance(most, int) or most < 1:
        raise MbtError(gettext("`most` is a number of mutants, at least 1, and not {value}.", value=repr(most)))
    if tests is None:
        suites = _one_for_each_criterion(model, budget)
    elif isinstance(tests, Mapping):
        suites = {str(name): suite(model, written, budget=budget) for name, written in tests.items()}
    else:
        suites = {"": suite(model, tests, budget=budget)}

    judged = _judged(Player(model, budget), picked(faults, most, seed), suites, budget)
    skipped = max(len(faults) - most, 0)
    scores = {name: Mutation(suites[name], tuple(judged[name]), skipped) for name in suites}
    return Tradeoff(scores) if tests is None or isinstance(tests, Mapping) else scores[""]


def _one_for_each_criterion(model: Model, budget: Budget) -> dict[str, Suite]:
    """A criterion with nothing to cover here, or too much, is left out. The default one must succeed."""
    default, *others = (name for name in names_of(model) if name not in ("random", "sequences"))
    suites = {default: generate(model, default, budget=budget)}
    for name in others:
        with suppress(MbtError):
            suites[name] = generate(model, name, budget=budget)
    if "negative" in notation_of(model).options:
        with suppress(MbtError):
            suites[f"{default}, negative"] = generate(model, default, budget=budget, negative=True)
    return {name: one for name, one in suites.items() if len(one)}


def _judged(player: Player, faults: list[Seed], suites: dict[str, Suite], budget: Budget) -> dict[str, list[Mutant]]:
    """What each suite makes of each fault."""
    recordings = {name: Recording(player, tests) for name, tests in suites.items()}
    survivors = _Survivors(player, budget)
    judged: dict[str, list[Mutant]] = {name: [] for name in suites}
    for count, fault in enumerate(faults, 1):
        if fault.local and not fault.local.is_exact:
            fault = fault._replace(local=None)
        try:
            mutant = player.patched(fault.local) if fault.local else Player(fault.make(), budget)
        except MbtError:  # this change gives no well-formed model
            continue
        killed_at = {name: recording.failing_step(mutant, fault.local) for name, recording in recordings.items()}
        survived = [name for name in suites if killed_at[name] is None]
        survivor = survivors.examined(fault, mutant) if survived else _Survivor(None, equivalent=False)
        equivalent = survivor.equivalent and len(survived) == len(suites)
        for name in suites:
            killer = survivor.killer if name in survived else None
            judged[name].append(
                Mutant(fault.operator, fault.element, fault.change, killed_at[name], killer, equivalent)
            )
        if count % 200 == 0:
            budget.report(ngettext("{count} mutant", "{count} mutants", count))
    return judged


class _Survivor(NamedTuple):
    killer: tuple[Step, ...] | None
    """The shortest test that kills it, if one was found."""
    equivalent: bool
    """Whether it is proved to behave like the model."""


class _Survivors:
    """Finds out what would have killed a mutant. Only a difference that a test would really see counts."""

    def __init__(self, player: Player, budget: Budget) -> None:
        self._player = player
        self._budget = budget
        self._examiner = Examiner(player, budget)

    def examined(self, fault: Seed, mutant: Player) -> _Survivor:
        if fault.local and (survivor := self._at_its_sites(fault.local, mutant)):
            return survivor
        runs, is_same = self._examiner.runs_apart(fault.make() if fault.local else mutant.model)
        killer = _shortest_killer(runs, mutant)
        return _Survivor(killer, equivalent=is_same and killer is None)

    def _at_its_sites(self, fault: Local, mutant: Player) -> _Survivor | None:
        """No killer is shorter than the nearest step that sets the fault off. None if a test would not see that."""
        if not (len(fault.sites) == 1 and is_searchable(fault) and self._sites):
            return None
        steps, is_proof = self._sites.search({0: fault})[0]
        if is_proof:
            return _Survivor(None, equivalent=True)
        with suppress(MbtError):
            if steps and (killer := _shortest_killer([self._player.play(steps)], mutant)):
                return _Survivor(killer, equivalent=False)
        return None

    @cached_property
    def _sites(self) -> Sites | None:
        """One graph for all the mutants of a large model. A small one is as quickly compared with each."""
        model = self._player.model
        if len(model.state_names()) < _MANY_STATES:
            return None
        graph = whole_graph(model, self._budget)
        return Sites(graph) if graph and graph.is_exact else None


def _shortest_killer(runs: list[Trace], mutant: Player) -> tuple[Step, ...] | None:
    killers = []
    for run in runs:
        if parted := parting(run, mutant):
            killers.append(Trace(run.model, run.moments[: parted.step + 1]).script)
    return min(killers, key=len, default=None)
