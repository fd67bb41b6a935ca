"""The view of each result of this folder."""

from typing import Any

from mbtlab.core.difference import Comparison
from mbtlab.core.findings import Report
from mbtlab.core.pictures.view import ResultView
from mbtlab.core.statespace import Graph
from mbtlab.core.trace import Trace
from mbtlab.core.views import comparison, graph, report, trace

VIEWS: list[ResultView[Any]] = [
    ResultView(Report, report.html, report.picture),
    ResultView(Trace, trace.html, trace.picture),
    ResultView(Graph, graph.html, graph.picture),
    ResultView(Comparison, comparison.html),
]
