"""SMV models, as the core and the engines know them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Format, whole
from mbtlab.core.messages import gettext
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.pictures.view import ResultView
    from mbtlab.core.stepping import Stepper
    from mbtlab.core.testing.criterion import Request
    from mbtlab.core.testing.suite import Coverage, Suite
    from mbtlab.core.testing.verdicts import Question, Reachable, Run, Verdict, Visits
    from mbtlab.core.trace import Trace
    from mbtlab.smv.model import Smv


class SmvNotation(Notation["Smv"]):
    kind = "smv"
    suffixes = (".smv",)
    plans_own_tests = True

    def formats(self, suffix: str) -> Sequence[Format]:
        from mbtlab.smv import formats

        writers = {"smv": formats.write, "machine": formats.write}
        # A suffix settles the notation. Typed text has none, so it must be recognised by what it says.
        claims = None if suffix else formats.claims
        return [Format(whole(formats.read), writers=writers, claims=claims)]

    def stepper(self, model: Smv, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.smv.encoding import SmvEncoding
        from mbtlab.smv.stepping import SmvStepper, SteppingSmv
        from mbtlab.temporal.running import Room

        if not isinstance(model, SteppingSmv):
            message = gettext(
                "An SMV model has no events to step through. `verify`, `explore` and `generate` take one."
            )
            raise MbtError(message, file=model.file)
        return SmvStepper(model, SmvEncoding(model, Room(budget.memory)))

    def for_tests(self, model: Smv) -> Smv:
        from mbtlab.smv.stepping import SteppingSmv

        return SteppingSmv.of(model)

    def count(self, model: Smv, budget: Budget) -> Reachable:
        from mbtlab.smv.verifying import count

        return count(model, budget)

    def picture(self, model: Smv, marks: Marks) -> Picture:
        from mbtlab.smv.views.diagram import picture

        return picture(model, marks)

    def html(self, model: Smv) -> str:
        from mbtlab.smv.views.diagram import html

        return html(model)

    def visits(self, model: Smv, run: Run) -> Visits | None:
        from mbtlab.smv.views.diagram import visits

        return visits(model, run)

    def views(self) -> Sequence[ResultView[Any]]:
        from mbtlab.core.pictures.view import ResultView
        from mbtlab.smv.criteria import TrapSuite
        from mbtlab.smv.views import traps

        return [ResultView(TrapSuite, traps.html, traps.picture)]

    def criteria(self) -> Sequence[str]:
        from mbtlab.smv.criteria import NAMES

        return NAMES

    def generate(self, model: Smv, request: Request) -> Suite:
        from mbtlab.smv.criteria import generate

        return generate(model, request.criterion, request.budget, request.max_length)

    def measure(self, model: Smv, tests: Sequence[Trace], request: Request) -> Coverage:
        from mbtlab.smv.criteria import measure

        return measure(model, tests, request.criterion, request.budget)

    def verify(self, model: Smv, question: Question, budget: Budget) -> Sequence[Verdict] | None:
        from mbtlab.smv.verifying import verdicts

        return verdicts(model, question, budget)
