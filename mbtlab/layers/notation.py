"""Layered models, as the core and the engines know them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mbtlab.core.files.format import Format, whole
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.findings import Report, Rule
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.stepping import Stepper
    from mbtlab.core.testing.conditions import Conditions
    from mbtlab.core.testing.criterion import Criterion
    from mbtlab.core.testing.expectation import Expect
    from mbtlab.core.testing.faults import Seed
    from mbtlab.core.trace import Moment
    from mbtlab.layers.model import Layered


class LayersNotation(Notation["Layered"]):
    kind = "layered"
    suffixes = (".layers",)

    def formats(self, suffix: str) -> Sequence[Format]:
        from mbtlab.layers import text

        # A suffix settles the notation. Typed text has none, so it must be recognised by what it says.
        claims = None if suffix else text.claims
        return [Format(whole(text.read), writers={"layered": text.write}, claims=claims)]

    def stepper(self, model: Layered, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.layers.model.stepper import LayeredStepper

        return LayeredStepper(model, budget)

    def rules(self) -> Sequence[Rule]:
        from mbtlab.layers.lint import RULES

        return RULES

    def lint(self, model: Layered, budget: Budget) -> Report:
        from mbtlab.layers.lint import check

        return check(model, budget)

    def picture(self, model: Layered, marks: Marks) -> Picture:
        from mbtlab.layers.diagram import picture

        return picture(model, marks)

    def criteria(self) -> Sequence[str]:
        from mbtlab.layers.criteria import NAMES

        return NAMES

    def criterion(self, model: Layered, name: str, budget: Budget) -> Criterion:
        from mbtlab.layers.criteria import criterion

        return criterion(model, name, budget)

    def faults(self, model: Layered) -> Iterable[Seed]:
        from mbtlab.layers.mutants import faults

        return faults(model)

    def expect(self, model: Layered, moment: Moment, plain: Expect) -> Expect:
        from mbtlab.layers.criteria import expect

        return expect(model, moment, plain)

    def conditions(self, model: Layered) -> Conditions:
        from mbtlab.layers.conditions import conditions

        return conditions(model)
