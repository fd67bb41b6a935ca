"""Where two models differ, and the tests that went stale."""

from mbtlab.suites.staleness import Staleness
from mbtlab.views import comparison
from mbtlab.views.coverage import folded
from mbtlab.views.markup import paragraph


def html(staleness: Staleness) -> str:
    stale = paragraph(staleness.summary) + folded(staleness.rows(), "stale tests")
    return comparison.html(staleness.comparison) + stale
