"""The questions that a caller asks of a model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import in_file
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.verdicts import Question, Reachable, Verification
from mbtlab.temporal.formulas import Texts, listed

if TYPE_CHECKING:
    from mbtlab.core.statespace import Graph


def verify(
    model: Model,
    *formulas: Texts,
    define: Mapping[str, str] | None = None,
    fairness: Texts = (),
    budget: Budget = DEFAULT,
) -> Verification:
    """Check CTL or LTL formulas, or else the properties that the model states."""
    require_model(model, "verify")
    # Formulas have no numbers but whole ones.
    constants = {name: str(int(value)) for name, value in model.named_numbers().items() if value.denominator == 1}
    if constants and isinstance(define, Mapping | None):
        define = {**constants, **(define or {})}
    question = Question([text for given in formulas for text in listed(given)], define, listed(fairness))
    with in_file(model.file):
        verdicts = notation_of(model).verify(model, question, budget)
        if verdicts is None:
            from mbtlab.temporal import explored

            verdicts = explored.verdicts(model, question, budget)
    return Verification(model, tuple(verdicts))


def explore(model: Model, *, budget: Budget = DEFAULT, reduced: bool = False) -> Graph | Reachable:
    """Every configuration that the model can reach, or just their number if its notation only counts them."""
    with in_file(require_model(model, "explore").file):
        counted = notation_of(model).count(model, budget)
    if counted is not None:
        return counted
    from mbtlab.core import statespace

    return statespace.explore(model, budget=budget, reduced=reduced)
