"""A function's control-flow graph with what the tests took, and the inputs that raised."""

from collections import Counter
from textwrap import shorten

from graphviz import Digraph
from markupsafe import Markup

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Marks, Picture, dot_text
from mbtlab.inputs.code.coverage import CodeCoverage
from mbtlab.suites.views.coverage import bar

_SHAPES = {"statement": "box", "end": "box"}
_LISTED = 12


def picture(coverage: CodeCoverage, marks: Marks) -> Picture:
    flow, taken = coverage.flow, coverage.taken
    text = {"fontname": FONT, "fontsize": "11", "fontcolor": INK}
    graph = Digraph(graph_attr={"bgcolor": PAPER, "ranksep": "0.28", "pad": "0.1"}, node_attr=text, edge_attr=text)
    raised = Counter(call.last for call in coverage.raised)
    reached = {node for edge in taken for node in (edge.source, edge.target)}
    for number, node in enumerate(flow.nodes):
        label, line, fill = dot_text(shorten(node.text, 60, placeholder=" …")), INK, FILL
        if raised[number]:
            line, fill, sign = TONES["error"]
            label += f'<br/><font color="{line}">{sign} {raised[number]} raised</font>'
        elif number not in reached:
            line, fill = FAINT, PAPER
        style = "filled" + ",rounded" * (node.sort == "end") + ",dashed" * (number not in reached)
        shape = _SHAPES.get(node.sort, "hexagon")
        graph.node(str(number), f"<{label}>", shape=shape, style=style, color=line, fillcolor=fill, height="0.3")
    for edge in (edge for edges in flow.leaving for edge in edges.values()):
        tone = TONES["passed" if edge in taken else "warning"]
        label = f" {edge.label}: {taken.get(edge, f'{tone.sign} never')} " if edge.label else ""
        colour = tone.line if edge in taken or edge.label else FAINT
        look = {"color": colour, "fontcolor": colour, "style": "solid" if edge in taken else "dashed"}
        graph.edge(str(edge.source), str(edge.target), label, arrowsize="0.7", **look)
    return Picture(graph.source, f"the control flow of {coverage.summary}")


def html(coverage: CodeCoverage) -> str:
    raised = [{"inputs that raised": call.spelled, "error": call.raised} for call in coverage.raised]
    paths, missed = coverage.paths, coverage.missed_paths[:_LISTED]
    lists = table({"paths not taken": text} for text in missed) + _more(paths.total - paths.covered)
    lists += table(raised[:_LISTED]) + _more(len(raised))
    beside = Markup('<div style="display:flex;flex-wrap:wrap;gap:16px"><div>{}</div><div>{}</div></div>')
    bars = bar("branches", *coverage.branches) + bar("paths", *paths)
    return paragraph(coverage.summary) + bars + beside.format(pictures.html(picture(coverage, {})), lists)


def _more(total: int) -> Markup:
    return paragraph(f"… and {total - _LISTED:,} more.") if total > _LISTED else Markup()
