"""The column of each node in a layout: longest-path layering, once the flows that lead back are left out."""

from graphlib import TopologicalSorter

from mbtlab.core.statespace.search import reachable
from mbtlab.processes.model.structure import Process

_Precedence = dict[str, dict[str, int]]
"""For each node, those that come before it, and by how many columns at least."""


def columns(process: Process) -> dict[str, int]:
    # A boundary event has no column of its own: its activity stands for it.
    owner = {node.id: node.host if node.host in process.node else node.id for node in process.nodes}
    before = _without_cycles(process, _successors(process, owner))

    # A message arrives no further left than it was sent, unless that would close a cycle.
    for message in process.messages:
        if message.source in owner and message.target in owner:
            sender = owner[_outermost(process, message.source)]
            receiver = owner[_outermost(process, message.target)]
            if receiver not in reachable([sender], before.__getitem__):
                before[receiver][sender] = 0

    column: dict[str, int] = {}
    for name in TopologicalSorter(before).static_order():
        column[name] = max((column[earlier] + distance for earlier, distance in before[name].items()), default=0)
    return column


def _outermost(process: Process, name: str) -> str:
    return [name, *process.ancestors(name)][-1]


def _successors(process: Process, owner: dict[str, str]) -> dict[str, list[str]]:
    """Where the flows and links of each node lead. By `owner`, a boundary event counts as its activity."""
    successors: dict[str, list[str]] = {name: [] for name in owner}
    for flow in process.flows:
        if flow.source and flow.target:
            successors[owner[flow.source]].append(owner[flow.target])
    for node in process.nodes:
        if node.kind == "throw" and (catcher := process.catcher(node)):
            successors[owner[node.id]].append(owner[catcher.id])
    return successors


def _without_cycles(process: Process, successors: dict[str, list[str]]) -> _Precedence:
    """A depth-first search that keeps every edge but the back edges, which lead to a node on its current path."""
    before: _Precedence = {}
    for root in process.starts_first():
        if root.id in before:
            continue
        before[root.id] = {}
        path = {root.id: iter(successors[root.id])}  # each node on it, with the successors that are left to try
        while path:
            name = next(reversed(path))
            target = next(path[name], None)
            if target is None:
                del path[name]
            elif target not in path:
                if target not in before:
                    before[target] = {}
                    path[target] = iter(successors[target])
                before[target][name] = 1
    return before
