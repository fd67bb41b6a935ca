"""A fixed point: the structure with one iteration's states marked, and the iterations as a table."""

from collections.abc import Iterable, Mapping

import graphviz

from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.core.pictures.picture import FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.temporal.fixpoints import FixedPoint

# A node has room for a mark's sign on both sides of its name, so that marking it changes no size.
_SIDE = '<td width="16" height="20" fixedsize="true">'
_LABEL = (
    f'<<table border="0" cellspacing="0" cellpadding="0"><tr>{_SIDE}'
    '<font color="{line}" point-size="10">{sign}</font></td><td>{state}</td>'
    f"{_SIDE} </td></tr>"
    '<tr><td colspan="3"><font point-size="12"><i>{labels}</i></font></td></tr></table>>'
)


def structure(
    labels: Mapping[str, str], starts: Iterable[str], arrows: Iterable[tuple[str, str]], marks: Marks
) -> Picture:
    """States, each with a label under its name that says what holds in it. Marks do not move anything."""
    dot = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.15", "rankdir": "LR", "ranksep": "0.4"})
    dot.attr("node", fontname=FONT, fontsize="14", shape="box", style="rounded,filled", fontcolor=INK, width="0.85")
    dot.attr("edge", color=INK, arrowhead="vee", arrowsize="0.8")
    dot.node("start", shape="point", width="0.14", color=INK, fillcolor=INK)
    ids = {state: f"s{n}" for n, state in enumerate(labels)}
    for state, key in ids.items():
        mark = marks.get(state)
        line, fill, sign = TONES[mark.tone] if mark else (INK, FILL, "")
        label = _LABEL.format(line=line, sign=dot_text(sign), state=dot_text(state), labels=dot_text(labels[state]))
        dot.node(key, label, id=key, color=line, fillcolor=fill, penwidth="2.2" if mark else "1")
    dot.edges([("start", ids[state]) for state in sorted(starts)])
    dot.edges([(ids[source], ids[target]) for source, target in arrows])
    description = gettext("the states {states}", states=", ".join(labels))
    return Picture(dot.source, description, {key: ("state", state) for state, key in ids.items()})


def marked(point: FixedPoint, marks: Marks) -> Picture:
    """The structure, with each state labelled by the operands that hold in it."""
    labels = {state: ", ".join(text for text, where in point.operands if state in where) for state in point.states}
    return structure(labels, point.starts, point.arrows, marks)


def picture(point: FixedPoint, extra: Marks) -> Picture:
    return marked(point, {**dict.fromkeys(point.iterations[-1], Mark("active")), **extra})


def html(point: FixedPoint) -> str:
    rule = paragraph(
        gettext("`{formula}`: each iteration turns Y into `{rule}`.", formula=point.formula, rule=point.rule)
    )
    return pictures.html(picture(point, {})) + rule + table(point.rows())
