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
from mbtlab.core.messages import gettext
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
        raise MbtError(gettext("Give the net as text."))
    return replace(nets.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    net = read_answer(answer)
    try:
        solution = read_answer(part.solution)
    except MbtError as error:
        raise part.unreadable_solution(error) from None
    glossary = Glossary([*solution.parameters, *solution.objects], part.spec.get("aka"))
    for event in net.parameters:
        if not glossary(event):
            text = gettext("The description has no event `{event}`.", event=event)
            yield Remark(text + did_you_mean(event, solution.parameters))

    right = _Firings(solution, glossary)
    own = _Firings(net, glossary)
    if not right.graph.complete:
        raise ExerciseError(
            gettext("The solution of `{part}` has more than {most:,} markings.", part=part.name, most=BUDGET.states)
        )
    found, is_complete = partings(right, own, _MAX_PAIRS)
    if found:
        wrong_events = sum(_is_wrong(event, right, own, found) for event in solution.parameters)
        lost = max(wrong_events, 1) / len(solution.parameters)
        for parting in found:
            yield _remark(parting, own, lost / len(found))
    elif not is_complete:
        yield Remark(
            gettext("The net has too many markings to check. Does a place grow without end?"), 1, gettext("unbounded")
        )


class _Firings:
    """What a net can fire, in the exercise's names. A way to a marking is its start, and then the edges."""

    def __init__(self, net: Net, glossary: Glossary) -> None:
        self.net = net
        self.glossary = glossary
        self.graph = explore(net, budget=BUDGET)
        self.start: Runs = {marking: (marking,) for _, marking in self.graph.starts}

    def following(self, runs: Runs) -> dict[str, Runs]:
        """For each firing that can come next, such as `pay(ann)`, the runs that go on with it."""
        found: dict[str, Runs] = {}
        for marking, way in runs.items():
            for edge in self.graph.edges(marking):
                move = self.graph.moves[edge]
                if not move.fault:
                    values = (self.glossary(value) or value for value in move.args)
                    firing = called(self.glossary(move.event) or move.event, values)
                    found.setdefault(firing, {}).setdefault(self.graph.targets[edge], (*way, edge))
        return found

    def shown(self, runs: Runs) -> Trace:
        """The first of these runs, to draw."""
        start, *edges = next(iter(runs.values()))
        return way_to(self.graph, start, *edges)


def _is_wrong(event: str, right: _Firings, own: _Firings, found: list[Parting]) -> bool:
    """Whether the learner's transitions for one event are at fault.

    They are tried among the solution's other transitions, so that mending one event never costs for another.
    """
    solution = right.net
    transitions = [one for one in own.net.rules if own.glossary(one.event) == event]
    if not all(_fits(transition, solution) for transition in transitions):
        # Those on places of the learner's own cannot be tried in the solution. The wrong runs speak for them.
        firings = [firing for parting in found for firing in (*parting.done, parting.step)]
        return event in map(_event_of, firings)

    others = [one for one in solution.rules if one.event != event]
    try:
        mixed = replace(solution, rules=(*others, *transitions), places={**own.net.places, **solution.places})
        mixed_firings = _Firings(mixed, own.glossary)
    except MbtError:
        return True
    differences, is_complete = partings(right, mixed_firings, _MAX_PAIRS)
    return bool(differences) or not is_complete


def _fits(transition: Transition, net: Net) -> bool:
    """Whether the net has each place that the transition uses, with tokens of the same length."""
    return all(net.places.get(arc.place) == len(arc.terms) for arc in transition.arcs)


def _event_of(firing: str) -> str:
    """`pay`, of `pay(ann)`."""
    return firing.partition("(")[0]


def _remark(parting: Parting, own: _Firings, lost: float) -> Remark:
    places = {"steps": ", ".join(parting.done), "firing": parting.step}
    if parting.is_missing:
        mistake = gettext("{event} cannot fire", event=_event_of(parting.step))
        if parting.done:
            text = gettext("After `{steps}`, your net cannot fire `{firing}`, which must be possible there.", **places)
        else:
            text = gettext("At the start, your net cannot fire `{firing}`, which must be possible there.", **places)
    else:
        mistake = gettext("{event} fires when it must not", event=_event_of(parting.step))
        if parting.done:
            text = gettext("After `{steps}`, your net can fire `{firing}`, which must not happen there.", **places)
        else:
            text = gettext("At the start, your net can fire `{firing}`, which must not happen there.", **places)
    return Remark(text, lost, mistake, own.shown(parting.runs))


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
