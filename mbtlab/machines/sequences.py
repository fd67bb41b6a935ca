"""Criteria whose items are transitions in a row: n-switch coverage and round trips."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, product

from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Move, View
from mbtlab.core.testing.criterion import Criterion
from mbtlab.machines.model import Machine, Transition

Path = tuple[Transition, ...]
Row = tuple[str, ...]
"""The ids of a path's transitions."""


class Sequences(Criterion):
    """It remembers the longest end of the run that could still grow into an item. A refusal breaks the row."""

    def __init__(self, flat: Machine, paths: Iterable[Path], *, marked: bool) -> None:
        """`marked` says that the transitions have the ids that they have on the user's picture."""
        super().__init__(flat)
        self._item_of: dict[Row, str] = {}
        for path in paths:
            row = tuple(t.id for t in path)
            self._item_of[row] = self.add(path_label(*path), *(row if marked else ()))
        self._row_of = {item: row for row, item in self._item_of.items()}
        self._beginnings = {row[:size] for row in self._item_of for size in range(len(row))} | {()}

    def advance(self, memory: Row | None, move: Move, before: View, after: View) -> tuple[Row, Iterable[str]]:
        if move.fault:
            return (), ()
        recent = memory or ()
        items = []
        for name in move.fired:
            recent = (*recent, name)
            endings = [recent[start:] for start in range(len(recent) + 1)]  # longest first, down to the empty one
            items += [self._item_of[ending] for ending in endings if ending in self._item_of]
            recent = next(ending for ending in endings if ending in self._beginnings)
        return recent, items

    def reason(self, item: str, seen: Collection[str]) -> str:
        for name in self._row_of[item]:
            if name not in seen:
                return gettext("{id} never fires", id=name)
        return gettext("the guards never let them follow one another")


def path_label(*path: Transition) -> str:
    """`Off -press-> On -press-> Off (T1, T2)`."""
    hops = "".join(f" -{t.event or ''}-> {t.target}" for t in path)
    return f"{path[0].source}{hops} ({', '.join(t.id for t in path)})"


def paths_of_length(flat: Machine, length: int) -> Iterator[Path]:
    """Every chain of so many valid transitions, whatever their guards, depth first."""
    stack: list[Path] = [(t,) for t in reversed(flat.transitions) if not t.rejects]
    while stack:
        path = stack.pop()
        if len(path) == length:
            yield path
        else:
            stack += [(*path, t) for t in reversed(flat.leaving[path[-1].target]) if not t.rejects]


def round_trips(flat: Machine) -> Iterator[Path]:
    """Every loop that visits no state twice, once from each of its states."""
    import networkx

    # networkx walks sets, and only numbers come out of those in a fixed order.
    number = {state.name: index for index, state in enumerate(flat.states)}
    between: dict[tuple[int, int], list[Transition]] = {}
    for t in flat.transitions:
        if not t.rejects:
            between.setdefault((number[t.source], number[t.target]), []).append(t)
    for cycle in networkx.simple_cycles(networkx.DiGraph(list(between))):
        choices = [between[hop] for hop in pairwise([*cycle, cycle[0]])]
        for loop in product(*choices):
            for start, first in enumerate(loop):
                if flat.state[first.source].kind == "state":
                    yield loop[start:] + loop[:start]
