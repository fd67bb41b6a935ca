"""A design's rows, and the tuples that its constraints rule out. Its picture is that of its coverage."""

from markupsafe import Markup

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import paragraph, render
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.inputs.design import Design
from mbtlab.inputs.views import tuple_coverage
from mbtlab.inputs.views.tuple_coverage import listing

_SHOWN = 200


def picture(design: Design, marks: Marks) -> Picture:
    return tuple_coverage.picture(design.coverage(max(design.goals.strength, 2)), marks)


def html(design: Design) -> str:
    said = Markup().join(map(paragraph, [design.summary, *design.notes]))
    return (
        said
        + rows(design)
        + listing(gettext("Ruled out by the constraints"), design.ruled_out, design.goals.impossible)
    )


def rows(design: Design, count: int | None = None) -> Markup:
    """The table of a design's rows. Those after the first `count` are dimmed."""
    cells, count = design.first_written(_SHOWN), len(design) if count is None else count
    return render(
        "inputs/views/templates/design.html", names=design.names, rows=cells, count=count, more=len(design) - _SHOWN
    )
