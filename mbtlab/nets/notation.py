"""Function nets and Petri nets, as the core and the engines know them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mbtlab.core.files.format import Format, whole
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.findings import Report, Rule
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.stepping import Stepper, View
    from mbtlab.core.testing.criterion import Request
    from mbtlab.core.testing.expectation import Expect
    from mbtlab.core.testing.faults import Seed
    from mbtlab.core.testing.suite import Coverage, Suite
    from mbtlab.core.testing.verdicts import Question, Verdict
    from mbtlab.core.testing.wiring import Wiring
    from mbtlab.core.trace import Moment, Trace
    from mbtlab.nets.model import Net


class NetNotation(Notation["Net"]):
    kind = "net"
    suffixes = (".fnet", ".pnml")
    plans_own_tests = True
    options = ("negative", "depth", "sequences")

    def formats(self, suffix: str) -> Sequence[Format]:
        if suffix == ".pnml":
            from mbtlab.nets.formats import pnml

            return [Format(whole(pnml.read), writers={"net": pnml.write})]
        from mbtlab.nets import formats

        # A suffix settles the notation. Typed text has none, so it must be recognised by what it says.
        claims = None if suffix else formats.claims
        return [Format(whole(formats.read), writers={"net": formats.write}, claims=claims)]

    def stepper(self, model: Net, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.nets.model.running import net_stepper

        return net_stepper(model)

    def rules(self) -> Sequence[Rule]:
        from mbtlab.nets.lint import RULES

        return RULES

    def lint(self, model: Net, budget: Budget) -> Report:
        from mbtlab.nets.lint import check

        return check(model, budget)

    def picture(self, model: Net, marks: Marks) -> Picture:
        from mbtlab.nets.diagram import picture

        return picture(model, marks)

    def html(self, model: Net) -> str:
        from mbtlab.nets.diagram import html

        return html(model)

    def at(self, model: Net, view: View) -> Net:
        return model.at(view)

    def criteria(self) -> Sequence[str]:
        from mbtlab.nets.criteria import NAMES

        return NAMES

    def faults(self, model: Net) -> Iterable[Seed]:
        from mbtlab.nets.mutants import faults

        return faults(model)

    def expect(self, model: Net, moment: Moment, plain: Expect) -> Expect:
        from mbtlab.nets.criteria import expect

        return expect(model, moment, plain)

    def generate(self, model: Net, request: Request) -> Suite:
        from mbtlab.nets.criteria import generate

        return generate(model, request)

    def measure(self, model: Net, tests: Sequence[Trace], request: Request) -> Coverage:
        from mbtlab.nets.criteria import measure

        return measure(model, tests, request)

    def wiring(self, model: Net) -> Wiring:
        from mbtlab.nets.wiring import wiring

        return wiring(model)

    def verify(self, model: Net, question: Question, budget: Budget) -> Sequence[Verdict] | None:
        """Its own ASSERT and GOAL lines need only a scan of the markings."""
        if question.formulas or question.fairness:
            return None
        from mbtlab.nets.claims import claims

        return list(claims(model, budget))
