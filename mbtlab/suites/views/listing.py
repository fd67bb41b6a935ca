"""The view of each result of this folder."""

from typing import Any

from mbtlab.core.pictures.view import ResultView
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.suites.matrix import Matrix
from mbtlab.suites.running import Run
from mbtlab.suites.scores import Mutation, Tradeoff
from mbtlab.suites.staleness import Staleness
from mbtlab.suites.views import coverage, matrix, mutation, run, staleness, suite, tradeoff

VIEWS: list[ResultView[Any]] = [
    ResultView(Coverage, coverage.html, coverage.picture),
    ResultView(Suite, suite.html, suite.picture),
    ResultView(Run, run.html, run.picture),
    ResultView(Matrix, matrix.html),
    ResultView(Mutation, mutation.html),
    ResultView(Tradeoff, tradeoff.html, tradeoff.picture),
    ResultView(Staleness, staleness.html),
]
