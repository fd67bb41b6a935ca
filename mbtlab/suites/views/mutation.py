"""A suite's mutation score: a bar for each sort of fault, and the survivors."""

from markupsafe import Markup

from mbtlab.core.messages import N_
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.terms import term
from mbtlab.suites.scores import Mutation
from mbtlab.suites.views.coverage import bar, folded


def html(score: Mutation) -> str:
    bars = Markup().join(bar(term(operator), *counts) for operator, counts in score.by_operator().items())
    rows = [row | {"fault": term(row["fault"])} for row in score.rows()]
    return paragraph(score.summary) + bars + folded(rows, N_("{count:,} more survivors"))
