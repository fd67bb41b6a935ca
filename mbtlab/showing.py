"""Pictures and HTML. The module `views.<kind>` has `html(value)`, and for a model `picture(model, marks)`."""

from importlib import import_module
from types import ModuleType

from mbtlab.core.errors import MbtError
from mbtlab.core.model import Shown
from mbtlab.core.pictures.picture import Mark, Marks, Picture

__all__ = ["Mark", "Marks", "Picture", "draw", "html"]


def draw(value: Shown, marks: Marks | None = None) -> Picture:
    """The picture of a model, or of a result on its model. `.save(path)` writes SVG, PNG or PDF."""
    if not isinstance(value, Shown) or not hasattr(_view(value), "picture"):
        raise MbtError(f"`{type(value).__name__}` has no picture. Give a model that steps, a table or a lint report.")
    picture: Picture = _view(value).picture(value, marks or {})
    return picture


def html(value: Shown) -> str:
    """HTML that reads in both themes, and in a notebook that is not trusted."""
    from mbtlab.core.pictures.markup import render

    return render("frame.html", body=_view(value).html(value))


def _view(value: Shown) -> ModuleType:
    return import_module(f"{__name__}.{value.kind}")
