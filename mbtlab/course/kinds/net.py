"""A net, as text, judged by what can fire in it.

Its events must be able to fire in just the orders, and with just the values, that the solution's can. Places, goals
and assertions are the learner's own affair. `aka` gives other names that count, for events and for objects.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.statespace import explore
from mbtlab.core.trace import Trace
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.judging.runs import Parting, Runs, partings
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark
from mbtlab.nets import formats as nets
from mbtlab.nets.markings import way_to
from mbtlab.nets.model import Net
from mbtlab.nets.model.parts import Transition, called

BUDGET = Budget(states=5000)
_MAX_PAIRS = 20_000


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
    found, complete = partings(right, own, _MAX_PAIRS)
    if found:
        lost = _share_of_wrong_events(solution, net, glossary, right, found)
        yield from (_remark(parting, own, lost / len(found)) for parting in found)
    elif not complete:
        yield Remark("The net has too many markings to check. Does a place grow without end?", 1, "unbounded")


def _share_of_wrong_events(solution: Net, net: Net, glossary: Glossary, right: _Firings, found: list[Parting]) -> float:
    """Each event's rules are tried among the solution's others, so that mending one never costs for another."""
    wrong = 0
    for event in solution.parameters:
        own = [rule for rule in net.rules if glossary(rule.event) == event]
        if all(solution.places.get(arc.place) == len(arc.terms) for rule in own for arc in rule.arcs):
            others = [rule for rule in solution.rules if rule.event != event]
            wrong += not _fires_alike(right, solution, (*others, *own), net, glossary)
        else:
            # Rules on places of the learner's own cannot be tried in the solution. The wrong runs speak for them.
            steps = [step for parting in found for step in (*parting.done, parting.step)]
            wrong += any(step.partition("(")[0] == event for step in steps)
    return max(wrong, 1) / len(solution.parameters)


def _fires_alike(right: _Firings, solution: Net, rules: tuple[Transition, ...], net: Net, glossary: Glossary) -> bool:
    try:
        mixed = _Firings(replace(solution, rules=rules, places={**net.places, **solution.places}), glossary)
    except MbtError:
        return False
    found, complete = partings(right, mixed, _MAX_PAIRS)
    return complete and not found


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


def _remark(parting: Parting, own: _Firings, lost: float) -> Remark:
    done, name, is_missing, runs = parting
    after, event = f"After `{', '.join(done)}`" if done else "At the start", name.partition("(")[0]
    if is_missing:
        text = f"{after}, your net cannot fire `{name}`, which must be possible there."
        return Remark(text, lost, f"{event} cannot fire", own.shown(runs))
    text = f"{after}, your net can fire `{name}`, which must not happen there."
    return Remark(text, lost, f"{event} fires when it must not", own.shown(runs))


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
