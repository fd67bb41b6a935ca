"""Judging suites by the seeded faults that they catch."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.faults import Seed
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import names_of
from mbtlab.suites.generation import generate
from mbtlab.suites.player import Player, Tests, suite
from mbtlab.suites.scores import Mutant, Mutation, Tradeoff
from mbtlab.suites.telling import Examiner, faults_of, parting, picked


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

    judged = _judged(model, picked(faults, most, seed), suites, budget)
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


def _judged(model: Model, faults: list[Seed], suites: dict[str, Suite], budget: Budget) -> dict[str, list[Mutant]]:
    """What each suite makes of each fault."""
    examiner = Examiner(Player(model, budget), budget)
    judged: dict[str, list[Mutant]] = {name: [] for name in suites}
    for count, fault in enumerate(faults, 1):
        try:
            mutant = fault.make()
        except MbtError:  # this change gives no well-formed model
            continue
        player = Player(mutant, budget)
        killed_at = {name: _killed_at(tests, player) for name, tests in suites.items()}
        survived = [name for name in suites if killed_at[name] is None]
        survivor = _examined(player, examiner) if survived else _Survivor(None, equivalent=False)
        equivalent = survivor.equivalent and len(survived) == len(suites)
        for name in suites:
            killer = survivor.killer if name in survived else None
            judged[name].append(
                Mutant(fault.operator, fault.element, fault.change, killed_at[name], killer, equivalent)
            )
        if count % 200 == 0:
            budget.report(ngettext("{count} mutant", "{count} mutants", count))
    return judged


def _killed_at(tests: Suite, mutant: Player) -> int | None:
    """How many steps of the suite have run when it first fails."""
    steps_before = 0
    for test in tests:
        if parted := parting(test, mutant):
            return steps_before + parted.step
        steps_before += len(test.moments) - 1
    return None


class _Survivor(NamedTuple):
    killer: tuple[Step, ...] | None
    """The shortest test that kills it, if one was found."""
    equivalent: bool
    """Whether it is proved to behave like the model."""


def _examined(mutant: Player, examiner: Examiner) -> _Survivor:
    """Only a difference that a test would really see counts."""
    runs, is_same = examiner.runs_apart(mutant.model)
    killers = []
    for run in runs:
        if parted := parting(run, mutant):
            killers.append(Trace(run.model, run.moments[: parted.step + 1]).script)
    return _Survivor(min(killers, key=len, default=None), equivalent=is_same and not killers)
