"""The view of each result of this folder."""

from typing import Any

from mbtlab.core.pictures.view import ResultView
from mbtlab.core.testing.verdicts import Reachable, Run, Verdict, Verification
from mbtlab.temporal.fixpoints import FixedPoint
from mbtlab.temporal.views import counterexample, fixed_point, reachable, verdict, verification

VIEWS: list[ResultView[Any]] = [
    ResultView(Run, counterexample.html, counterexample.picture),
    ResultView(Verdict, verdict.html, verdict.picture),
    ResultView(Verification, verification.html, verification.picture),
    ResultView(Reachable, reachable.html),
    ResultView(FixedPoint, fixed_point.html, fixed_point.picture),
]
