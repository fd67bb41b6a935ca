"""Editing parameters and strength, beside the rows, the heat map of their pairs and their coverage row by row."""

from pathlib import Path
from typing import Any

from markupsafe import Markup

from mbtlab.core import loading
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.pictures import picture as pictures
from mbtlab.inputs import Design, combine
from mbtlab.inputs.views import design as designs
from mbtlab.inputs.views import tuple_coverage
from mbtlab.suites.views.coverage import bar
from mbtlab.widgets.editor import Editor

STRATEGIES = {
    "t-way": N_("t-way"),
    "base-choice": N_("base choice"),
    "orthogonal": N_("orthogonal array"),
    "all": N_("all"),
}
"""Each of `combine`'s strategies, with its label."""
FULL_EFFORT = 1
"""What `combine` spends on finding fewer rows."""
LIVE_EFFORT = 0.1
"""Less than that, since it runs at every keystroke."""


class ParametersEditor(Editor):
    """`.design` holds the rows that are shown."""

    template = "parameters_editor.html"
    suffix = ".pict"
    design: Design | None = None
    strategy = "t-way"
    strength = 2
    effort = LIVE_EFFORT
    """What was spent on the rows that are shown."""
    rows_run = 0
    """Where the slider stands. The plots show what that many rows cover."""

    def read_text(self, text: str) -> Model:
        return loading.read(text, ".pict")

    def restore(self, work: str) -> None:
        """Where other editors lint the text, this one makes its rows."""
        self.text = work
        self._combine(LIVE_EFFORT)

    def _combine(self, effort: float) -> None:
        """Make the rows afresh. If that fails, the last ones stay in sight beside the error."""
        self.text_error = None
        self.effort = effort
        # The other strategies take no strength, but their coverage is measured at it all the same.
        strength = self.strength if self.strategy in ("t-way", "orthogonal") else None
        try:
            design = combine(self._read(self.text), strength, strategy=self.strategy, effort=effort)
            coverage = design.coverage(self.strength)
            self._covered_after = coverage.curve
        except MbtError as error:
            self.text_error = error
            return
        self.design = design
        self._coverage = coverage
        self.rows_run = len(design)

    def context(self) -> dict[str, Any]:
        strategies = {strategy: gettext(label) for strategy, label in STRATEGIES.items()}
        design = self.design
        if design is None:
            return {"strategies": strategies, "may_shrink": False}
        coverage = self._coverage
        return {
            "strategies": strategies,
            "may_shrink": design.lower_bound and not design.minimal and self.effort < FULL_EFFORT,
            "rows": designs.rows(design, self.rows_run),
            "bar": bar(coverage.goals.noun, self._covered_after[self.rows_run], coverage.items),
            "plots": Markup(pictures.html(tuple_coverage.picture(coverage, {}, self.rows_run))),
            "ruled_out": tuple_coverage.listing(
                gettext("Ruled out by the constraints"), coverage.ruled_out, coverage.goals.impossible
            ),
        }

    def on_strategy(self, value: str) -> None:
        self.strategy = value
        self._combine(LIVE_EFFORT)

    def on_strength(self, value: int) -> None:
        self.strength = int(value)
        self._combine(LIVE_EFFORT)

    def on_count(self, value: str) -> None:
        """The slider has moved. The rows may have become fewer since."""
        rows = len(self.design or ())
        self.rows_run = max(0, min(int(value), rows))

    def on_search(self) -> None:
        """Search harder for fewer rows."""
        self._combine(FULL_EFFORT)

    def on_export(self) -> None:
        """Save the rows beside the model's file."""
        if self.design is None or self.text_problem:
            raise MbtError(gettext("There are no rows to save until the model can be read."))
        path = _unused_csv(Path(self.file or "rows").with_suffix(""))
        self.design.save(path)
        self.notice = gettext("Saved the rows to {file}.", file=path)


def _unused_csv(stem: Path) -> Path:
    """The first of `stem.csv`, `stem-2.csv`, `stem-3.csv` and so on that does not exist."""
    path = Path(f"{stem}.csv")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.csv")
    return path
