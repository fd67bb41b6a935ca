"""Where two models differ."""

from markupsafe import Markup

from mbtlab.core.difference import Comparison
from mbtlab.core.pictures.markup import paragraph, table


def html(comparison: Comparison) -> str:
    touched = Markup().join(map(paragraph, comparison.requirements))
    return paragraph(comparison.summary) + table(comparison.rows()) + touched
