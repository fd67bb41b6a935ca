"""BPMN processes, as the core and the engines know them."""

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
    from mbtlab.processes.model import Process


class ProcessNotation(Notation["Process"]):
    kind = "process"
    suffixes = (".process", ".bpmn")

    def formats(self, suffix: str) -> Sequence[Format]:
        if suffix == ".bpmn":
            from mbtlab.processes.formats import bpmn

            return [Format(whole(bpmn.read), writers={"process": bpmn.write})]
        from mbtlab.processes import formats

        # A suffix settles the notation. Typed text has none, so it must be recognised by what it says.
        claims = None if suffix else formats.claims
        return [Format(whole(formats.read), writers={"process": formats.write}, claims=claims)]

    def stepper(self, model: Process, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.processes.model.stepper import ProcessStepper

        return ProcessStepper(model, budget)

    def rules(self) -> Sequence[Rule]:
        from mbtlab.processes.lint import RULES

        return RULES

    def lint(self, model: Process, budget: Budget) -> Report:
        from mbtlab.processes.lint import check

        return check(model, budget)

    def picture(self, model: Process, marks: Marks) -> Picture:
        from mbtlab.processes.views.diagram import picture

        return picture(model, marks)

    def criteria(self) -> Sequence[str]:
        from mbtlab.processes.criteria import NAMES

        return NAMES

    def criterion(self, model: Process, name: str, budget: Budget) -> Criterion:
        from mbtlab.processes.criteria import criterion

        return criterion(model, name, budget)

    def faults(self, model: Process) -> Iterable[Seed]:
        from mbtlab.processes.mutants import faults

        return faults(model)

    def expect(self, model: Process, moment: Moment, plain: Expect) -> Expect:
        from mbtlab.processes.criteria import expect

        return expect(model, moment, plain)

    def conditions(self, model: Process) -> Conditions:
        from mbtlab.core.testing.conditions import Conditions

        tests = [flow.condition for flow in model.flows if flow.condition is not None]
        return Conditions({var.name: var.domain for var in model.inputs}, tests)
