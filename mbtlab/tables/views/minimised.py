"""A minimised table, and what is proved about it."""

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.tables.model import Table
from mbtlab.tables.model.minimising import Minimised
from mbtlab.tables.views import table


def picture(minimised: Minimised[Table], marks: Marks) -> Picture:
    return table.picture(minimised.table, marks)


def html(minimised: Minimised[Table]) -> str:
    return pictures.html(picture(minimised, {})) + paragraph(repr(minimised))
