"""A net, as text, judged by what can fire in it.

Its events must be able to fire in just the orders, and with just the values, that the solution's can. Places, goals
and assertions are the learner's own affair. `aka` gives other names that count, for events and for objects.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mbtlab.budget import Budget
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.judging.runs import Runs, partings
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark
from mbtlab.errors import MbtError, did_you_mean
from mbtlab.formats import net as nets
from mbtlab.formats.source import Source
from mbtlab.models.net import Net
from mbtlab.models.net.parts import called
from mbtlab.models.trace import Trace
from mbtlab.statespace import explore
from mbtlab.statespace.markings import way_to

__all__ = ["NEEDS_SOLUTION", "check", "read_answer", "stored"]
NEEDS_SOLUTION = True
BUDGET = Budget(states=5000)
FAULT = 0.5
"""The share of the points that a firing too many costs, and that one too few does."""


def read_answer(answer: Any) -> Net:
    """A learner's net, without waivers."""
    if not isinstance(answer, str):
        raise MbtError("Give the net as text.")
    return replace(nets.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    net = read_answer(answer)
    try:
        solution = read_answer(part.solution)
    except MbtError as error:
        raise ExerciseError(f"The solution of `{part.name}` cannot be read: {error}") from None
    glossary = Glossary([*solution.parameters, *solution.objects], part.spec.get("aka"))
    for event in (event for event in net.parameters if not glossary(event)):
        yield Remark(f"The description has no event `{event}`.{did_you_mean(event, solution.parameters)}")
    right, own = _Firings(solution, glossary), _Firings(net, glossary)
    if not right.graph.complete:
        raise ExerciseError(f"The solution of `{part.name}` has more than {BUDGET.states:,} markings.")
    yield from _differences(right, own)


class _Firings:
    """A way to a marking is its start, and then the edges."""

    def __init__(self, net: Net, glossary: Glossary) -> None:
        self.graph, self._glossary = explore(net, budget=BUDGET), glossary
        self.start: Runs = {n: (n,) for _, n in self.graph.starts}

    def following(self, runs: Runs) -> dict[str, Runs]:
        found: dict[str, Runs] = {}
        for n, run in runs.items():
            for edge in self.graph.edges(n):
                if not (move := self.graph.moves[edge]).fault:
                    values = (self._glossary(value) or value for value in move.args)
                    name = called(self._glossary(move.event) or move.event, values)
                    found.setdefault(name, {}).setdefault(self.graph.targets[edge], (*run, edge))
        return found

    def shown(self, runs: Runs) -> Trace:
        start, *edges = next(iter(runs.values()))
        return way_to(self.graph, start, *edges)


def _differences(right: _Firings, own: _Firings) -> Iterator[Remark]:
    """The shortest run that only the learner's net has, and the shortest that it lacks."""
    found, complete = partings(right, own, 4 * (BUDGET.states or 0))
    for done, name, is_missing, runs in found:
        after, event = f"After `{', '.join(done)}`" if done else "At the start", name.partition("(")[0]
        if is_missing:
            text = f"{after}, your net cannot fire `{name}`, which must be possible there."
            yield Remark(text, FAULT, f"{event} cannot fire", own.shown(runs))
        else:
            text = f"{after}, your net can fire `{name}`, which must not happen there."
            yield Remark(text, FAULT, f"{event} fires when it must not", own.shown(runs))
    if not complete and not found:
        yield Remark("The net has too many markings to check. Does a place grow without end?", 1, "unbounded")
