"""Automata in Graphviz's DOT, as learning tools write them: Mealy machines, and also Moore machines and DFAs."""

import html
import re
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.dot_syntax import Attributes, Edge, Graph
from mbtlab.machines.formats.prose import distinct, like, loose_label, names_of
from mbtlab.machines.model import Machine, Output

_NO_EVENT = ("", "ε", "eps", "epsilon", "λ")
_ESCAPES = {"n": "\n", "l": "\n", "r": "\n", "N": ""}
"""What a letter after a backslash means in a label. `N` stands for the node's id, which is its name in any case."""


class _NodeLabel(NamedTuple):
    title: str
    output: str
    """What a Moore machine outputs in that state."""


def read(source: Source) -> Machine:
    graph = Graph(source.text)
    name = graph.name if len(graph.name) > 1 else ""  # `digraph G` has no real name
    builder = MachineBuilder(name, file=source.file, foreign=True)
    entered = {edge.head for edge in graph.edges}
    markers = {id for id, attributes in graph.nodes.items() if id not in entered and _is_start_marker(id, attributes)}
    names = _add_states(builder, {id: attributes for id, attributes in graph.nodes.items() if id not in markers})
    if not names:
        raise MbtError(gettext("This graph has no nodes."))

    starts = list(dict.fromkeys(names[edge.head] for edge in graph.edges if edge.tail in markers))
    start = starts[0] if starts else next(iter(names.values()))
    builder.initial(start)
    if not starts:
        builder.note(
            gettext("with no arrow from a node such as `__start0`, the machine starts at `{state}`", state=start)
        )
    elif len(starts) > 1:
        builder.unread(gettext("the second initial state `{state}`", state=starts[1]), None, steers=True)

    visible = [edge for edge in graph.edges if "invis" not in edge.attributes.get("style", "")]
    _add_edges(builder, [edge for edge in visible if edge.tail not in markers], names)
    return builder.build(literal=True)


def _add_states(builder: MachineBuilder, nodes: dict[Span, Attributes]) -> dict[str, str]:
    """Add a state for each node, and give their names by id. A label is the name, unless it is a mere number."""
    labels = {id: _node_label(attributes) for id, attributes in nodes.items()}
    names = names_of({id: "" if label.title.isdigit() else label.title for id, label in labels.items()})
    for id, attributes in nodes.items():
        is_final = attributes.get("shape") == "doublecircle" or attributes.get("peripheries") == "2"
        builder.state(like(id, names[id]), final=is_final, entry=_outputs(labels[id].output))
    return names


def _add_edges(builder: MachineBuilder, edges: list[Edge], names: dict[str, str]) -> None:
    """Add the edges' transitions. If no edge has a label, each gets an event of its own, such as `A to B`."""
    clusters = [edge.attributes[end] for edge in edges for end in ("lhead", "ltail") if end in edge.attributes]
    if clusters and clusters[0]:
        builder.unread(gettext("an edge of a cluster"), clusters[0].line, steers=True)
    has_labels = any(_label_lines(edge.attributes) for edge in edges)
    made_up_events = distinct(f"{names[edge.tail]} to {names[edge.head]}" for edge in edges)
    for edge, event in zip(edges, made_up_events, strict=True):
        source = like(edge.tail, names[edge.tail])
        if has_labels:
            _add_labelled(builder, source, names[edge.head], edge.attributes)
        else:
            builder.transition(source, names[edge.head], event)


def _add_labelled(builder: MachineBuilder, source: Span, target: str, attributes: Attributes) -> None:
    """Add an edge's transitions. Its label is one in UML, or has a line `inputs / output` for each."""
    lines = _label_lines(attributes)
    text = " ".join(lines)
    has_guard = re.search(r"(^|\s)\[.*]", text.partition("/")[0])
    has_action_line = len(lines) > 1 and lines[-1].startswith("/")
    if has_guard or has_action_line:
        label = loose_label(like(source, text))
        builder.transition(source, target, unquote(label.event), guard=label.guard, action=label.action)
        return

    is_html = attributes.get("label", "").startswith("<")
    if is_html and len(lines) == 2 and "/" not in lines[0]:  # the inputs stand above the output
        _add_mealy(builder, source, target, inputs=lines[0], output=lines[1])
        return
    for line in lines or [""]:
        inputs, _, output = line.partition(" / " if " / " in line else "/")
        _add_mealy(builder, source, target, inputs, output)


def _add_mealy(builder: MachineBuilder, source: Span, target: str, inputs: str, output: str) -> None:
    """Add a transition for each input in `a, b` or `a | b`. A comma alone is an input itself."""
    events = split(inputs, r" \| |,") if inputs.strip(", ") else [inputs.strip()]
    for event in dict.fromkeys(events):
        builder.transition(source, target, None if event in _NO_EVENT else event, action=_outputs(output.strip()))


def _outputs(text: str) -> list[Output]:
    return [Output(text)] if text else []


def _is_start_marker(id: str, attributes: Attributes) -> bool:
    """Whether the node is only there for the initial arrow to come from."""
    shape = attributes.get("shape")
    if id.startswith("__start") or shape == "point" or "invis" in attributes.get("style", ""):
        return True
    return shape in ("none", "plain", "plaintext") and "".join(_label_lines(attributes)).lower() in ("", "start")


def _node_label(attributes: Attributes) -> _NodeLabel:
    """A node's title, and its output if it is a record such as `{Idle | beep}`."""
    text = " ".join(_label_lines(attributes))
    if "record" not in attributes.get("shape", ""):
        return _NodeLabel(text, "")
    title, _, output = text.strip("{ }").partition("|")
    return _NodeLabel(title.strip(), output.strip())


def _label_lines(attributes: Attributes) -> list[str]:
    """The lines that a label shows, without its HTML tags or escapes."""
    text: str = attributes.get("label") or attributes.get("xlabel", "")
    if text.startswith("<"):
        with_breaks = re.sub(r"(?i)<br\b[^<>]*>|</tr>", "\n", text[1:-1])
        text = html.unescape(re.sub(r"<[^<>]*>", "", with_breaks))
    else:
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]
