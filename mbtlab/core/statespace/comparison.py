"""Whether two models behave alike, and the shortest events that tell them apart."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Tabular, require_model
from mbtlab.core.statespace.pairs import Difference, PairSearch
from mbtlab.core.statespace.sides import Sides
from mbtlab.core.stepping import TooLarge
from mbtlab.core.trace import Step, spell_steps

_FEW_VALUES = 16
"""The first search follows a variable through this many values of the inputs. Past that, it reasons about formulas."""
_MAX_SUSPICIONS = 50


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    kind = "comparison"
    columns = ("after", "old", "new")
    differences: tuple[Difference, ...]
    """Those that are proved, shortest first."""
    complete: bool = True
    suspected: tuple[Difference, ...] = ()
    """Those that rest on an unknown value, or on a part that was not interpreted."""

    @property
    def same(self) -> bool:
        """True only when that is proved."""
        return self.complete and not self.differences

    @property
    def summary(self) -> str:
        if self.differences:
            return gettext("The models behave differently.")
        if self.suspected:
            return gettext("It is undecided whether the models behave the same. They may differ as follows.")
        if self.same:
            return gettext("The models behave the same.")
        return gettext("It is undecided whether the models behave the same: the search is incomplete.")

    def rows(self) -> list[dict[str, str]]:
        return [
            {"after": spell_steps(steps) or gettext("the start"), "old": old, "new": new}
            for steps, old, new in self.differences or self.suspected
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "same": self.same,
            "complete": self.complete,
            "differences": [_as_json(difference) for difference in self.differences],
            "suspected": [_as_json(difference) for difference in self.suspected],
        }

    def __repr__(self) -> str:
        told = [gettext("After {after}:\n  old: {old}\n  new: {new}", **row) for row in self.rows()]
        return "\n".join([self.summary, *told])


def _as_json(difference: Difference) -> dict[str, Any]:
    return {"steps": [str(step) for step in difference.steps], "old": difference.old, "new": difference.new}


def compare(old: Model, new: Model, *, budget: Budget = DEFAULT, most: int = 10) -> Comparison:
    """Up to `most` places where the models differ, each with the shortest events that show it."""
    if require_model(old, "diff") == require_model(new, "diff") and not old.unread:
        return Comparison(())
    if "table" in (old.kind, new.kind):
        result = _compare_tables(old, new, budget, most)
    else:
        result = _compare_runs(old, new, budget, most)
    if old.is_partial or new.is_partial:
        return Comparison((), False, result.differences or result.suspected)
    return replace(result, complete=False) if old.unread or new.unread else result


def _compare_tables(old: Model, new: Model, budget: Budget, most: int) -> Comparison:
    """Rules are compared region by region, which is far quicker than stepping through their cases."""
    from mbtlab.tables.model import Table
    from mbtlab.tables.model.comparing import disagreements
    from mbtlab.tables.model.stepper import DECIDE

    if not isinstance(old, Table) or not isinstance(new, Table):
        raise MbtError(f"One cannot compare {old.called} with {new.called}. Give two tables.")
    found, complete = disagreements(old, new, budget, most)
    return Comparison(tuple(Difference((Step(DECIDE, inputs),), *told) for inputs, *told in found), complete)


def _compare_runs(old: Model, new: Model, budget: Budget, most: int) -> Comparison:
    result = _search(old, new, replace(budget, values=min(budget.values, _FEW_VALUES)), most)
    if result.suspected and budget.values > _FEW_VALUES and not _is_shortest_known(result):
        # Following the variables value by value may settle what the formulas left open.
        finer = _search(old, new, budget, most)
        if finer.complete or (finer.differences and not result.differences):
            result = finer
    roles = _role_changes(old, new)[: max(most - 1, 1)]
    return replace(result, differences=(*roles, *result.differences)[:most])


def _is_shortest_known(result: Comparison) -> bool:
    """Whether a difference is proved that no suspected one could undercut."""
    return bool(result.differences) and len(result.differences[0].steps) <= len(result.suspected[0].steps)


def _search(old: Model, new: Model, budget: Budget, most: int) -> Comparison:
    search = PairSearch(Sides(old, new, budget), budget)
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
