"""The layers in one picture: the process on top, and below it the machine beside its tables."""

from dataclasses import replace

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.canvas import Canvas, traced
from mbtlab.core.pictures.picture import FAINT, Marks, Picture
from mbtlab.layers.model import Layered
from mbtlab.machines.views import diagram as machine
from mbtlab.processes.model import Process
from mbtlab.processes.views import diagram as process
from mbtlab.tables.model import Table
from mbtlab.tables.views import table

_GAP = 30
_CAPTION_HEIGHT = 12


def picture(model: Layered, marks: Marks) -> Picture:
    canvas = Canvas()
    top = 0.0
    if model.process:
        canvas.paste(process.painted(_with_sent_events(model.process, model), marks), 0, 0)
        top = canvas.bounds.height + _GAP
    drawn_machine = traced(machine.picture(model.machine, marks))
    canvas.paste(drawn_machine, 0, top)

    left = drawn_machine.bounds.width + _GAP
    for one in model.tables:
        caption = gettext("⇐ gives the machine {inputs}", inputs=", ".join(model.fed_by(one)))
        canvas.text((left, top), [caption], 11, FAINT, -1)
        drawn_table = traced(table.picture(one, _marks_of_table(model, one, marks)))
        canvas.paste(drawn_table, left, top + _CAPTION_HEIGHT)
        top += drawn_table.bounds.height + _GAP
    return canvas.picture(repr(model).strip("<>"))


def _with_sent_events(flow: Process, model: Layered) -> Process:
    """The process, with the event that each task sends after its name."""
    sends = {send.task: send.event for send in model.sends}
    nodes = [
        replace(node, name=f"{node.name} ⇒\u00a0{sends[node.id]}") if node.id in sends else node for node in flow.nodes
    ]
    return replace(flow, nodes=tuple(nodes))


def _marks_of_table(model: Layered, one: Table, marks: Marks) -> Marks:
    """The marks, with those on this table's rules also under the names that the table itself has for them."""
    own = dict(marks)
    for rule in one.rules:
        name = model.rule_name(one, rule.name)
        if name in marks:
            own[rule.name] = marks[name]
    return own
