"""Where two models differ."""

from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.core.statespace import Comparison


def html(comparison: Comparison) -> str:
    return paragraph(comparison.summary) + table(comparison.rows())
