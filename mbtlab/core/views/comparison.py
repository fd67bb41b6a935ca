"""Where two models differ."""

from mbtlab.core.difference import Comparison
from mbtlab.core.pictures.markup import paragraph, table


def html(comparison: Comparison) -> str:
    return paragraph(comparison.summary) + table(comparison.rows())
