"""Decision tables, as the core and the engines know them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.format import Format, whole
from mbtlab.core.messages import gettext
from mbtlab.core.notation import Notation

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.difference import Comparison
    from mbtlab.core.findings import Finding, Report, Rule
    from mbtlab.core.model import Model
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.pictures.view import ResultView
    from mbtlab.core.stepping import Stepper
    from mbtlab.core.testing.conditions import Conditions
    from mbtlab.core.testing.criterion import Criterion
    from mbtlab.core.testing.expectation import Expect
    from mbtlab.core.testing.faults import Seed
    from mbtlab.core.trace import Moment
    from mbtlab.tables.model import Table


class TableNotation(Notation["Table"]):
    kind = "table"
    suffixes = (".csv", ".tsv", ".xlsx", ".md", ".markdown", ".mdx", ".dmn", ".table")

    def formats(self, suffix: str) -> Sequence[Format]:
        from mbtlab.tables import formats

        match suffix.removeprefix(".states"):
            case "":
                return [Format(whole(formats.read), writers={"table": formats.write}, claims=formats.claims)]
            case ".csv" | ".tsv":
                return [Format(whole(formats.read), writers={"table": partial(formats.write_as, suffix=suffix)})]
            case ".dmn":
                from mbtlab.tables.formats import dmn

                return [Format(whole(dmn.read))]
            case ".table":
                from mbtlab.tables.formats import handout

                return [Format(whole(handout.read))]
            case _:
                from mbtlab.tables.formats import book

                return [Format(book.parts, writers={"table": partial(book.write_as, suffix=suffix)})]

    def stepper(self, model: Table, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        from mbtlab.tables.model.stepper import TableStepper

        return TableStepper(model, budget)

    def compare(self, old: Model, new: Model, budget: Budget, most: int) -> Comparison:
        """Rules are compared region by region, which is far quicker than stepping through their cases."""
        from mbtlab.core.difference import Comparison, Difference
        from mbtlab.core.trace import Step
        from mbtlab.tables.model import Table
        from mbtlab.tables.model.comparing import disagreements
        from mbtlab.tables.model.stepper import DECIDE

        if not isinstance(old, Table) or not isinstance(new, Table):
            message = gettext("One cannot compare {old} with {new}. Give two tables.", old=old.noun, new=new.noun)
            raise MbtError(message)
        found, complete = disagreements(old, new, budget, most)
        differences = tuple(Difference((Step(DECIDE, one.inputs),), one.old, one.new) for one in found)
        return Comparison(differences, complete)

    def rules(self) -> Sequence[Rule]:
        from mbtlab.tables.lint import RULES

        return RULES

    def lint(self, model: Table, budget: Budget) -> Report:
        from mbtlab.tables.lint import check

        return check(model, budget)

    def picture(self, model: Table, marks: Marks) -> Picture:
        from mbtlab.tables.views.table import picture

        return picture(model, marks)

    def html(self, model: Table) -> str:
        from mbtlab.tables.views.table import html

        return html(model)

    def marked(self, finding: Finding) -> Sequence[str]:
        from mbtlab.tables.views.table import marked

        return marked(finding)

    def views(self) -> Sequence[ResultView[Any]]:
        from mbtlab.tables.views.listing import VIEWS

        return VIEWS

    def criteria(self) -> Sequence[str]:
        from mbtlab.tables.criteria import NAMES

        return NAMES

    def criterion(self, model: Table, name: str, budget: Budget) -> Criterion:
        from mbtlab.tables.criteria import criterion

        return criterion(model, name, budget)

    def faults(self, model: Table) -> Iterable[Seed]:
        from mbtlab.tables.mutants import faults

        return faults(model)

    def expect(self, model: Table, moment: Moment, plain: Expect) -> Expect:
        from mbtlab.tables.criteria import expect

        return expect(model, moment, plain)

    def conditions(self, model: Table) -> Conditions:
        from mbtlab.tables.conditions import conditions

        return conditions(model)
