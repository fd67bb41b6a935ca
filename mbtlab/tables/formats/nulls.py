"""DMN's `null` in the cells of a column, put into tests that a table can hold. `logic/null.py` has the idea."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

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


class _CellPair(NamedTuple):
    """What a cell becomes: one in the yes/no column, and one in the column itself."""

    is_null: str
    value: str


def _columns(column: Column, names: Collection[str]) -> list[Column]:
    """The one or two columns that say what this one does, without null."""
    if not any(re.search(r"\bnull\b", text) for text in (*column.cells, column.allowed)):
        return [column]
    feel = Feel(names, strict=True)
    tests: dict[str, Expr] = {}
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
        return [_with_null_as_text(column, tests)]
    return _with_flag_column(column, tests)


def _with_null_as_text(column: Column, tests: dict[str, Expr]) -> Column:
    """Among texts, null is just one more value."""
    rewritten = {
        text: _listed(when_true(test, (), three_valued=True)) for text, test in tests.items() if mentions_null(test)
    }
    cells = [_in_place(rewritten.get(text, text), text) for text in column.cells]
    return replace(column, cells=cells, allowed=rewritten.get(column.allowed, column.allowed))


def _with_flag_column(column: Column, tests: dict[str, Expr]) -> list[Column]:
    flag = flag_name(column.subject)
    pairs = {text: _CellPair("-", text) for text in (*column.cells, column.allowed)}
    pairs |= {text: _cell_pair(text, test, flag) for text, test in tests.items()}
    flags = Column(flag, [pairs[text].is_null for text in column.cells], domain=BOOL, subject=flag)
    cells = [_in_place(pairs[text].value, text) for text in column.cells]
    return [flags, replace(column, cells=cells, allowed=pairs[column.allowed].value)]


def _holds_text(column: Column, tests: Collection[Expr]) -> bool:
    """By its stated type, or else by what its cells compare it with."""
    if column.domain or column.calendar:
        return bool(column.domain and column.domain.kind == "enum")
    constants = [node for test in tests if not is_constant(test) for node in walk(test) if is_constant(node)]
    return Var(IT) not in tests and all(isinstance(constant, str) for constant in constants)


def _cell_pair(text: str, test: Expr, flag: str) -> _CellPair:
    meant = when_true(test, [IT], three_valued=True)
    on_null = substitute(meant, {flag_name(IT): True})
    on_value = substitute(meant, {flag_name(IT): False})
    if on_value is False:
        return _CellPair("true", "-")
    if on_value is True:
        return _CellPair("-" if on_null is True else "false", "-")
    if on_null is False:
        return _CellPair("false", feel_text(on_value) if mentions_null(test) else text)
    # A cell such as `null, < 5` is no box, so it has to name the flag itself.
    return _CellPair("-", feel_text(substitute(meant, {flag_name(IT): Var(flag)})))


def _listed(test: Expr) -> str:
    """`"a", "null"` for `? = "a" or ? = "null"`, as a person would write it."""
    alternatives = test.args if isinstance(test, Op) and test.op == "or" else (test,)
    return ", ".join(
        feel_text(one.args[1] if isinstance(one, Op) and one.op == "==" and one.args[0] == Var(IT) else one)
        for one in alternatives
    )


def _in_place(text: str, cell: str) -> str:
    """New text for a cell, at the same place in the file."""
    return Span.at(text, Span.of(cell).line)
