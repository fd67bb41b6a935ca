"""Yes/no rows that may be the values of one thing, such as adult, student and child. A grid cannot say so."""

from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.expr import Expr, all_of, any_of, none_of
from mbtlab.core.messages import and_list, gettext
from mbtlab.tables.model import Table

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
    if (table.file or "").lower().endswith((".md", ".markdown", ".mdx")):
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


def _exactly_one(tests: list[Expr]) -> Expr:
    return any_of(all_of([test, none_of(tests[:n] + tests[n + 1 :])]) for n, test in enumerate(tests))


def _exactly_one_text(names: tuple[str, ...]) -> str:
    cases = (" and ".join(name if name == chosen else f"not {name}" for name in names) for chosen in names)
    return " or ".join(f"({case})" for case in cases)
