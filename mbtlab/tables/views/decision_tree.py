"""A decision tree. A leaf that no rule reaches, or that rules fight over, is marked."""

import graphviz

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.tables.model import Table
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
    nodes = [tree.root]
    for n, node in enumerate(nodes):
        if node.branches:
            graph.node(str(n), f"<{dot_text(node.question)}>", style="rounded,filled", color=INK, fillcolor=FILL)
        else:
            lines, mark = _leaf(tree.table, node)
            mark = mark or next((marks[rule.name] for rule in node.rules if rule.name in marks), None)
            look = {"color": TONES[mark.tone].line, "fillcolor": TONES[mark.tone].fill} if mark else {}
            text = "".join(f'{dot_text(line)}<br align="left"/>' for line in [*([mark.badge] if mark else []), *lines])
            graph.node(str(n), f"<{text}>", **{"color": INK, "fillcolor": PAPER} | look)
        for answer, child in node.branches:
            graph.node(key := f"a{len(nodes)}", f"<{dot_text(answer)}>", shape="plain", style="", fontsize="11")
            graph.edge(str(n), key, arrowhead="none", headport="w")
            graph.edge(key, str(len(nodes)), headport="w", weight="5")
            nodes.append(child)
    hit = {rule.name for node in nodes for rule in node.rules}
    if dead := [rule.name for rule in tree.table.rules if rule.name not in hit]:
        text = f"{Mark('error', 'never hit').badge}: {', '.join(dead)}"
        graph.attr(label=f"<{dot_text(text)}>", fontname=FONT, fontsize="12", fontcolor=TONES["error"].line)
    return Picture(graph.source, repr(tree).strip("<>"))


def _leaf(table: Table, node: Node) -> tuple[list[str], Mark | None]:
    lines = [f"{rule.name}: {'; '.join(say(table, rule.outputs))}" for rule in node.rules]
    if not lines and table.defaults:
        return [f"else: {'; '.join(say(table, table.defaults))}"], None
    if not lines:
        return [], Mark("note" if table.collects else "error", "no rule")
    if table.collects or not lines[1:]:
        return lines, None
    if len({outputs_key(rule.outputs) for rule in node.rules}) > 1:
        return lines, Mark("error", "conflict")
    return lines, Mark("error" if table.policy == "UNIQUE" else "warning", "overlap")
