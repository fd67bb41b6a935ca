"""Where two models differ, and the tests that went stale."""

from mbtlab.core.messages import N_
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.views import comparison
from mbtlab.suites.staleness import Staleness
from mbtlab.suites.views.coverage import folded


def html(staleness: Staleness) -> str:
    stale = paragraph(staleness.summary) + folded(staleness.rows(), N_("{count:,} more stale tests"))
    return comparison.html(staleness.comparison) + stale
