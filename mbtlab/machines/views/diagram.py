"""A state machine as a UML diagram, in Graphviz's DOT. `layout` arranges it, and `labels` words it.

A simple state is a node, and a composite state is a cluster. Graphviz has no edges to clusters, so an arrow to a
composite state is tied to a node inside it, and clipped at the border.
"""

import graphviz

from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture
from mbtlab.machines.formats.fsm.writer import choice_lines, constant_lines, declaration, invariant_lines
from mbtlab.machines.model import Machine, State, Transition
from mbtlab.machines.model.parts import ROOT
from mbtlab.machines.views.labels import arrow_label, badge_label, declarations_label, start_label, state_label
from mbtlab.machines.views.layout import is_loop, layout_of, with_shared_labels

Attributes = dict[str, str]

_FEW_ITERATIONS = {"nslimit": "1", "nslimit1": "1", "mclimit": "0.1"}
_DOT = {"shape": "circle", "style": "filled", "fillcolor": INK, "label": "", "width": "0.16", "fixedsize": "true"}
_BAR = {**_DOT, "shape": "box", "width": "0.9", "height": "0.06"}
_HISTORY = {**_DOT, "fillcolor": PAPER, "width": "0.34", "fontsize": "11"}
_PSEUDOSTATES = {
    "end": {**_DOT, "shape": "doublecircle", "width": "0.13"},
    "choice": {**_DOT, "shape": "diamond", "fillcolor": PAPER, "width": "0.34", "height": "0.34"},
    "fork": _BAR,
    "join": _BAR,
    "history": {**_HISTORY, "label": "H"},
    "deep history": {**_HISTORY, "label": "H*"},
}


def picture(machine: Machine, marks: Marks) -> Picture:
    """The diagram, with `marks` on the states and transitions that they name."""
    return _Diagram(machine, marks).draw()


class _Diagram:
    def __init__(self, machine: Machine, marks: Marks) -> None:
        self._machine = machine
        self._marks = marks
        self._layout = layout_of(machine)
        self._graph = graphviz.Digraph()
        self._node_of = {state.name: f"s{number}" for number, state in enumerate(machine.states)} | {ROOT: "top"}
        """The node of each state. For a composite state it is the initial dot inside."""
        self._children: dict[str, list[State]] = {}
        """The states directly inside each composite state."""
        for state in machine.states:
            self._children.setdefault(state.parent, []).append(state)
        self._elements: dict[str, tuple[str, str]] = {}
        """The state or transition that each id in the picture stands for, so that it can be clicked."""

    def draw(self) -> Picture:
        machine = self._machine
        self._set_defaults()
        self._draw_inside(self._graph, machine.root)
        for number, bundle in enumerate(self._layout.bundles):
            if bundle[0].id not in self._layout.listed:
                self._draw_bundle(f"t{number}", bundle)
        declared = constant_lines(machine)
        declared += [declaration(one) for one in (*machine.variables, *machine.inputs) if one.declared]
        declared += [*invariant_lines(machine), *choice_lines(machine)]
        if declared:
            self._graph.attr(label=declarations_label(declared), labeljust="l")
        return Picture(self._graph.source, repr(machine).strip("<>"), self._elements)

    def _set_defaults(self) -> None:
        """Set the direction, the spacing and the fonts of the whole graph."""
        graph, layout = self._graph, self._layout
        direction = "LR" if layout.left_to_right else "TB"
        graph.attr(rankdir=direction, compound="true", newrank="true", bgcolor=PAPER, pad="0.15", fontname=FONT)
        if layout.is_tangled:
            graph.attr(nodesep="0.15", ranksep="0.32", **_FEW_ITERATIONS)
        else:
            graph.attr(nodesep="0.35", ranksep="0.32")
        graph.attr(splines="line" if layout.is_straight else "spline")
        graph.attr("node", fontname=FONT, fontsize="13", color=INK, fontcolor=INK)
        graph.attr("edge", fontname=FONT, fontsize="11", color=INK, fontcolor=INK, arrowhead="vee", arrowsize="0.8")

    # States

    def _draw_inside(self, graph: graphviz.Digraph, outer: State) -> None:
        """Draw what a composite state holds: its initial dot, its children, and the arrows that say where it starts."""
        children = self._children[outer.name]
        if not outer.parallel:
            graph.node(self._node_of[outer.name], **_DOT)
        for state in children:
            if state.name in self._children:
                with graph.subgraph(name=self._cluster_of(state.name)) as cluster:
                    self._draw_composite(cluster, state)
            else:
                self._draw_simple(graph, state)
        self._align_tops(outer)

        if not outer.parallel:
            self._draw_default_arrows(outer, outer.initial or (children[0].name,))
        for state in children:
            if state.is_history:
                self._draw_default_arrows(state, state.initial)

    def _align_tops(self, outer: State) -> None:
        """Keep a state's histories level with its initial dot, and its regions level with each other."""
        level = []
        for state in self._children[outer.name]:
            if state.is_history or (outer.parallel and state.name in self._children):
                level.append(self._top_node(state.name))
        if level:
            nodes = dict.fromkeys([self._top_node(outer.name), *level])
            self._graph.body.append(f"{{rank=same {' '.join(nodes)}}}\n")

    def _draw_default_arrows(self, owner: State, targets: tuple[str, ...]) -> None:
        """Draw the arrows from a composite state's initial dot, or from a history state."""
        label = {"label": start_label(owner.start)} if owner.start else {}
        for target in targets:
            self._graph.edge(self._node_of[owner.name], self._top_node(target), **label, **self._clip("lhead", target))

    def _draw_composite(self, cluster: graphviz.Digraph, state: State) -> None:
        """Draw a border around what the state holds. That of a region is dashed."""
        if state.kind == "region":
            cluster.attr(label="", style="dashed", color=FAINT, penwidth="1", margin="10")
        else:
            is_region = self._machine.tree[state.parent].parallel
            style = "rounded,filled,dashed" if is_region else "rounded,filled"
            attributes = self._state_attributes(state) | {"fillcolor": PAPER}
            cluster.attr(style=style, labeljust="l", margin="12", **attributes)
        self._draw_inside(cluster, state)

    def _draw_simple(self, graph: graphviz.Digraph, state: State) -> None:
        """Draw a state with nothing inside as a rounded box, and a pseudostate as its UML symbol."""
        attributes = self._state_attributes(state)
        if state.kind == "state":
            style = "rounded,filled,dashed" if state.hidden else "rounded,filled"
            attributes.update(shape="box", style=style, margin="0.12,0.04", height="0.42")
            if state.final:
                attributes["peripheries"] = "2"
        else:
            attributes.update(_PSEUDOSTATES[state.kind])
            if mark := self._marks.get(state.name):
                attributes["xlabel"] = badge_label(mark)
        graph.node(self._node_of[state.name], **attributes)

    def _state_attributes(self, state: State) -> Attributes:
        """A state's id, label and colours. The id is noted as that of an element."""
        id = self._node_of[state.name]
        self._elements[id] = "state", state.name
        mark = self._marks.get(state.name)
        leaving = self._machine.leaving[state.name]
        without_arrow = [one for one in leaving if not one.targets or one.id in self._layout.listed]
        return {
            "id": id,
            "label": state_label(state, mark, self._labelled(without_arrow)),
            "fillcolor": TONES[mark.tone].fill if mark else FILL,
            **_stroke(mark),
        }

    # Transitions

    def _draw_bundle(self, key: str, bundle: list[Transition]) -> None:
        """Draw the arrow that these transitions share, or one to each target if they have several."""
        first = bundle[0]
        marks = [self._marks[transition.id] for transition in bundle if transition.id in self._marks]
        stroke = _stroke(marks[0] if marks else None)
        label = arrow_label(self._labelled(bundle))
        for number, target in enumerate(first.targets):
            id = f"{key}_{number}"
            self._elements[id] = "transition", first.id
            self._draw_arrow(first.source, target, label, {"id": id, **stroke})

    def _draw_arrow(self, source: str, target: str, label: str, style: Attributes) -> None:
        layout = self._layout
        goes_up = layout.order[target] < layout.order[source]
        if self._meets_border_from_inside(source, target):
            # Graphviz cannot draw that, so the arrow goes out to a node that holds its label, and back.
            node = style["id"]
            self._graph.node(node, id=node, shape="plain", label=label)
            self._graph.edge(node, self._top_node(source), dir="none", **style, **self._clip("lhead", source))
            self._graph.edge(node, self._top_node(target), **style, **self._clip("lhead", target))
        elif goes_up and layout.keeps_order:
            # Graphviz puts an edge's tail above its head, so this one is given reversed.
            self._connect(target, source, dir="back", arrowtail="vee", label=label, **style)
        elif goes_up and not layout.left_to_right and any(map(is_loop, self._machine.leaving[source])):
            self._connect(source, target, label=label, tailport="n", **style)  # from the top, clear of the loop
        else:
            self._connect(source, target, label=label, **style)

    def _meets_border_from_inside(self, source: str, target: str) -> bool:
        """Whether one end is a composite state, and the other is that state or lies in it."""
        tree = self._machine.tree
        is_nested = source in tree.lineage(target) or target in tree.lineage(source)
        return is_nested and (source in self._children or target in self._children)

    def _connect(self, upper: str, lower: str, **style: str) -> None:
        """An edge from the bottom of one state to the top of another, with room to cross their borders."""
        clips = self._clip("ltail", upper) | self._clip("lhead", lower)
        if self._machine.state[lower].is_history:
            clips["minlen"] = "2"
        self._graph.edge(self._bottom_node(upper), self._top_node(lower), **style, **clips)

    def _labelled(self, transitions: list[Transition]) -> list[tuple[Transition, Mark | None]]:
        """A transition for each label to show, with its mark."""
        shown = with_shared_labels(self._machine, transitions, self._marks)
        return [(transition, self._marks.get(transition.id)) for transition in shown]

    # Where arrows are tied

    def _top_node(self, state: str) -> str:
        """The node that arrows to a state are tied to. A parallel state has no dot, and uses its first region's."""
        if not self._machine.tree[state].parallel or state not in self._children:
            return self._node_of[state]
        first_region = next(child for child in self._children[state] if not child.is_history)
        return self._top_node(first_region.name)

    def _bottom_node(self, state: str) -> str:
        """The node that arrows from a state are tied to: the lowest one inside it, or else its own."""
        if state not in self._children:
            return self._node_of[state]
        lowest = max(self._children[state], key=lambda child: self._layout.order[child.name])
        return self._bottom_node(lowest.name)

    def _clip(self, end: str, state: str) -> Attributes:
        """What stops an edge's `end`, which is `lhead` or `ltail`, at the state's border if it is composite."""
        if state not in self._children:
            return {}
        return {end: self._cluster_of(state), "minlen": "2"}

    def _cluster_of(self, state: str) -> str:
        return f"cluster_{self._node_of[state]}"


def _stroke(mark: Mark | None) -> Attributes:
    """The colour and width of a border or an arrow."""
    if mark:
        return {"color": TONES[mark.tone].line, "penwidth": "2.2"}
    return {"color": INK, "penwidth": "1"}
