"""State machines, as the core and the engines know them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from mbtlab.core.files.format import Format, whole
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.findings import Report, Rule
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.pictures.view import ResultView
    from mbtlab.core.stepping import Stepper
    from mbtlab.core.testing.conditions import Conditions
    from mbtlab.core.testing.criterion import Criterion
    from mbtlab.core.testing.expectation import Expect
    from mbtlab.core.testing.faults import Seed
    from mbtlab.core.testing.sight import Sight
    from mbtlab.core.trace import Moment
    from mbtlab.machines.model import Machine


class MachineNotation(Notation["Machine"]):
    kind = "machine"
    suffixes = (
        *(".fsm", ".scxml", ".xml", ".json", ".dot", ".gv", ".mmd", ".mermaid"),
        *(".puml", ".plantuml", ".pu", ".iuml", ".wsd", ".csv", ".tsv", ".xlsx", ".md", ".markdown", ".mdx"),
    )

    def formats(self, suffix: str) -> Sequence[Format]:
        """The formats that a suffix may mean. Each is imported only when asked for, to keep start-up fast."""
        match suffix.removeprefix(".states"):  # `.states.csv` is a CSV file that is written as a state table
            case "":  # typed text
                from mbtlab.machines.formats import fsm, typed

                return [Format(typed.parts, claims=typed.claims), Format(whole(fsm.read), {"machine": fsm.write})]
            case ".fsm":
                from mbtlab.machines.formats import fsm

                return [Format(whole(fsm.read), {"machine": fsm.write})]
            case ".scxml" | ".xml":
                from mbtlab.machines.formats import scxml

                return [Format(whole(scxml.read), {"machine": scxml.write})]
            case ".json":
                from mbtlab.machines.formats import graphwalker

                return [Format(whole(graphwalker.read))]
            case ".dot" | ".gv":
                from mbtlab.machines.formats import dot

                return [Format(whole(dot.read))]
            case ".mmd" | ".mermaid":
                from mbtlab.machines.formats import mermaid

                return [Format(whole(mermaid.read), {"machine": mermaid.write})]
            case ".csv" | ".tsv" | ".xlsx":
                from mbtlab.machines.formats import sheet

                return [
                    Format(
                        sheet.parts, {"machine": partial(sheet.write_as, suffix=suffix)}, sheet.claims, sheet.readings
                    )
                ]
            case ".md" | ".markdown" | ".mdx":
                from mbtlab.machines.formats import page

                return [
                    Format(page.parts, {"machine": partial(page.write_as, suffix=suffix)}, page.claims, page.readings)
                ]
            case _:
                from mbtlab.machines.formats import plantuml

                return [Format(plantuml.parts, {"machine": plantuml.write})]

    def stepper(self, model: Machine, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.machines.model.interpreter import Interpreter

        return Interpreter(model, budget, reduced=reduced)

    def rules(self) -> Sequence[Rule]:
        from mbtlab.machines.lint import RULES

        return RULES

    def lint(self, model: Machine, budget: Budget) -> Report:
        from mbtlab.machines.lint import check

        return check(model, budget)

    def picture(self, model: Machine, marks: Marks) -> Picture:
        from mbtlab.machines.views.diagram import picture

        return picture(model, marks)

    def views(self) -> Sequence[ResultView[Any]]:
        from mbtlab.core.pictures.view import ResultView
        from mbtlab.machines.views import state_table

        return [ResultView(state_table.StateTable, state_table.html)]

    def criteria(self) -> Sequence[str]:
        from mbtlab.machines.criteria import NAMES

        return NAMES

    def criterion(self, model: Machine, name: str, budget: Budget) -> Criterion:
        from mbtlab.machines.criteria import criterion

        return criterion(model, name, budget)

    def faults(self, model: Machine) -> Iterable[Seed]:
        from mbtlab.machines.mutants.common import faults

        return faults(model)

    def finer_faults(self, model: Machine, sight: Sight) -> Iterable[Seed]:
        from mbtlab.machines.mutants.finer import faults

        return faults(model, sight)

    def expect(self, model: Machine, moment: Moment, plain: Expect) -> Expect:
        from mbtlab.machines.criteria import expect

        return expect(model, moment, plain)

    def conditions(self, model: Machine) -> Conditions:
        from mbtlab.core.testing.conditions import Conditions

        guards = [transition.guard for transition in model.transitions]
        return Conditions({one.name: one.domain for one in model.inputs}, guards, model.assumptions)
