"""The view of each result of this folder."""

from typing import Any

from mbtlab.core.pictures.view import ResultView
from mbtlab.inputs.code.coverage import CodeCoverage
from mbtlab.inputs.deriving import ByInput
from mbtlab.inputs.design import Design
from mbtlab.inputs.measuring import TupleCoverage
from mbtlab.inputs.values import Partitions, Values
from mbtlab.inputs.views import by_input, code_coverage, design, partitions, tuple_coverage

VIEWS: list[ResultView[Any]] = [
    ResultView(ByInput, by_input.html, by_input.picture),
    ResultView(CodeCoverage, code_coverage.html, code_coverage.picture),
    ResultView(Design, design.html, design.picture),
    ResultView(Partitions, partitions.html, partitions.picture),
    ResultView(Values, partitions.html, partitions.picture),
    ResultView(TupleCoverage, tuple_coverage.html, tuple_coverage.picture),
]
