"""Editing parameters and strength, beside the rows, the heat map of their pairs and their coverage row by row."""

from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mbtlab.core import loading as formats
from mbtlab.core.errors import MbtError
from mbtlab.core.pictures import picture as pictures
from mbtlab.inputs import Design, combine
from mbtlab.inputs.views import design as designs
from mbtlab.inputs.views import tuple_coverage
from mbtlab.suites.views.coverage import bar
from mbtlab.widgets import editor

STRATEGIES = {"t-way": "t-way", "base-choice": "base choice", "orthogonal": "orthogonal array", "all": "all"}
LIVE_EFFORT = 0.1
"""Less than `combine` spends, since this runs at every keystroke."""


class Editor(editor.Editor):
    """`.design` holds the rows that are shown."""

    template = "parameters_editor.html"
    suffix = ".pict"
    design: Design | None = None
    strategy, strength, effort = "t-way", 2, LIVE_EFFORT

    def __init__(self, text: str, **options: Any) -> None:
        super().__init__(text, **{"read": lambda text: formats.read(text, ".pict"), **options})

    def context(self) -> dict[str, Any]:
        found: dict[str, Any] = {"strategies": STRATEGIES}
        if (design := self.design) is None:
            return found
        coverage = self._coverage
        return found | {
            "rows": designs.rows(design, self.count),
            "bar": bar(coverage.goals.noun, self._curve[self.count], coverage.items),
            "plots": Markup(pictures.html(tuple_coverage.picture(coverage, {}, self.count))),
            "ruled_out": tuple_coverage.listing(
                "Ruled out by the constraints", coverage.ruled_out, coverage.goals.impossible
            ),
        }

    def on_strategy(self, value: str) -> None:
        self.strategy = value
        self._show(self.text)

    def on_strength(self, value: int) -> None:
        self.strength = int(value)
        self._show(self.text)

    def on_count(self, value: str) -> None:
        self.count = max(0, min(int(value), len(self.design or ())))

    def on_search(self) -> None:
        self._show(self.text, 1)

    def on_export(self) -> None:
        """Beside the model's file, under a name that is not taken."""
        if self.design is None or self.text_problem:
            raise MbtError("There are no rows to save until the model can be read.")
        stem = Path(self.file or "rows").with_suffix("")
        path = next(p for n in count(1) if not (p := Path(f"{stem}{f'-{n}' * (n > 1)}.csv")).exists())
        self.design.save(path)
        self.notice = f"Saved the rows to {path}."

    def _show(self, text: str, effort: float = LIVE_EFFORT) -> None:
        self.text, self.text_error, self.effort = text, None, effort
        strength = self.strength if self.strategy in ("t-way", "orthogonal") else None
        try:
            design = combine(self._read(text), strength, strategy=self.strategy, effort=effort)
            coverage = design.coverage(self.strength)
            self._curve = coverage.curve
            self.design, self._coverage, self.count = design, coverage, len(design)
        except MbtError as error:
            self.text_error = error
