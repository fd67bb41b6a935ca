"""Judging suites by the seeded faults that they catch."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, product, zip_longest

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.statespace import Graph, compare, explore
from mbtlab.core.testing.faults import Seed
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import names_of
from mbtlab.suites.generation import generate
from mbtlab.suites.player import Player, Tests, suite
from mbtlab.suites.sampling import guards_of, landmarks
from mbtlab.suites.scores import Mutant, Mutation, Tradeoff
from mbtlab.suites.telling import parting, sampled_difference

_PAIRS = 2000
"""How far a mutant is compared with the model, unless the budget says."""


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
    seeds = list(notation_of(require_model(model, "mutate")).faults(model))
    if tests is None:
        suites = _one_for_each_criterion(model, budget)
    else:
        named = tests if isinstance(tests, Mapping) else {"": tests}
        suites = {str(name): suite(model, written, budget=budget) for name, written in named.items()}
    judge = _Judge(model, budget)
    judged: dict[str, list[Mutant]] = {name: [] for name in suites}
    for index, (planted, mutant) in enumerate(_planted(seeds, most, seed), 1):
        player = Player(mutant, budget)
        kills = {name: _killed_at(one, player) for name, one in suites.items()}
        killer, equivalent = judge.examine(player) if None in kills.values() else (None, False)
        equivalent &= all(spent is None for spent in kills.values())
        for name, spent in kills.items():
            judged[name].append(Mutant(*planted[:3], spent, killer if spent is None else None, equivalent))
        if index % 200 == 0:
            budget.report(f"{index:,} mutants")
    scores = {name: Mutation(suites[name], tuple(judged[name]), max(len(seeds) - most, 0)) for name in suites}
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


def _planted(seeds: list[Seed], most: int, seed: int) -> Iterator[tuple[Seed, Model]]:
    if not isinstance(most, int) or most < 1:
        raise MbtError(f"`most` is a number of mutants, at least 1, and not {most!r}.")
    groups: dict[str, list[int]] = {}
    for index in random.Random(seed).sample(range(len(seeds)), len(seeds)):
        groups.setdefault(seeds[index].operator, []).append(index)
    in_turn = [index for turn in zip_longest(*groups.values()) for index in turn if index is not None]
    for index in sorted(in_turn[:most]):
        with suppress(MbtError):
            yield seeds[index], seeds[index].make()


def _killed_at(tests: Suite, mutant: Player) -> int | None:
    """How many steps of the suite have run when it first fails."""
    for before, test in zip(accumulate((len(test.moments) - 1 for test in tests), initial=0), tests, strict=False):
        if parted := parting(test, mutant):
            return before + parted[0]
    return None


class _Judge:
    def __init__(self, model: Model, budget: Budget) -> None:
        self._player = Player(model, budget)
        self._budget = replace(
            budget, states=budget.states or _PAIRS + len(model.state_names()), values=16, progress=None
        )

    @cached_property
    def _graph(self) -> Graph:
        return explore(self._player.model, budget=self._budget)

    def examine(self, mutant: Player) -> tuple[tuple[Step, ...] | None, bool]:
        """The shortest test that kills a mutant, or else whether it is proved to behave like the model."""
        comparison = compare(self._player.model, mutant.model, budget=self._budget, most=1)
        found, starts = [], [(), *((start,) for start in self._player.starts if self._player.starts[1:])]
        for start, difference in product(starts, comparison.differences):
            with suppress(MbtError):
                trace = self._player.play([*start, *difference.steps])
                if parted := parting(trace, mutant):
                    found.append(Trace(trace.model, trace.moments[: parted[0] + 1]).script)
        if len(self._player.starts) == 1 and not found and (comparison.differences or comparison.suspected):
            sampled = sampled_difference(self._player, mutant, landmarks(guards_of(self._graph)))
            found += [sampled] if sampled else []
        return min(found, key=len, default=None), comparison.same and not found
