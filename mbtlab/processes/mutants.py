"""The mistakes that people make when they implement a process."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mbtlab.core.logic.show import show
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.processes.model import Process
from mbtlab.suites.boundary_faults import shifts


def faults(process: Process) -> Iterator[Seed]:
    tasks = {task.id for task in process.tasks}
    for n, flow in enumerate(process.flows):
        arrow = f"the flow from {flow.source} to {flow.target}"
        rest = process.flows[:n] + process.flows[n + 1 :]
        changes = [("missing transition", f"{arrow} is missing", rest)] if flow.source and flow.target else []
        for onward in process.leaving[flow.target][:1] if flow.target in tasks else ():
            flows = with_one(process.flows, n, replace(flow, target=onward.target))
            changes.append(("wrong target", f"{flow.target} is skipped after {flow.source}", flows))
        for atom, moved, condition in shifts(flow.condition) if flow.condition and not flow.default else ():
            flows = with_one(process.flows, n, replace(flow, condition=condition))
            changes.append(("shifted boundary", f"{arrow} asks {show(moved)}, not {show(atom)}", flows))
        yield from (Seed(sort, flow.id, text, partial(replace, process, flows=flows)) for sort, text, flows in changes)
    for n, node in enumerate(process.nodes):
        if node.kind in ("and", "or") and len(process.entering[node.id]) > 1 and len(process.leaving[node.id]) == 1:
            make = partial(replace, process, nodes=with_one(process.nodes, n, replace(node, kind="xor")))
            yield Seed("sneak path", node.id, f"{node.id} does not wait for every branch", make)
