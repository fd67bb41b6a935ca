"""Criteria whose items are transitions in a row."""

from collections.abc import Collection, Iterable

from mbtlab.core.model import Model
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import Criterion

Row = tuple[str, ...]


class Sequences(Criterion):
    """It remembers the longest end of the run that could still grow into an item. A refusal breaks the row."""

    def __init__(self, model: Model, rows: Iterable[tuple[Row, str]], *, marked: bool = True) -> None:
        """`marked` says that the names in the rows are those on the user's picture."""
        super().__init__(model)
        self._labels = {row: self.add(label, *(row if marked else ())) for row, label in rows}
        self._rows = {label: row for row, label in self._labels.items()}
        self._beginnings = {row[:size] for row in self._labels for size in range(len(row))} | {()}

    def advance(self, memory: Row | None, move: Move, before: View, after: View) -> tuple[Row, Iterable[str]]:
        if move.fault:
            return (), ()
        memory, items = memory or (), []
        for name in move.fired:
            ends = [(*memory, name)[start:] for start in range(len(memory) + 2)]
            items += [self._labels[end] for end in ends if end in self._labels]
            memory = next(end for end in ends if end in self._beginnings)
        return memory, items

    def reason(self, item: str, seen: Collection[str]) -> str:
        dead = [name for name in self._rows[item] if name not in seen]
        return f"{dead[0]} never fires" if dead else "the guards never let them follow one another"
