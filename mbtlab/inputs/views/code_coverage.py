"""A function's control-flow graph with what the tests took, and the inputs that raised."""

from collections import Counter
from textwrap import shorten

from graphviz import Digraph
from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Marks, Picture, dot_text
from mbtlab.inputs.code.coverage import CodeCoverage
from mbtlab.inputs.code.flow import Edge
from mbtlab.suites.views.coverage import bar

_SHAPES = {"statement": "box", "end": "box"}
_LISTED = 12


def picture(coverage: CodeCoverage, marks: Marks) -> Picture:
    text = {"fontname": FONT, "fontsize": "11", "fontcolor": INK}
    graph = Digraph(graph_attr={"bgcolor": PAPER, "ranksep": "0.28", "pad": "0.1"}, node_attr=text, edge_attr=text)
    _draw_nodes(graph, coverage)
    for edges in coverage.flow.leaving:
        for edge in edges.values():
            _draw_edge(graph, edge, coverage.taken.get(edge, 0))
    return Picture(graph.source, gettext("the control flow of {summary}", summary=coverage.summary))


def _draw_nodes(graph: Digraph, coverage: CodeCoverage) -> None:
    """A node at which calls raised says how many did, and one that no call reached is faint and dashed."""
    raised_at = Counter(call.last for call in coverage.raised)
    reached = {node for edge in coverage.taken for node in (edge.source, edge.target)}
    for number, node in enumerate(coverage.flow.nodes):
        label = dot_text(shorten(node.text, 60, placeholder=" …"))
        line, fill = INK, FILL
        if raised_at[number]:
            line, fill, sign = TONES["error"]
            raised = gettext("{calls} raised", calls=raised_at[number])
            label += f'<br/><font color="{line}">{sign} {raised}</font>'
        elif number not in reached:
            line, fill = FAINT, PAPER
        style = "filled,rounded" if node.sort == "end" else "filled"
        if number not in reached:
            style += ",dashed"
        shape = _SHAPES.get(node.sort, "hexagon")
        graph.node(str(number), f"<{label}>", shape=shape, style=style, color=line, fillcolor=fill, height="0.3")


def _draw_edge(graph: Digraph, edge: Edge, times_taken: int) -> None:
    """A branch says how many calls took it. An edge that none took is dashed."""
    tone = TONES["passed" if times_taken else "warning"]
    times = times_taken or tone.sign + " " + gettext("never")
    label = f" {gettext(edge.label)}: {times} " if edge.label else ""
    colour = tone.line if times_taken or edge.label else FAINT
    style = "solid" if times_taken else "dashed"
    graph.edge(str(edge.source), str(edge.target), label, arrowsize="0.7", color=colour, fontcolor=colour, style=style)


def html(coverage: CodeCoverage) -> str:
    raised = [{gettext("inputs that raised"): call.spelled, gettext("error"): call.raised} for call in coverage.raised]
    paths, missed = coverage.paths, coverage.missed_paths[:_LISTED]
    lists = table({gettext("paths not taken"): text} for text in missed) + _more(paths.total - paths.covered)
    lists += table(raised[:_LISTED]) + _more(len(raised))
    beside = Markup('<div style="display:flex;flex-wrap:wrap;gap:16px"><div>{}</div><div>{}</div></div>')
    bars = bar(gettext("branches"), *coverage.branches) + bar(gettext("paths"), *paths)
    return paragraph(coverage.summary) + bars + beside.format(pictures.html(picture(coverage, {})), lists)


def _more(total: int) -> Markup:
    """A line that says how many of a list were not shown, if any."""
    return paragraph(gettext("… and {number:,} more.", number=total - _LISTED)) if total > _LISTED else Markup()
