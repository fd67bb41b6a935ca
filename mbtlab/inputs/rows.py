"""Somebody's rows, from a file, text, a DataFrame or Python values, matched to a model's parameters."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache
from os import PathLike
from typing import Any, NamedTuple, Protocol, runtime_checkable

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext, ngettext
from mbtlab.inputs.model import Parameter, Parameters
from mbtlab.inputs.pict.rows import read_rows


class Row(NamedTuple):
    cells: dict[int, int]
    """Levels by column. A blank cell is left out."""
    strange: list[str]
    """A sentence for each value that its parameter lacks."""


@runtime_checkable
class _NamedRows(Protocol):
    """A design."""

    @property
    def names(self) -> Iterable[str]: ...

    def rows(self) -> list[dict[str, Any]]: ...


def has_column_names(rows: object) -> bool:
    """Whether it is a DataFrame or a design."""
    return _is_frame(rows) or isinstance(rows, _NamedRows)


def _is_frame(rows: object) -> bool:
    """Whether it is a DataFrame. There is none unless pandas has been imported, which is slow."""
    return "pandas" in sys.modules and isinstance(rows, sys.modules["pandas"].DataFrame)


def records(rows: Any, names: Iterable[str]) -> list[Mapping[str, Any]]:
    """Each row's values by name. Rows without names are in the order of `names`."""
    if isinstance(rows, str) and "\n" in rows:
        return _read_records(Source(rows))
    if isinstance(rows, str | PathLike):
        return _read_records(Source.open(rows))
    if _is_frame(rows):
        rows = rows.astype(object).where(rows.notna(), None).to_dict("records")
    elif isinstance(rows, _NamedRows):
        rows = rows.rows()
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise MbtError(gettext("Give a list of rows, a DataFrame or a file, not a {type}.", type=type(rows).__name__))
    return list(_named(rows, list(names)))


def _read_records(source: Source) -> list[Mapping[str, Any]]:
    """The rows of a table of text, by the names in its header."""
    with in_file(source.file):
        header, *body = read_rows(source)
        for row in body:
            extra = row[len(header) :]
            if any(extra):
                message = gettext(
                    "This row has {cells} cells, and the header has {columns}.", cells=len(row), columns=len(header)
                )
                raise MbtError(message, extra[0].line)
        for name in header:
            if name and header.count(name) > 1:
                raise MbtError(gettext("Two columns are named `{name}`.", name=name), name.line)
    return [{str(name): str(cell) for name, cell in zip(header, row, strict=False) if name} for row in body]


def _named(rows: Iterable[Any], names: list[str]) -> Iterator[Mapping[str, Any]]:
    """Give the names to each row that has none. A lone value is a row of one."""
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            values = [row] if isinstance(row, str) or not isinstance(row, Iterable) else list(row)
            if len(values) != len(names):
                raise MbtError(
                    ngettext(
                        "Row {number} has {count} value, and needs one each for {names}.",
                        "Row {number} has {count} values, and needs one each for {names}.",
                        len(values),
                        number=number,
                        names=", ".join(names),
                    )
                )
            row = dict(zip(names, values, strict=True))
        yield row


def matched(model: Parameters, rows: Any) -> tuple[list[Row], list[str]]:
    """The rows, and the names of their columns that are no parameters."""
    listed = records(rows, model.names)
    columns = {name: model.find(name) for record in listed for name in record}
    if columns and all(column is None for column in columns.values()):
        raise MbtError(
            gettext(
                "No column is named after a parameter. Start with a header such as: {names}.",
                names=", ".join(model.names),
            )
        )
    of_text = cache(lambda column, text: level_of(model.parameters[column], text))  # texts repeat
    found = []
    for record in listed:
        row = Row({}, [])
        for name, value in record.items():
            column = columns[name]
            if column is None:
                continue
            parameter = model.parameters[column]
            level = of_text(column, value) if type(value) is str else level_of(parameter, value)
            if level is not None:
                row.cells[column] = level
            elif value is not None and str(value):
                hint = did_you_mean(str(value), [level.names[0] for level in parameter.levels])
                row.strange.append(gettext("`{name}` has no value `{value}`.", name=parameter.name, value=value) + hint)
        found.append(row)
    return found, [str(name) for name, column in columns.items() if column is None]


def level_of(parameter: Parameter, value: Any) -> int | None:
    """The level that a cell means: by the value itself, else by any of its names, else by a name much like one."""
    levels = list(enumerate(parameter.levels))
    text = str(value)
    for number, level in levels:
        if level.value is value or (type(level.value) is type(value) and level.names[0] == text):
            return number
    if value is None:  # a blank cell means the empty value, if there is one
        return next((number for number, level in levels if not level.names[0]), None)
    for key in (str, _loose):
        wanted = key(text)
        for number, level in levels:
            if any(wanted in (key(name), key(level.marked(name))) for name in level.names):
                return number
    return None


def _loose(text: str) -> object:
    """A key that is the same for equal numbers, and for texts that differ only in case, spaces or quotes."""
    with suppress(InvalidOperation):
        if (number := Decimal(text)).is_finite():
            return number
    if len(text) > 1 and text[0] == text[-1] == '"':  # as a spreadsheet quotes it
        text = text[1:-1].replace('""', '"')
    return " ".join(text.casefold().split())
