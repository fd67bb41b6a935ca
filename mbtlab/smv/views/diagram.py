"""An SMV model: the state machines inside it, and its variables."""

from functools import lru_cache

import graphviz
from markupsafe import Markup

from mbtlab.core.budget import Budget
from mbtlab.core.child import ChildLost
from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, paragraph, table
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Marks, Picture, dot_text
from mbtlab.core.testing.verdicts import Run, Visits
from mbtlab.smv.arrows import Arrow, outline, taken
from mbtlab.smv.formats.reader import read
from mbtlab.smv.model import Smv
from mbtlab.smv.roles import Roles
from mbtlab.temporal.running import run
from mbtlab.temporal.syntax.tree import conjuncts, spell, spell_constant

MAX_MACHINES, MAX_ARROWS, MAX_LABELLED = 4, 80, 30
SECONDS = 5


def html(model: Smv) -> str:
    roles = Roles(model)
    rows = (
        {"variable": v.name, "type": v.type, "role": "input" if v.name in roles.inputs else "set by the model"}
        for v in model.variables.values()
    )
    listed = table(rows)
    if len(model.variables) > 8:
        listed = Markup("<details><summary>Variables</summary>{}</details>").format(listed)
    try:
        _arrows(model)
    except MbtError as error:
        return Markup("<p>{}</p>").format(badge("error", "error")) + paragraph(error)
    diagram = pictures.html(picture(model, {})) if _drawn(model) else Markup()
    return diagram + paragraph(f"SMV: {repr(model).partition(': ')[2][:-1]}.") + listed


def picture(model: Smv, marks: Marks) -> Picture:
    """Marks go by `Roles.place` and by the arrows' ids."""
    roles, drawn = Roles(model), _drawn(model)
    dot = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.15", "ranksep": "0.3", "fontname": FONT})
    dot.attr("node", fontname=FONT, fontsize="13", shape="box", style="rounded,filled", height="0.4", fontcolor=INK)
    dot.attr("edge", fontname=FONT, fontsize="10", arrowhead="vee", arrowsize="0.8")
    if not drawn:
        dot.node("none", "no state machine that is small enough to draw", shape="plain", style="", fontcolor=FAINT)
    labelled = sum(map(len, drawn.values())) <= MAX_LABELLED
    starts = {a.name: a.value.value for a in model.assignments if a.when == "init" and a.value.op != "name"}
    for number, (variable, arrows) in enumerate(drawn.items()):
        ids = {value: f"s{number}_{n}" for n, value in enumerate(model.variables[variable].values)}
        with dot.subgraph(name=f"cluster{number}" if variable != roles.state else None) as box:
            box.attr(label=f"<{dot_text(variable)}>", labeljust="l", style="rounded", color=FAINT, fontcolor=FAINT)
            if starts.get(variable) in ids:
                box.node(f"start{number}", shape="point", width="0.14", color=INK, fillcolor=INK)
                box.edge(f"start{number}", ids[starts[variable]], color=INK)
            for value, key in ids.items():
                mark = marks.get(roles.place(variable, value))
                line, fill, _ = TONES[mark.tone] if mark else (INK, FILL, "")
                text = dot_text(spell_constant(value))
                text += f' <font color="{line}" point-size="11">{dot_text(mark.badge)}</font>' if mark else ""
                box.node(key, f"<{text}>", color=line, fillcolor=fill, penwidth="2.2" if mark else "1")
            for arrow in arrows:
                mark = marks.get(arrow.id)
                guard = [spell(part, 5) for part in conjuncts(arrow.guard) if labelled and part.op != "bool"]
                guard = [text.removeprefix(f"{roles.event} = ") for text in guard]
                lines = [f"{arrow.id} {mark.badge if mark else ''}", *(g[:40] + "…" * (len(g) > 40) for g in guard)]
                text = "".join(f' {dot_text(line)} <br align="left"/>' for line in lines)
                colour = TONES[mark.tone].line if mark else INK
                look = {"color": colour, "fontcolor": colour, "penwidth": "2.2" if mark else "1"}
                box.edge(ids[arrow.source], ids[arrow.target], f"<{text}>", **look)
    return Picture(dot.source, f"the state machines of {', '.join(drawn) or 'an SMV model'}")


def visits(model: Smv, shown: Run) -> Visits | None:
    """For each arrow that the run takes, the last state from which it does."""
    states = [*shown.states, *([] if shown.loop_start is None else [shown[shown.loop_start]])]
    if not _drawn(model):
        return None
    roles = Roles(model)
    places: dict[str, list[int]] = {}
    for row, values in enumerate(shown.states):
        for variable in roles.machines:
            places.setdefault(roles.place(variable, values[variable]), []).append(row)
    return Visits(places, run(taken, Budget(), model, [dict(state) for state in states], seconds=SECONDS))


def _drawn(model: Smv) -> dict[str, list[Arrow]]:
    machines: dict[str, list[Arrow]] = {}
    for arrow in _arrows(model):
        machines.setdefault(arrow.variable, []).append(arrow)
    return dict([pair for pair in machines.items() if len(pair[1]) <= MAX_ARROWS][:MAX_MACHINES])


def _arrows(model: Smv) -> list[Arrow]:
    return _outline(model.source) if model.source else []


@lru_cache(maxsize=16)
def _outline(source: str) -> list[Arrow]:
    try:
        arrows: list[Arrow] = run(outline, Budget(), read(Source(source)), seconds=SECONDS)
    except ChildLost:
        return []
    return arrows
