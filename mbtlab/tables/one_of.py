"""What a grid cannot say: that yes/no rows are the values of one thing, or that an amount has only a few values."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, none_of, substitute
from mbtlab.core.logic.show import show
from mbtlab.core.messages import and_list, gettext
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import IT

ONE_OF = Rule("one-of-rows", 4, "warning")


def with_one_of(table: Table) -> Table:
    """The table, given that exactly one condition of each such run holds."""
    subjects = {condition.name: condition.subject for condition in table.conditions}
    limits = [_exactly_one([subjects[name] for name in run]) for run in table.one_of]
    return replace(table, given=all_of([table.given, *limits]))


def one_of_questions(table: Table) -> Iterator[Finding]:
    """One question for all the runs, with the line that settles it."""
    assumption = " and ".join(f"({_exactly_one_text(run)})" for run in table.one_of)
    if len(table.one_of) == 1:
        assumption = assumption[1:-1]
    if _is_in_page(table):
        fix = gettext("If so, put `<!-- mbtlab: assume: {text} -->` above the table.", text=assumption)
    else:
        fix = gettext("If so, add the row `assume: {text}`.", text=assumption)
    yield ONE_OF.finding(
        [],
        gettext("Each rule says yes to just one of {names}.", names="; ".join(map(and_list, table.one_of))),
        fix + " " + gettext("If not, write `assume: true` there, to see the rules that are missing."),
        doubt=gettext("Do they exclude each other, so that exactly one holds?"),
        line=table.line,
    )


def listed_amounts(table: Table) -> dict[str, Expr]:
    """For each amount of a page's table that the rules never compare but only name, that it has one of those values."""
    limits: dict[str, Expr] = {}
    if not _is_in_page(table) or table.given is not True:
        return limits
    for axis, condition in enumerate(table.conditions):
        subject = condition.subject
        tests = [rule.cells[axis].test for rule in table.rules if rule.cells[axis].test is not True]
        is_amount = isinstance(subject, Var) and condition.domain.numeric and not table.input[subject.name].declared
        if is_amount and tests and all(isinstance(test, Op) and test.op == "==" for test in tests):
            limits[condition.name] = any_of(substitute(test, {IT: subject}) for test in dict.fromkeys(tests))
    return limits


def amounts_question(gap: Finding, limits: dict[str, Expr]) -> Finding:
    """A gap that lies wholly among the values which the rules do not name."""
    fix = gettext("If so, put `<!-- mbtlab: assume: {text} -->` above the table.", text=show(all_of(limits.values())))
    question = gettext("Do the rules name all the values of {names}?", names=and_list(limits))
    return replace(gap, fix=fix + " " + gettext("If not, add the missing rules.")).doubted(question)


def _is_in_page(table: Table) -> bool:
    return (table.file or "").lower().endswith((".md", ".markdown", ".mdx"))


def _exactly_one(tests: list[Expr]) -> Expr:
    return any_of(all_of([test, none_of(tests[:n] + tests[n + 1 :])]) for n, test in enumerate(tests))


def _exactly_one_text(names: tuple[str, ...]) -> str:
    names = tuple(f"({name})" if re.search("[<>=≤≥≠]", name) else name for name in names)
    cases = (" and ".join(name if name == chosen else f"not {name}" for name in names) for chosen in names)
    return " or ".join(f"({case})" for case in cases)
