"""The library of binary decision diagrams: OxiDD, or in a browser, for which that is not built, plain Python."""

from typing import TYPE_CHECKING

from mbtlab.core.browser import IN_BROWSER

__all__ = ["BCDDFunction", "BCDDManager", "BCDDSubstitution", "BooleanOperator"]

if TYPE_CHECKING or not IN_BROWSER:
    from oxidd.bcdd import BCDDFunction, BCDDManager, BCDDSubstitution
    from oxidd.util import BooleanOperator
else:
    from mbtlab.temporal.symbolic.plain_bdds import BooleanOperator
    from mbtlab.temporal.symbolic.plain_bdds import Manager as BCDDManager
    from mbtlab.temporal.symbolic.plain_bdds import Node as BCDDFunction
    from mbtlab.temporal.symbolic.plain_bdds import Substitution as BCDDSubstitution
