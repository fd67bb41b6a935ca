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
    marking: list[str] | None
    """What was wrong with the last prediction, if there was one."""

    def __init__(self, model: Model, formula: str, *, define: Mapping[str, str] | None = None) -> None:
        self._model, self._define = model, define
        self.on_formula(formula)
        super().__init__()

    def context(self) -> dict[str, Any]:
        point, now = self.point, self.point.iterations[self.number]
        before = point.iterations[max(self.number - 1, 0)]
        marks = dict.fromkeys(now, Mark("active")) | dict.fromkeys(before - now, Mark("error"))
        done = self.number == len(point.iterations) - 1
        return {
            "point": point,
            "picture": marked(point, marks),
            "rows": point.rows()[: self.number + 1],
            "done": done,
            "holds": point.starts <= now,
            "guess": point.spell(now ^ self.flipped),
            "others": self._others(),
        }

    def on_formula(self, formula: str) -> None:
        self.point = fixed_point(self._model, formula, define=self._define)
        self.on_restart()

    def on_restart(self) -> None:
        self._go(0)

    def on_back(self) -> None:
        self._go(max(self.number - 1, 0))

    def on_next(self) -> None:
        point, flipped = self.point, self.flipped
        guess = point.iterations[self.number] ^ flipped
        self._go(min(self.number + 1, len(point.iterations) - 1))
        if flipped:
            self.marking = point.mistakes(self.number, guess)

    def on_flip(self, sort: str, name: str) -> None:
        self.flipped ^= {name}

    def _go(self, number: int) -> None:
        self.number = number
        self.flipped = frozenset[str]()
        """The states that the user expects to come or go next."""
        self.marking = None

    def _others(self) -> list[str]:
        """The other operators, on the same operands."""
        written = [text for text, _ in self.point.operands]
        operands = [text if text.isidentifier() and text not in RESERVED else f"({text})" for text in written]
        p, q = [*dict.fromkeys([*operands, *(self._define or ())]), ""][:2]
        return [f"{op} {p}" for op in ("EF", "AF", "EG", "AG", "EX", "AX")] + [f"{e} [{p} U {q}]" for e in "EA" if q]
