"""Proof that places of a net grow without bound: steps that leave more tokens than they found, and so can repeat."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from mbtlab.nets.model.conditions import lookups
from mbtlab.nets.model.counting import Counting

if TYPE_CHECKING:
    from mbtlab.core.statespace.graph import Graph


def growing(graph: Graph, markings: Iterable[int], effort: int) -> dict[str, tuple[int, int]]:
    """For each place, two markings on one path: the later has more there, and no fewer anywhere.

    Places that the steps between them inhibit, reset or count must not have changed.
    """
    stepper, found = cast(Counting, graph.stepper), dict[str, tuple[int, int]]()
    watched = {
        rule.id: sum({stepper.mask(arc)[0] for arc in (*rule.inhibitors, *rule.resets, *lookups(rule.guard))})
        for rule in stepper.net.rules
    }
    for n in markings:
        later, earlier, fixed = graph.configurations[n], n, 0
        while (edge := graph.found_by[earlier]) >= 0:
            if not (effort := effort - 1):
                return found
            earlier, fixed = graph.source(edge), fixed | watched[graph.moves[edge].fired[0]]
            before = graph.configurations[earlier]
            assert isinstance(later, int) and isinstance(before, int)
            if stepper.covers(later, before) and not (later - before) & fixed:
                for token in stepper.tokens(later - before):
                    found.setdefault(token.place, (earlier, n))
                break
    return found
