"""A decision: the table with the rules that were hit lit up."""

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.tables.lint import GAP
from mbtlab.tables.model import Decision
from mbtlab.tables.views import table


def picture(decision: Decision, extra: Marks) -> Picture:
    marks = dict.fromkeys(decision.rules or ["else"], Mark("error" if decision.problem else "active"))
    if not (decision.rules or decision.outputs or decision.problem):
        marks[GAP.name] = Mark("warning")
    return table.picture(decision.table, {**marks, **extra})


def html(decision: Decision) -> str:
    return pictures.html(picture(decision, {})) + paragraph(repr(decision))
