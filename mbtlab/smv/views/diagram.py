"""An SMV model: the state machines inside it, and its variables."""

from functools import lru_cache

import graphviz
from markupsafe import Markup

from mbtlab.core.budget import Budget
from mbtlab.core.child import ChildLost
from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, paragraph, table
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.core.testing.verdicts import Run, Visits
from mbtlab.smv.arrows import Arrow, outline, taken
from mbtlab.smv.formats.reader import read
from mbtlab.smv.model import Smv
from mbtlab.smv.roles import Roles
from mbtlab.temporal.running import run
from mbtlab.temporal.syntax.tree import BINDING, Constant, conjuncts, spell, spell_constant

MAX_MACHINES, MAX_ARROWS, MAX_LABELLED = 4, 80, 30
SECONDS = 5
"""The longest that a picture waits for the arrows."""
_MAX_GUARD = 40
_MAX_OPEN_ROWS = 8


def html(model: Smv) -> str:
    """The diagram, the model's counts and its variables; or the error, if encoding the model finds one."""
    try:
        _arrows(model)
    except MbtError as error:
        return Markup("<p>{}</p>").format(badge("error", gettext("error"))) + paragraph(error)
    diagram = pictures.html(picture(model, {})) if _drawn(model) else Markup()
    return diagram + paragraph(f"SMV: {model.size_in_words}.") + _variables(model)


def _variables(model: Smv) -> Markup:
    """The table of variables, folded if it is long."""
    inputs = Roles(model).inputs
    rows = []
    for variable in model.variables.values():
        role = gettext("input") if variable.name in inputs else gettext("set by the model")
        rows.append({gettext("variable"): variable.name, gettext("type"): variable.type, gettext("role"): role})
    if len(rows) > _MAX_OPEN_ROWS:
        return Markup("<details><summary>{}</summary>{}</details>").format(gettext("Variables"), table(rows))
    return table(rows)


def picture(model: Smv, marks: Marks) -> Picture:
    """Each state machine in a box of its own, except the main one. Marks go by `Roles.place` and the arrows' ids."""
    roles, drawn = Roles(model), _drawn(model)
    dot = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.15", "ranksep": "0.3", "fontname": FONT})
    dot.attr("node", fontname=FONT, fontsize="13", shape="box", style="rounded,filled", height="0.4", fontcolor=INK)
    dot.attr("edge", fontname=FONT, fontsize="10", arrowhead="vee", arrowsize="0.8")
    if not drawn:
        dot.node(
            "none", gettext("no state machine that is small enough to draw"), shape="plain", style="", fontcolor=FAINT
        )
        return Picture(dot.source, gettext("the state machines of an SMV model"))
    shows_guards = sum(map(len, drawn.values())) <= MAX_LABELLED
    for number, (variable, arrows) in enumerate(drawn.items()):
        ids = {value: f"s{number}_{position}" for position, value in enumerate(model.variables[variable].values)}
        with dot.subgraph(name=None if variable == roles.state else f"cluster{number}") as box:
            box.attr(label=f"<{dot_text(variable)}>", labeljust="l", style="rounded", color=FAINT, fontcolor=FAINT)
            start = _initial_value(model, variable)
            if start is not None and start in ids:
                box.node(f"start{number}", shape="point", width="0.14", color=INK, fillcolor=INK)
                box.edge(f"start{number}", ids[start], color=INK)
            for value, key in ids.items():
                _draw_state(box, key, value, marks.get(roles.place(variable, value)))
            for arrow in arrows:
                guard = _guard_lines(arrow, roles) if shows_guards else []
                _draw_arrow(box, ids, arrow, guard, marks.get(arrow.id))
    return Picture(dot.source, gettext("the state machines of {variables}", variables=", ".join(drawn)))


def _initial_value(model: Smv, variable: str) -> Constant | None:
    """The constant that `init` assigns to a variable, if it assigns one."""
    for assignment in model.assignments:
        if (
            assignment.when == "init"
            and assignment.name == variable
            and assignment.value.op in ("bool", "int", "symbol")
        ):
            value: Constant = assignment.value.value
            return value
    return None


def _draw_state(box: graphviz.Digraph, key: str, value: Constant, mark: Mark | None) -> None:
    text = dot_text(spell_constant(value))
    if mark is None:
        box.node(key, f"<{text}>", color=INK, fillcolor=FILL, penwidth="1")
        return
    tone = TONES[mark.tone]
    label = f'<{text} <font color="{tone.line}" point-size="11">{dot_text(mark.badge)}</font>>'
    box.node(key, label, color=tone.line, fillcolor=tone.fill, penwidth="2.2")


def _guard_lines(arrow: Arrow, roles: Roles) -> list[str]:
    """A short line for each conjunct of an arrow's guard. A test of the event shows just the event."""
    lines = []
    for part in conjuncts(arrow.guard):
        if part.op != "bool":
            text = spell(part, BINDING["&"]).removeprefix(f"{roles.event} = ")
            lines.append(text if len(text) <= _MAX_GUARD else text[:_MAX_GUARD] + "…")
    return lines


def _draw_arrow(
    box: graphviz.Digraph, ids: dict[Constant, str], arrow: Arrow, guard: list[str], mark: Mark | None
) -> None:
    lines = [f"{arrow.id} {mark.badge if mark else ''}", *guard]
    text = "".join(f' {dot_text(line)} <br align="left"/>' for line in lines)
    colour = TONES[mark.tone].line if mark else INK
    width = "2.2" if mark else "1"
    box.edge(ids[arrow.source], ids[arrow.target], f"<{text}>", color=colour, fontcolor=colour, penwidth=width)


def visits(model: Smv, shown: Run) -> Visits | None:
    """The rows at which a run is in each state, and for each arrow that it takes, the last row from which it does."""
    if not _drawn(model):
        return None
    states = list(shown.states)
    if shown.loop_start is not None:  # the step that closes the loop
        states.append(shown[shown.loop_start])
    roles = Roles(model)
    places: dict[str, list[int]] = {}
    for row, values in enumerate(shown.states):
        for variable in roles.machines:
            places.setdefault(roles.place(variable, values[variable]), []).append(row)
    return Visits(places, run(taken, Budget(), model, [dict(state) for state in states], seconds=SECONDS))


def _drawn(model: Smv) -> dict[str, list[Arrow]]:
    """The arrows of the first few machines that are small enough to draw, by variable."""
    machines: dict[str, list[Arrow]] = {}
    for arrow in _arrows(model):
        machines.setdefault(arrow.variable, []).append(arrow)
    small = [variable for variable, arrows in machines.items() if len(arrows) <= MAX_ARROWS]
    return {variable: machines[variable] for variable in small[:MAX_MACHINES]}


def _arrows(model: Smv) -> list[Arrow]:
    return _outline(model.source) if model.source else []


@lru_cache(maxsize=16)
def _outline(source: str) -> list[Arrow]:
    """The arrows of a model, which are kept by its text. There are none if finding them takes too long."""
    try:
        arrows: list[Arrow] = run(outline, Budget(), read(Source(source)), seconds=SECONDS)
    except ChildLost:
        return []
    return arrows
