"""A decision tree. A leaf that no rule reaches, or that rules fight over, is marked."""

import graphviz

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.deciding import say
from mbtlab.tables.model.parts import outputs_key
from mbtlab.tables.model.tree import DecisionTree, Node


def html(tree: DecisionTree) -> str:
    return pictures.html(picture(tree, {}))


def picture(tree: DecisionTree, marks: Marks) -> Picture:
    graph = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.1", "rankdir": "LR", "ordering": "out"})
    graph.attr(nodesep="0.12", ranksep="0.22")
    graph.attr("node", shape="box", style="filled", fontname=FONT, fontsize="12", fontcolor=INK, height="0.34")
    graph.attr("edge", fontname=FONT, fontsize="11", color=INK, fontcolor=INK, arrowhead="vee", arrowsize="0.7")
    nodes = [tree.root]  # numbered as they are found, breadth first
    for number, node in enumerate(nodes):
        if node.branches:
            graph.node(str(number), f"<{dot_text(node.question)}>", style="rounded,filled", color=INK, fillcolor=FILL)
        else:
            _add_leaf(graph, str(number), tree.table, node, marks)
        for answer, child in node.branches:
            # An answer is a small node of its own, which lines up better than a label on the edge.
            answer_key = f"a{len(nodes)}"
            graph.node(answer_key, f"<{dot_text(answer)}>", shape="plain", style="", fontsize="11")
            graph.edge(str(number), answer_key, arrowhead="none", headport="w")
            graph.edge(answer_key, str(len(nodes)), headport="w", weight="5")
            nodes.append(child)
    hit = {rule.name for node in nodes for rule in node.rules}
    dead = [rule.name for rule in tree.table.rules if rule.name not in hit]
    if dead:
        text = f"{Mark('error', gettext('never hit')).badge}: {', '.join(dead)}"
        graph.attr(label=f"<{dot_text(text)}>", fontname=FONT, fontsize="12", fontcolor=TONES["error"].line)
    return Picture(graph.source, repr(tree).strip("<>"))


def _add_leaf(graph: graphviz.Digraph, key: str, table: TableData, leaf: Node, marks: Marks) -> None:
    lines = [f"{rule.name}: {'; '.join(say(table, rule.outputs))}" for rule in leaf.rules]
    if not lines and table.defaults:
        lines = [f"else: {'; '.join(say(table, table.defaults))}"]
    mark = _fault(table, leaf) or next((marks[rule.name] for rule in leaf.rules if rule.name in marks), None)
    color, fill = INK, PAPER
    if mark:
        color, fill = TONES[mark.tone].line, TONES[mark.tone].fill
        lines.insert(0, mark.badge)
    text = "".join(f'{dot_text(line)}<br align="left"/>' for line in lines)
    graph.node(key, f"<{text}>", color=color, fillcolor=fill)


def _fault(table: TableData, leaf: Node) -> Mark | None:
    """The mark for a gap, a conflict or an overlap at this leaf."""
    if not leaf.rules and not table.defaults:
        return Mark("note" if table.collects else "error", gettext("no rule"))
    if table.collects or len(leaf.rules) <= 1:
        return None
    if len({outputs_key(rule.outputs) for rule in leaf.rules}) > 1:
        return Mark("error", gettext("conflict"))
    return Mark("error" if table.policy == "UNIQUE" else "warning", gettext("overlap"))
