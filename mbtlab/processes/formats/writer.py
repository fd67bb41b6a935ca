"""A process in the text form."""

import re
from collections.abc import Iterator

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.processes.formats.reader import NODES
from mbtlab.processes.model import Flow, Node, Process


def process_text(process: Process) -> str:
    if process.unread:
        raise MbtError(f"The text form cannot say {process.unread[0].what}.", process.unread[0].line)
    if loose := [flow for flow in (*process.flows, *process.messages) if not (flow.source and flow.target)]:
        raise MbtError(f"The flow `{loose[0].id}` dangles, which the text form cannot say.", loose[0].line)
    lines = [f"process {_name(process.name)}" if process.name else "process"]
    lines += [f"input {_name(v.name)}: {v.domain}" for v in process.inputs if OTHER not in v.domain.values]
    for pool in dict.fromkeys([*("" for n in process.nodes if not n.pool), *(pool.id for pool in process.pools)]):
        if pool:
            lines.append(f"pool {_name(pool)}")
        top = [node for node in process.nodes if node.pool == pool and not node.parent]
        lines += _declared(process, [node for node in top if not node.lane], "")
        for lane in (lane for lane in process.lanes if lane.pool == pool):
            lines += [f"lane {_name(lane.name or lane.id)}"]
            lines += _declared(process, [node for node in top if node.lane == lane.id], "  ")
    lines += ["", *(_arrow(flow, "->") for flow in process.flows), *(_arrow(m, "~>") for m in process.messages)]
    lines += [f"allow {w.rule} {', '.join(map(_name, w.elements))} : {w.reason}" for w in process.waivers if w.line]
    return "\n".join(lines) + "\n"


def _declared(process: Process, nodes: list[Node], indent: str) -> Iterator[str]:
    words = {meaning: word for word, meaning in NODES.items()}
    for node in nodes:
        kind = "catch" if node.kind == "boundary" and node.type != "error" else node.kind
        word = words.get((kind, "" if kind == "task" else node.type))
        if not word:
            raise MbtError(f"The text form cannot say what `{node.id}` is.", node.line)
        line = f"{indent}{word} {_name(node.id)}"
        if node.host:
            line += f" {'interrupts' if node.interrupts else 'repeats ' * node.repeats + 'during'} {_name(node.host)}"
        if details := [*node.checks, *filter(None, [node.code])]:
            line += f" : {'; '.join(map(_name, details))}"
        if node.id in process.inside:
            yield from (f"{line} {{", *_declared(process, process.inside[node.id], f"{indent}  "), f"{indent}}}")
        else:
            yield line


def _arrow(flow: Flow, arrow: str) -> str:
    name = _name(flow.name) if flow.name else ""
    if flow.default or flow.condition is not None:
        name += f" [{'else' if flow.default or flow.condition is None else show(flow.condition)}]"
    elif flow.prose:
        name = f"[{name or _name(flow.target)}]"
    return f"{_name(flow.source)} {arrow} {_name(flow.target)}" + f" : {name.strip()}" * bool(name)


def _name(name: str) -> str:
    is_plain = re.fullmatch(r"\w[\w?.' -]*", name) and not re.search(
        r"(?i)\b(interrupts|during|start|end|else)\b", name
    )
    return name if is_plain else quote(name)
