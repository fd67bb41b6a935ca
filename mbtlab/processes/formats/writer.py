"""A process in the text form."""

import re
from collections.abc import Iterator

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_lines, with_elements
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.model import Requirement
from mbtlab.processes.formats.reader import NODES
from mbtlab.processes.model import Flow, Node, Process


def process_text(process: Process) -> str:
    if process.unread:
        raise MbtError(gettext("The text form cannot say {what}.", what=process.unread[0].what), process.unread[0].line)
    if loose := [flow for flow in (*process.flows, *process.messages) if not (flow.source and flow.target)]:
        raise MbtError(
            gettext("The flow `{id}` dangles, which the text form cannot say.", id=loose[0].id), loose[0].line
        )
    lines = [f"process {name_text(process.name)}" if process.name else "process"]
    lines += [f"input {name_text(var.name)}: {var.domain}" for var in process.inputs if OTHER not in var.domain.values]
    if any(not node.pool for node in process.nodes):
        lines += _pool_contents(process, "")
    for pool in process.pools:
        lines += [f"pool {name_text(pool.id)}", *_pool_contents(process, pool.id)]
    lines.append("")
    lines += [_arrow(flow, "->") for flow in process.flows]
    lines += [_arrow(message, "~>") for message in process.messages]
    for waiver in process.waivers:
        if waiver.line:
            lines.append(f"allow {waiver.rule} {', '.join(map(name_text, waiver.elements))} : {waiver.reason}")
    lines += requirement_lines(_requirements(process))
    return "\n".join(lines) + "\n"


def _requirements(process: Process) -> list[Requirement]:
    """Flows are named by their ends. Where two share those, they go by the numbers that the reader will give them."""
    names = {flow.id: [f"F{number}"] for number, flow in enumerate(process.flows, 1)}
    names |= {message.id: [f"M{number}"] for number, message in enumerate(process.messages, 1)}
    names |= {id: [arrow] for arrow, id in process.arrows.items()}
    return [with_elements(one, names) for one in process.requirements]


def _pool_contents(process: Process, pool: str) -> Iterator[str]:
    nodes = [node for node in process.nodes if node.pool == pool and not node.parent]
    yield from _declared(process, [node for node in nodes if not node.lane], "")
    for lane in process.lanes:
        if lane.pool == pool:
            yield f"lane {name_text(lane.name or lane.id)}"
            yield from _declared(process, [node for node in nodes if node.lane == lane.id], "  ")


def _declared(process: Process, nodes: list[Node], indent: str) -> Iterator[str]:
    """The lines that declare these nodes, and all that they hold."""
    words = {meaning: word for word, meaning in NODES.items()}
    for node in nodes:
        kind = "catch" if node.kind == "boundary" and node.type != "error" else node.kind
        word = words.get((kind, "" if kind == "task" else node.type))
        if not word:
            raise MbtError(gettext("The text form cannot say what `{id}` is.", id=node.id), node.line)
        line = f"{indent}{word} {name_text(node.id)}"
        if node.host:
            line += f" {_attachment(node)} {name_text(node.host)}"
        if details := [*node.checks, *filter(None, [node.code])]:
            line += f" : {'; '.join(map(name_text, details))}"
        if node.id in process.inside:
            yield from (f"{line} {{", *_declared(process, process.inside[node.id], f"{indent}  "), f"{indent}}}")
        else:
            yield line


def _attachment(event: Node) -> str:
    if event.interrupts:
        return "interrupts"
    return "repeats during" if event.repeats else "during"


def _arrow(flow: Flow, arrow: str) -> str:
    label = name_text(flow.name) if flow.name else ""
    if flow.default:
        label += " [else]"
    elif flow.condition is not None:
        label += f" [{show(flow.condition)}]"
    elif flow.prose:
        label = f"[{label or name_text(flow.target)}]"
    line = f"{name_text(flow.source)} {arrow} {name_text(flow.target)}"
    return f"{line} : {label.strip()}" if label else line


def name_text(name: str) -> str:
    """In quotes if it has a sign or a keyword that the reader would take for syntax."""
    has_plain_signs = re.fullmatch(r"\w[\w?.' -]*", name)
    has_keyword = re.search(r"(?i)\b(interrupts|during|start|end|else)\b", name)
    return name if has_plain_signs and not has_keyword else quote(name)
