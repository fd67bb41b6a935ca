"""The view of each result of this folder."""

from typing import Any

from mbtlab.core.pictures.view import ResultView
from mbtlab.tables.model import Decision
from mbtlab.tables.model.combinations import Checksum
from mbtlab.tables.model.minimising import Minimised
from mbtlab.tables.model.tree import DecisionTree
from mbtlab.tables.views import checksum, decision, decision_tree, minimised

VIEWS: list[ResultView[Any]] = [
    ResultView(Decision, decision.html, decision.picture),
    ResultView(Checksum, checksum.html),
    ResultView(DecisionTree, decision_tree.html, decision_tree.picture),
    ResultView(Minimised, minimised.html, minimised.picture),
]
