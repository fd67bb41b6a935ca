"""Whether two models behave alike, and the shortest events that tell them apart."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.difference import Comparison, Difference
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.statespace.pairs import PairSearch, searches_of_both
from mbtlab.core.statespace.sides import Sides
from mbtlab.core.stepping import TooLarge
from mbtlab.core.testing.sight import Sight

_MAX_SUSPICIONS = 50


def compare(
    old: Model, new: Model, *, budget: Budget = DEFAULT, most: int = 10, sight: Sight | None = None
) -> Comparison:
    """Up to `most` places where the models differ, each with the shortest events that show it.

    With a `sight`, only what a test of `old` would notice in `new` counts.
    """
    if require_model(old, "diff") == require_model(new, "diff") and not old.unread:
        return Comparison(())
    result = (
        notation_of(old).compare(old, new, budget, most)
        or notation_of(new).compare(old, new, budget, most)
        or _compare_runs(old, new, budget, most, sight)
    )
    if old.is_partial or new.is_partial:
        return Comparison((), False, result.differences or result.suspected)
    return replace(result, complete=False) if old.unread or new.unread else result


def _compare_runs(old: Model, new: Model, budget: Budget, most: int, sight: Sight | None) -> Comparison:
    result = Comparison((), complete=False)
    for limits in searches_of_both(old, new, budget):
        attempt = _search(Sides(old, new, limits, sight=sight), limits, most)
        if _is_decided(attempt) or attempt.differences or not (result.differences or result.suspected):
            result = attempt
        if _is_decided(result):
            break
    roles = _role_changes(old, new)[: max(most - 1, 1)]
    return replace(result, differences=(*roles, *result.differences)[:most])


def _is_decided(result: Comparison) -> bool:
    """Whether the models are proved the same, or a difference is proved that no suspected one could undercut."""
    if not result.differences:
        return result.complete
    return not result.suspected or len(result.differences[0].steps) <= len(result.suspected[0].steps)


def _search(sides: Sides, budget: Budget, most: int) -> Comparison:
    search = PairSearch(sides, budget)
    proved: dict[Hashable, Difference] = {}
    suspected: dict[Hashable, Difference] = {}
    suspicions = 0
    try:
        for place, difference, is_proved in search.differences():
            (proved if is_proved else suspected).setdefault(place, difference)
            suspicions += not is_proved
            if len(proved) == most or suspicions == _MAX_SUSPICIONS:
                break
    except TooLarge:
        search.is_complete = False
    differences = sorted(proved.values(), key=lambda difference: len(difference.steps))
    return Comparison(tuple(differences), search.is_complete and not suspected, tuple(suspected.values())[:most])


def _role_changes(old: Model, new: Model) -> list[Difference]:
    before, after = old.roles(), new.roles()
    return [
        Difference(
            (),
            gettext("{role} does {task}", role=role, task=task),
            gettext("{role} does {task}", role=after[task], task=task),
        )
        for task, role in before.items()
        if after.get(task, role) != role
    ]
