"""A model of any notation, as a picture and as HTML."""

from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.core.statespace import explore
from mbtlab.core.views import graph


def picture(model: Model, marks: Marks) -> Picture:
    """One whose notation has no diagram is drawn as its reachability graph."""
    return notation_of(model).picture(model, marks) or graph.picture(explore(model), marks)


def html(model: Model) -> str:
    return notation_of(model).html(model) or pictures.html(picture(model, {}))
