"""A table of tests, with a value for each parameter in each row."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.sheets import csv_bytes, excel_bytes
from mbtlab.core.files.surplus import surplus
from mbtlab.core.files.writing import StrPath, write_file
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Shown
from mbtlab.core.terms import term
from mbtlab.inputs.arrays.chance import Ints
from mbtlab.inputs.goals import Combination, Goals
from mbtlab.inputs.measuring import TupleCoverage
from mbtlab.inputs.model import Level, Parameters
from mbtlab.inputs.pict.rows import tsv_text

if TYPE_CHECKING:
    import pandas


_MOST_SHOWN = 50


@dataclass(frozen=True, eq=False, repr=False)
class Design(Shown, Sequence[tuple[Any, ...]]):
    """A sequence of tuples, so `pytest.mark.parametrize(design.names, design)` runs a test for each."""

    goals: Goals
    """What the rows were checked to cover."""
    strategy: str
    levels: Ints
    lower_bound: int | None
    """No suite that does the same has fewer rows. None for a strategy that does not seek few rows."""
    notes: tuple[str, ...] = ()

    @property
    def model(self) -> Parameters:
        return self.goals.model

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names

    @property
    def minimal(self) -> bool:
        return len(self) == self.lower_bound

    @property
    def ruled_out(self) -> tuple[Combination, ...]:
        """The tuples that no valid row can hold."""
        return self.goals.ruled_out

    def coverage(self, strength: int | None = None) -> TupleCoverage:
        """What the rows cover, at the strength that they were made for unless another is given."""
        if strength is None or strength == self.goals.strength:
            return TupleCoverage(self.goals, self.levels)
        return TupleCoverage(Goals(self.model, strength), self.levels)

    @cached_property
    def _cells(self) -> list[list[tuple[Level, str]]]:
        """Each cell's level, and the name whose turn it is."""
        columns = []
        for parameter, numbers in zip(self.model.parameters, self.levels.T.tolist(), strict=True):
            turns, column = Counter[int](), []
            for number in numbers:
                level = parameter.levels[number]
                column.append((level, level.names[turns[number] % len(level.names)]))
                turns[number] += 1
            columns.append(column)
        return list(map(list, zip(*columns, strict=True)))

    @cached_property
    def _values(self) -> list[tuple[Any, ...]]:
        """Each row's values. Where it is an alias's turn, the alias is the value."""
        return [tuple(level.value if name == level.names[0] else name for level, name in row) for row in self._cells]

    def __getitem__(self, index: Any) -> Any:
        return self._values[index]

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def invalid(self) -> list[str | None]:
        """For each row, the parameter whose value is negative, if there is one."""
        named = (zip(self.names, row, strict=True) for row in self._cells)
        return [next((name for name, (level, _) in row if level.negative), None) for row in named]

    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip(self.names, row, strict=True)) for row in self._values]

    def written(self, negative: str = "~") -> list[list[str]]:
        """The rows as text, with the sign `negative` before each negative value."""
        return [[level.marked(name, negative) for level, name in row] for row in self._cells]

    def first_written(self, count: int) -> list[list[str]]:
        return replace(self, levels=self.levels[:count]).written()

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self._values, columns=list(self.names))

    def to_tsv(self, negative: str = "~") -> str:
        return tsv_text([self.names, *self.written(negative)])

    def to_json(self, negative: str = "~") -> dict[str, Any]:
        return {
            "parameters": list(self.names),
            "rows": self.written(negative),
            "minimal": self.minimal,
            "lower_bound": self.lower_bound,
            "strategy": self.strategy,
            "tuples": self.goals.needed,
            "ruled_out": [one.to_json() for one in self.ruled_out],
            "notes": list(self.notes),
        }

    def save(self, path: StrPath, negative: str = "~") -> None:
        """As .tsv or .txt (PICT's output), .csv, .xlsx or .json."""
        suffix, table = Path(path).suffix.lower(), [list(self.names), *self.written(negative)]
        if suffix in (".tsv", ".txt"):
            write_file(path, tsv_text(table), surplus=lambda _, old, new: surplus(".tsv", old, new))
        elif suffix in (".csv", ".xlsx"):
            write_file(path, csv_bytes(table) if suffix == ".csv" else excel_bytes({"tests": table}))
        elif suffix == ".json":
            write_file(path, json.dumps(self.to_json(negative), ensure_ascii=False))
        else:
            raise MbtError(gettext("Rows are saved as .tsv, .txt, .csv, .xlsx or .json."), file=str(path))

    @property
    def summary(self) -> str:
        """The size of the design, what it covers, and whether it could be smaller."""
        text = ngettext(
            "{strategy}: {count} row, with all {tuples}.",
            "{strategy}: {count} rows, with all {tuples}.",
            len(self),
            strategy=term(self.strategy).capitalize(),
            tuples=self.goals.needed_in_words,
        )
        text += self.goals.exclusions
        if self.minimal:
            text += " " + gettext("The suite is minimal.")
        elif self.lower_bound is not None:
            text += " " + gettext(
                "A smaller suite may exist, but none with fewer than {rows:,} rows.", rows=self.lower_bound
            )
        return text

    def __repr__(self) -> str:
        table = tsv_text([self.names, *self.first_written(_MOST_SHOWN)]).removesuffix("\n")
        lines = [self.summary, *self.notes, table]
        if len(self) > _MOST_SHOWN:
            lines.append(gettext("… and {number:,} more", number=len(self) - _MOST_SHOWN))
        return "\n".join(lines)
