"""A net's ASSERT and GOAL lines. A scan of the markings settles them, with no decision diagrams."""

from collections.abc import Iterator

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model
from mbtlab.core.statespace import explore
from mbtlab.core.testing.verdicts import Run, Verdict
from mbtlab.core.trace import Trace
from mbtlab.nets.markings import meeting, way_to
from mbtlab.nets.model import Net


def claims(net: Model, budget: Budget) -> Iterator[Verdict]:
    """An assertion must hold in every marking. A goal must be reachable from some INIT."""
    assert isinstance(net, Net)
    if not net.stated_properties():
        raise MbtError('This net has no ASSERT or GOAL line. Add one, or give a formula such as "AG !deadlock".')
    graph = explore(net, budget=budget)
    cause = f"{', '.join(graph.unbounded)} can grow for ever" if graph.unbounded else "The search was cut short"
    cause = "The model has parts that are not interpreted" if net.unread else cause
    for claim in sorted((*net.assertions, *net.goals), key=lambda claim: claim.line or 0):
        is_goal = claim in net.goals
        n = None if net.is_partial else next(meeting(graph, claim, is_goal), None)
        holds = is_goal if n is not None else not is_goal if graph.complete else None
        unsettled = f"{cause}, and the {len(graph):,} markings seen do not settle it."
        yield Verdict(
            formula=f"{'EF' if is_goal else 'AG'} ({claim.text})",
            logic="CTL",
            name=claim.id,
            line=claim.line,
            holds=holds,
            run=None if n is None else _run(way_to(graph, n)),
            notes=(unsettled,) if holds is None else (),
        )


def _run(trace: Trace) -> Run:
    states = [{"state": ", ".join(moment.view.active)} for moment in trace.moments]
    for state, step in zip(states, trace.steps, strict=False):
        state["event"] = str(step)
    return Run(trace.model, tuple(states), None, ("event",), trace)
