"""Parameters with their values and constraints, as PICT has them. They are read and shown like any model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Format, whole
from mbtlab.core.messages import gettext
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.findings import Report, Rule
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.pictures.view import ResultView
    from mbtlab.inputs.model import Parameters


class ParametersNotation(Notation["Parameters"]):
    kind = "parameters"
    suffixes = (".pict", ".txt")
    has_picture = False

    def formats(self, suffix: str) -> Sequence[Format]:
        from mbtlab.inputs import pict

        # Typed text, or a `.txt` file, must be recognised by what it says.
        claims = None if suffix == ".pict" else pict.claims
        return [Format(whole(pict.read), writers={"parameters": pict.write}, claims=claims)]

    def rules(self) -> Sequence[Rule]:
        from mbtlab.inputs.lint import RULES

        return RULES

    def lint(self, model: Parameters, budget: Budget) -> Report:
        from mbtlab.inputs.lint import check

        return check(model, budget)

    def picture(self, model: Parameters, marks: Marks) -> Picture:
        raise MbtError(gettext("`Parameters` has no picture. Give a model that steps, a table or a lint report."))

    def html(self, model: Parameters) -> str:
        from mbtlab.inputs.views.parameters import html

        return html(model)

    def views(self) -> Sequence[ResultView[Any]]:
        from mbtlab.inputs.views.listing import VIEWS

        return VIEWS

    def criteria(self) -> Sequence[str]:
        raise MbtError(
            gettext(
                "There are no coverage criteria for this kind of model ({kind}). "
                "Use `combine` to make rows that cover its combinations.",
                kind=self.kind,
            )
        )
