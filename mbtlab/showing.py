"""The picture and the HTML of any model or result. A folder's views are imported when the search gets to them."""

from collections.abc import Iterator
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Shown
from mbtlab.core.notation import notations
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph, render
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.core.pictures.view import ResultView
from mbtlab.core.views import model as models


def draw(value: Shown, marks: Marks | None = None) -> Picture:
    """The picture of a model, or of a result on its model."""
    view = _view_of(value) if isinstance(value, Shown) else None
    if view is None or view.picture is None:
        message = gettext(
            "`{type}` has no picture. Give a model that steps, a table or a lint report.", type=type(value).__name__
        )
        raise MbtError(message)
    return view.picture(value, marks or {})


def html(value: Shown) -> str:
    """HTML that reads in both themes, and in a notebook that is not trusted."""
    body = value.own_html()
    if body is None:
        view = _view_of(value)
        body = view.html(value) if view else paragraph(repr(value))
    return render("core/pictures/templates/frame.html", body=body)


def _view_of(value: Shown) -> ResultView[Any] | None:
    return next((view for view in _views(type(value)) if isinstance(value, view.shows)), None)


def _views(result_class: type) -> Iterator[ResultView[Any]]:
    yield ResultView(Model, models.html, models.picture)
    yield ResultView(Picture, pictures.html)

    # A notation's own result may be a subclass of a general one, so its view comes first.
    for notation in notations():
        folder = type(notation).__module__.removesuffix("notation")
        if result_class.__module__.startswith(folder):
            yield from notation.views()

    from mbtlab.core.views import listing as of_core

    yield from of_core.VIEWS
    from mbtlab.suites.views import listing as of_suites

    yield from of_suites.VIEWS
    from mbtlab.temporal.views import listing as of_temporal

    yield from of_temporal.VIEWS
