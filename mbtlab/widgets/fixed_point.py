"""Steps through the iterations of a CTL operator on a small structure. Clicks on states predict the next."""

from collections.abc import Mapping
from typing import Any

from mbtlab.core.model import Model
from mbtlab.core.pictures.picture import Mark
from mbtlab.temporal.fixpoints import fixed_point
from mbtlab.temporal.syntax.tree import RESERVED
from mbtlab.temporal.views.fixed_point import marked
from mbtlab.widgets.panel import Panel


class FixedPoints(Panel):
    """`define` names the atoms, as in `define={"p": "A | B"}`. `.point` holds all the iterations."""

    template = "fixed_point.html"
    mistakes: list[str] | None
    """What was wrong with the last prediction. None if none was made."""

    def __init__(self, model: Model, formula: str, *, define: Mapping[str, str] | None = None) -> None:
        self._model = model
        self._define = define
        self.on_formula(formula)
        super().__init__()

    @property
    def _last_number(self) -> int:
        return len(self.point.iterations) - 1

    @property
    def _prediction(self) -> frozenset[str]:
        """The next iteration as the user expects it: this one, with the clicked states added or taken out."""
        return self.point.iterations[self.number] ^ self.flipped

    def context(self) -> dict[str, Any]:
        point = self.point
        states = point.iterations[self.number]
        dropped_out = point.iterations[max(self.number - 1, 0)] - states
        marks = dict.fromkeys(states, Mark("active")) | dict.fromkeys(dropped_out, Mark("error"))
        return {
            "point": point,
            "picture": marked(point, marks),
            "rows": point.rows()[: self.number + 1],
            "done": self.number == self._last_number,
            "holds": point.starts <= states,
            "prediction": point.spell(self._prediction),
            "formulas": self._formulas_to_try(),
        }

    def on_formula(self, formula: str) -> None:
        self.point = fixed_point(self._model, formula, define=self._define)
        self.on_restart()

    def on_restart(self) -> None:
        self._show_iteration(0)

    def on_back(self) -> None:
        self._show_iteration(max(self.number - 1, 0))

    def on_next(self) -> None:
        """Show the next iteration, and mark the prediction of it if there is one."""
        prediction = self._prediction if self.flipped else None
        self._show_iteration(min(self.number + 1, self._last_number))
        if prediction is not None:
            self.mistakes = self.point.mistakes(self.number, prediction)

    def on_flip(self, sort: str, name: str) -> None:
        """A click on a state predicts that it comes or goes next. A second click takes that back."""
        self.flipped ^= {name}

    def _show_iteration(self, number: int) -> None:
        self.number = number
        self.flipped = frozenset[str]()
        """The states that the user expects to come or go next."""
        self.mistakes = None

    def _formulas_to_try(self) -> list[str]:
        """Each CTL operator on this formula's operands. "Until" needs two, so a defined atom may be the second."""
        written = [_as_operand(text) for text, _ in self.point.operands]
        first, *others = dict.fromkeys([*written, *(self._define or ())])
        formulas = [f"{operator} {first}" for operator in ("EF", "AF", "EG", "AG", "EX", "AX")]
        if others:
            formulas += [f"{quantifier} [{first} U {others[0]}]" for quantifier in ("E", "A")]
        return formulas


def _as_operand(formula: str) -> str:
    """In brackets, unless it is a plain name."""
    if formula.isidentifier() and formula not in RESERVED:
        return formula
    return f"({formula})"
