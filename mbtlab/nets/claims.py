"""A net's ASSERT and GOAL lines. A scan of the markings settles them, with no decision diagrams."""

from collections.abc import Iterator

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.testing.verdicts import Run, Verdict
from mbtlab.core.trace import Trace
from mbtlab.nets.markings import meeting, way_to
from mbtlab.nets.model import Net


def claims(net: Model, budget: Budget) -> Iterator[Verdict]:
    """An assertion must hold in every marking. A goal must be reachable from some INIT."""
    assert isinstance(net, Net)
    if not net.stated_properties():
        raise MbtError(
            gettext('This net has no ASSERT or GOAL line. Add one, or give a formula such as "AG !deadlock".')
        )
    graph = explore(net, budget=budget)
    for claim in net.claims():
        # One marking settles it: a witness of a goal, or a counterexample to an assertion.
        is_goal = claim in net.goals
        state = None if net.is_partial else meeting(graph, claim, is_goal)
        holds = None
        if state is not None:
            holds = is_goal
        elif graph.complete:
            holds = not is_goal
        yield Verdict(
            formula=f"{'EF' if is_goal else 'AG'} ({claim.text})",
            logic="CTL",
            name=claim.id,
            line=claim.line,
            holds=holds,
            run=None if state is None else _run(way_to(graph, state)),
            notes=(_why_unsettled(graph),) if holds is None else (),
        )


def _why_unsettled(graph: Graph) -> str:
    count = f"{len(graph):,}"
    if graph.model.unread:
        return gettext(
            "The model has parts that are not interpreted, and the {count} markings seen do not settle it.", count=count
        )
    if graph.unbounded:
        return gettext(
            "{places} can grow for ever, and the {count} markings seen do not settle it.",
            places=", ".join(graph.unbounded),
            count=count,
        )
    return gettext("The search was cut short, and the {count} markings seen do not settle it.", count=count)


def _run(trace: Trace) -> Run:
    """A trace as the rows of a counterexample: each marking, with the event that leaves it. The last has none."""
    states = [{"state": ", ".join(moment.view.active)} for moment in trace.moments]
    for state, step in zip(states, trace.steps, strict=False):
        state["event"] = str(step)
    return Run(trace.model, tuple(states), loop_start=None, inputs=("event",), trace=trace)
