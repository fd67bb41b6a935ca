"""The mistakes that people make when they implement a process."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.processes.model import Flow, Process
from mbtlab.suites.boundary_faults import shifts


def faults(process: Process) -> Iterator[Seed]:
    tasks = {task.id for task in process.tasks}
    for index in range(len(process.flows)):
        yield from _flow_faults(process, index, tasks)
    yield from _hasty_joins(process)


def _flow_faults(process: Process, index: int, tasks: set[str]) -> Iterator[Seed]:
    """One flow is missing, skips the task that it leads to, or has a limit in its condition moved."""
    flow = process.flows[index]
    ends = {"source": flow.source, "target": flow.target}

    def seed(operator: str, change: str, flows: tuple[Flow, ...]) -> Seed:
        return Seed(operator, flow.id, change, partial(replace, process, flows=flows))

    if flow.source and flow.target:
        others = process.flows[:index] + process.flows[index + 1 :]
        yield seed("missing transition", gettext("the flow from {source} to {target} is missing", **ends), others)
    if flow.target in tasks and process.leaving[flow.target]:
        skipping = replace(flow, target=process.leaving[flow.target][0].target)
        change = gettext("{target} is skipped after {source}", **ends)
        yield seed("wrong target", change, with_one(process.flows, index, skipping))
    if flow.condition and not flow.default:
        for right, wrong, condition in shifts(flow.condition):
            change = gettext(
                "the flow from {source} to {target} asks {wrong}, not {right}",
                wrong=show(wrong),
                right=show(right),
                **ends,
            )
            yield seed("shifted boundary", change, with_one(process.flows, index, replace(flow, condition=condition)))


def _hasty_joins(process: Process) -> Iterator[Seed]:
    """A join lets each token through, as an exclusive gateway does."""
    for index, node in enumerate(process.nodes):
        is_join = len(process.entering[node.id]) > 1 and len(process.leaving[node.id]) == 1
        if is_join and node.kind in ("and", "or"):
            nodes = with_one(process.nodes, index, replace(node, kind="xor"))
            change = gettext("{join} does not wait for every branch", join=node.id)
            yield Seed("sneak path", node.id, change, partial(replace, process, nodes=nodes))
