"""A design's rows, and the tuples that its constraints rule out. Its picture is that of its coverage."""

from collections.abc import Sequence

from markupsafe import Markup

from mbtlab.core.pictures.markup import paragraph, render
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.inputs.design import Design
from mbtlab.inputs.goals import Combination
from mbtlab.showing import draw

_SHOWN = 200


def picture(design: Design, marks: Marks) -> Picture:
    return draw(design.coverage(max(design.goals.strength, 2)))


def html(design: Design) -> str:
    said = Markup().join(map(paragraph, [design.summary, *design.notes]))
    return said + rows(design) + listing("Ruled out by the constraints", design.ruled_out, design.goals.impossible)


def rows(design: Design, count: int | None = None) -> Markup:
    """Those after the first `count` are dimmed."""
    cells, count = design.first_written(_SHOWN), len(design) if count is None else count
    return render("design.html", names=design.names, rows=cells, count=count, more=len(design) - _SHOWN)


def listing(title: str, found: Sequence[Combination], total: int, *, opened: bool = False) -> Markup:
    return render("tuples.html", title=title, found=found[:_SHOWN], total=total, opened=opened)
