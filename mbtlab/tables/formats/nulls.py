"""DMN's `null` in the cells of a column, put into tests that a table can hold. `logic/null.py` has the idea."""

import re
from collections.abc import Collection
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import BOOL
from mbtlab.core.logic.expr import Expr, Op, Var, is_constant, substitute, walk
from mbtlab.core.logic.feel import IT, feel_text
from mbtlab.core.logic.null import flag_name, mentions_null, when_true
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.feel import Feel


def without_nulls(draft: Draft) -> Draft:
    """A column of numbers, dates or truths that tests for null gets a yes/no column in front of it."""
    names = {str(column.subject or column.heading) for column in (*draft.inputs, *draft.conditions)}
    return replace(draft, conditions=[part for column in draft.conditions for part in _columns(column, names)])


def _columns(column: Column, names: Collection[str]) -> list[Column]:
    if not any(re.search(r"\bnull\b", text) for text in (*column.cells, column.allowed)):
        return [column]
    feel, tests = Feel(names, strict=True), dict[str, Expr]()
    for text in dict.fromkeys([*column.cells, column.allowed]):
        try:
            tests[text] = feel.tests(text)
        except MbtError:
            continue  # the builder names it as not interpreted
    if not any(map(mentions_null, tests.values())):
        return [column]
    if feel.calendar:
        column = replace(column, calendar=feel.calendar)
    if _holds_text(column, tests.values()):
        plain = {text: _listed(when_true(test, (), three_valued=True)) for text, test in tests.items()}
        plain = {text: plain[text] for text, test in tests.items() if mentions_null(test)}
        cells = [_in_place(plain.get(text, text), text) for text in column.cells]
        return [replace(column, cells=cells, allowed=plain.get(column.allowed, column.allowed))]

    flag = flag_name(column.subject)
    pairs = {text: _cell_pair(text, test, flag) for text, test in tests.items()}
    rows = [pairs.get(text, ("-", text)) for text in column.cells]
    flags = Column(flag, [is_null for is_null, _ in rows], domain=BOOL, subject=flag)
    cells = [_in_place(value, text) for (_, value), text in zip(rows, column.cells, strict=True)]
    return [flags, replace(column, cells=cells, allowed=pairs.get(column.allowed, ("", column.allowed))[1])]


def _holds_text(column: Column, tests: Collection[Expr]) -> bool:
    if column.domain or column.calendar:
        return bool(column.domain and column.domain.kind == "enum")
    constants = [node for test in tests if not is_constant(test) for node in walk(test) if is_constant(node)]
    return Var(IT) not in tests and all(isinstance(constant, str) for constant in constants)


def _cell_pair(text: str, test: Expr, flag: str) -> tuple[str, str]:
    """The cell of the yes/no column, and the cell of the column itself."""
    meant = when_true(test, [IT], three_valued=True)
    on_null, on_value = (substitute(meant, {flag_name(IT): is_null}) for is_null in (True, False))
    if on_value is False:
        return "true", "-"
    if on_value is True:
        return "-" if on_null is True else "false", "-"
    if on_null is False:
        return "false", feel_text(on_value) if mentions_null(test) else text
    return "-", feel_text(substitute(meant, {flag_name(IT): Var(flag)}))  # such as `null, < 5`, which is no box


def _listed(test: Expr) -> str:
    """`"a", "null"` for `? = "a" or ? = "null"`, as a person would write it."""
    alternatives = test.args if isinstance(test, Op) and test.op == "or" else (test,)
    return ", ".join(
        feel_text(one.args[1] if isinstance(one, Op) and one.op == "==" and one.args[0] == Var(IT) else one)
        for one in alternatives
    )


def _in_place(text: str, cell: str) -> str:
    return Span.at(text, Span.of(cell).line)
