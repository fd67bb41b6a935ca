"""The criterion `requirements`. Tests are planned and measured by element, and then told by requirement."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, Stepper, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Step


def require_requirements(model: Model) -> None:
    if not model.requirements:
        message = gettext("This model states no requirement. Add one, as in `requirement REQ-1 : T1, T2 : its words`.")
        raise MbtError(message, file=model.file)


class RequiredElements(Criterion):
    """Each element that a requirement names. The notation's default criterion knows how tests get about."""

    impossible = N_("no test can exercise it")

    def __init__(self, model: Model, default: Criterion) -> None:
        super().__init__(model)
        self.items = {name: (name,) for name in model.required_elements()}
        self._default = default
        self.refusals = default.refusals
        self.longest = default.longest
        self.flaky = default.flaky
        self.suspect = default.suspect
        self.untestable = default.untestable

    def advance(self, memory: None, move: Move, before: View, after: View) -> tuple[None, Iterable[str]]:
        return None, [name for name in self.model.exercised(move, after) if name in self.items]

    def conditional_items(self, move: Move) -> Sequence[tuple[str, Expr]]:
        found = self._default.conditional_items(move)
        return [(name, when) for item, when in found for name in self._default.items[item] if name in self.items]

    def attempts(self, stepper: Stepper[Any], configuration: Hashable, offered: Collection[str], /) -> Iterable[Step]:
        return self._default.attempts(stepper, configuration, offered)

    def narrowed(self, budget: Budget) -> Stepper[Any] | None:
        return self._default.narrowed(budget)

    def accepted_elsewhere(self, event: str) -> Expr:
        return self._default.accepted_elsewhere(event)

    def reason(self, item: str, seen: Collection[str]) -> str:
        return gettext(self.impossible)


def by_requirement(of_elements: Coverage) -> Coverage:
    """A requirement is covered when all its elements are. One that names none yet is missed."""
    elements, infeasible, undecided = {}, {}, {}
    reached = set()
    for id, names, _, _ in of_elements.model.requirements:
        if hopeless := _reasons(names, of_elements.infeasible.items()):
            infeasible[id] = hopeless
            continue
        elements[id] = names
        if names and of_elements.reached.issuperset(names):
            reached.add(id)
        elif doubts := _reasons(names, of_elements.undecided.items()):
            undecided[id] = doubts
    return replace(
        of_elements,
        elements=elements,
        reached=frozenset(reached),
        infeasible=infeasible,
        undecided=undecided,
        exercised=of_elements.reached,
    )


def _reasons(names: Collection[str], reasons: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{name}: {reason}" for name, reason in reasons if name in names)


def suite_by_requirement(suite: Suite) -> Suite:
    """The tests also go to the other elements of a requirement that cannot be covered, and are then not the fewest."""
    assert suite.coverage
    measured = by_requirement(suite.coverage)
    if measured.infeasible or measured.undecided:
        suite = replace(suite, minimal=False, lower_bound=None)
    return replace(suite, coverage=measured)
