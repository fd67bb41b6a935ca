"""Finding a model's coverage criteria by name, and the two that any model has if its notation names none."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of, stepper_of
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import REQUIREMENTS, Criterion, Unseen
from mbtlab.suites.requirements import RequiredElements, require_requirements

Criteria: TypeAlias = str | Sequence[str] | None
"""A criterion's name, several of them, or None for the default."""
FAULTS = "faults"
"""The criterion that any model has whose notation seeds faults. It is made from the others, and is not among them."""


def names_of(model: Model) -> Sequence[str]:
    """The default comes first."""
    return notation_of(model).criteria() or ("transitions", "states")


def criterion_of(model: Model, name: str, budget: Budget) -> Criterion:
    notation = notation_of(model)
    if name == REQUIREMENTS:
        return RequiredElements(model, criterion_of(model, names_of(model)[0], budget))
    if notation.criteria():
        return notation.criterion(model, name, budget)
    stepper_of(model, budget)  # refuses a model that does not step
    return _SeenStates(model) if name == "states" else _SeenTransitions(model)


def check_options(model: Model, options: Iterable[str]) -> None:
    for option in options:
        if option not in notation_of(model).options:
            raise MbtError(gettext("Tests of {model} take no option `{option}`.", model=model.noun, option=option))


def check_unseen(names: Collection[str], unseen: Unseen) -> None:
    if unseen and FAULTS not in names:
        raise MbtError(gettext("Only the criterion `faults` allows for what is unseen. Choose that one, or add it."))


def each_of(criteria: Criteria, unseen: Unseen = ()) -> list[Any]:
    """The names that were given, or one None for the default. If anything is unseen, the default is `faults`."""
    if isinstance(criteria, list | tuple) and criteria:
        return list(criteria)
    return [criteria or (FAULTS if unseen else None)]


def resolve(model: Model, name: str | None) -> str:
    """A criterion's name as its notation spells it. `1-switch` among the names stands for any number."""
    names = names_of(model)
    if name is None:
        return names[0]
    if not isinstance(name, str):
        message = gettext(
            "A criterion is a name such as '{name}', not {type}.", name=names[0], type=type(name).__name__
        )
        raise MbtError(message)
    spelt = re.sub(r"[\s_]+", "-", name.strip().lower()).replace("mc/dc", "mcdc")
    if spelt == REQUIREMENTS:
        require_requirements(model)
        return spelt
    if spelt in (*names, FAULTS) or (re.fullmatch(r"[0-9]{1,3}-switch", spelt) and "1-switch" in names):
        return spelt
    problem = gettext("There is no criterion `{name}` for {model}.", name=name, model=model.noun)
    raise MbtError(problem + did_you_mean(spelt, [*names, FAULTS, REQUIREMENTS]))


class _SeenStates(Criterion):
    """Each name that some run makes active."""

    listed = False

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, [self.add(name, name) for name in after.active]


class _SeenTransitions(Criterion):
    """Each event that some run takes from one set of active names to another."""

    listed = False

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        if move.fault or not move.event:
            return None, ()
        item = f"{', '.join(before.active)} -{move.event}-> {', '.join(after.active)}"
        return None, [self.add(item, *move.fired)]
