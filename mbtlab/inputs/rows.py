"""Somebody's rows, from a file, text, a DataFrame or Python values, matched to a model's parameters."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache
from os import PathLike
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, counted, did_you_mean, in_file
from mbtlab.core.files.source import Source
from mbtlab.inputs.model import Parameter, Parameters
from mbtlab.inputs.pict.rows import read_rows


class Row(NamedTuple):
    cells: dict[int, int]
    """Levels by column. A blank cell is left out."""
    strange: list[str]
    """A sentence for each value that its parameter lacks."""


def records(rows: Any, names: Iterable[str]) -> list[Mapping[str, Any]]:
    """Each row's values by name. Rows without names are in the order of `names`."""
    if isinstance(rows, str | PathLike):
        source = Source(rows) if isinstance(rows, str) and "\n" in rows else Source.open(rows)
        with in_file(source.file):
            header, *body = read_rows(source)
            for row in body:
                if any(extra := row[len(header) :]):
                    raise MbtError(f"This row has {len(row)} cells, and the header has {len(header)}.", extra[0].line)
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise MbtError(f"Two columns are named `{twice[0]}`.", twice[0].line)
        return [{str(name): str(cell) for name, cell in zip(header, row, strict=False) if name} for row in body]
    if hasattr(rows, "itertuples"):
        rows = rows.astype(object).where(rows.notna(), None).to_dict("records")
    elif hasattr(rows, "names") and hasattr(rows, "rows"):
        rows = rows.rows()
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise MbtError(f"Give a list of rows, a DataFrame or a file, not a {type(rows).__name__}.")
    return list(_named(rows, list(names)))


def _named(rows: Iterable[Any], names: list[str]) -> Iterator[Mapping[str, Any]]:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            values = [row] if isinstance(row, str) or not isinstance(row, Iterable) else list(row)
            if len(values) != len(names):
                has = counted(len(values), "values")
                raise MbtError(f"Row {number} has {has}, and needs one each for {', '.join(names)}.")
            row = dict(zip(names, values, strict=True))
        yield row


def matched(model: Parameters, rows: Any) -> tuple[list[Row], list[str]]:
    """The rows, and the names of their columns that are no parameters."""
    listed = records(rows, model.names)
    columns = {name: model.find(name) for record in listed for name in record}
    if columns and all(column is None for column in columns.values()):
        raise MbtError(f"No column is named after a parameter. Start with a header such as: {', '.join(model.names)}.")
    found, of_text = [], cache(lambda column, text: level_of(model.parameters[column], text))
    for record in listed:
        row = Row({}, [])
        for name, value in record.items():
            if (column := columns[name]) is None:
                continue
            parameter = model.parameters[column]
            level = of_text(column, value) if type(value) is str else level_of(parameter, value)
            if level is not None:
                row.cells[column] = level
            elif value is not None and str(value):
                hint = did_you_mean(str(value), [level.names[0] for level in parameter.levels])
                row.strange.append(f"`{parameter.name}` has no value `{value}`.{hint}")
        found.append(row)
    return found, [str(name) for name, column in columns.items() if column is None]


def level_of(parameter: Parameter, value: Any) -> int | None:
    """By the value itself, else by any of its names, else by a name in another case or an equal number."""
    levels, text = list(enumerate(parameter.levels)), str(value)
    for number, level in levels:
        if level.value is value or (type(level.value) is type(value) and level.names[0] == text):
            return number
    for key in (str, _loose) if value is not None else ():
        wanted = key(text)
        for number, level in levels:
            if any(wanted in (key(name), key("~" * level.negative + name)) for name in level.names):
                return number
    return next((number for number, level in levels if value is None and not level.names[0]), None)


def _loose(text: str) -> object:
    with suppress(InvalidOperation):
        if (number := Decimal(text)).is_finite():
            return number
    if len(text) > 1 and text[0] == text[-1] == '"':  # as a spreadsheet quotes it
        text = text[1:-1].replace('""', '"')
    return " ".join(text.casefold().split())
