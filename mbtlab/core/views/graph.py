"""A reachability graph: each configuration that a model can be in."""

import graphviz

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import spell, spell_values
from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.core.statespace import Graph

MAX_SHOWN, MAX_DRAWN = 40, 300


def picture(graph: Graph, marks: Marks) -> Picture:
    if len(graph) > MAX_DRAWN:
        raise MbtError(gettext("A graph of more than {most} configurations is too large to draw.", most=MAX_DRAWN))
    dot = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.15", "ranksep": "0.3", "nslimit": "2"})
    dot.attr("node", fontname=FONT, fontsize="11", shape="box", style="rounded,filled", color=INK, fillcolor=FILL)
    dot.attr("edge", fontname=FONT, fontsize="10", color=INK, arrowhead="vee", arrowsize="0.7")
    dot.node("start", shape="point", width="0.14", fillcolor=INK)
    for _, n in graph.starts:
        dot.edge("start", str(n))
    for n in range(len(graph)):
        view = graph.view(n)
        lines = [*view.active, *filter(None, [spell_values(view.values)])]
        mark = next((marks[name] for name in view.active if name in marks), None)
        if n in graph.deadlocks:
            mark = Mark("error")
            lines.append("✖ " + gettext("deadlock"))
        look = {"color": TONES[mark.tone].line, "fillcolor": TONES[mark.tone].fill} if mark else {}
        label = "<br/>".join(map(dot_text, lines or [gettext("(empty)")]))
        dot.node(str(n), f"<{label}>", peripheries="2" if view.final else "1", **look)
        for event, args, target in dict.fromkeys((m.event, m.args, target) for m, target in graph.successors(n)):
            text = f"{event}({', '.join(map(spell, args))})" if args else event
            dot.edge(str(n), str(target), f"< {dot_text(text)} >")
    return Picture(dot.source, gettext("the reachability graph: {size}", size=repr(graph)))


def html(graph: Graph) -> str:
    summary = paragraph(f"{graph!r}.")
    return pictures.html(picture(graph, {})) + summary if len(graph) <= MAX_SHOWN else summary
