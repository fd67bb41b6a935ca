"""The layers in one picture: the process on top, and below it the machine beside its tables."""

from dataclasses import replace

from mbtlab.core.pictures.canvas import Canvas, traced
from mbtlab.core.pictures.picture import FAINT, Marks, Picture
from mbtlab.layers.model import Layered
from mbtlab.machines.views import diagram as machine
from mbtlab.processes.views import diagram as process
from mbtlab.tables.views import table

_GAP = 30


def picture(model: Layered, marks: Marks) -> Picture:
    canvas, top = Canvas(), 0.0
    if model.process:
        sends = {send.task: send.event for send in model.sends}
        nodes = tuple(
            replace(n, name=f"{n.name} ⇒\u00a0{sends[n.id]}") if n.id in sends else n for n in model.process.nodes
        )
        canvas.paste(process.painted(replace(model.process, nodes=nodes), marks), 0, 0)
        top = canvas.bounds.height + _GAP
    canvas.paste(drawn := traced(machine.picture(model.machine, marks)), 0, top)
    for one in model.tables:
        own = {name: marks[key] for name in one.matching if (key := model.rule_name(one, name)) in marks}
        fed = ", ".join(name for name, (source, _) in model.fed.items() if source is one)
        canvas.text((drawn.bounds.width + _GAP, top), [f"⇐ gives the machine {fed}"], 11, FAINT, -1)
        canvas.paste(part := traced(table.picture(one, {**marks, **own})), drawn.bounds.width + _GAP, top + 12)
        top += part.bounds.height + _GAP
    return canvas.picture(repr(model).strip("<>"))
