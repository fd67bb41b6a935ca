"""Which temporal operators a property may use, and where in it they may stand."""

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.tree import CONNECTIVES, CTL, LTL, TEMPORAL, Node, first_with


def check_logic(prop: Property) -> None:
    """Raise an error if a property mixes the logics, is under the wrong keyword, or buries a temporal operator."""
    ctl, ltl = first_with(prop.formula, CTL), first_with(prop.formula, LTL)
    if ctl and ltl:
        message = gettext(
            "This mixes CTL (`{ctl}`) with LTL (`{ltl}`). In CTL each operator has an A or E, as in "
            "`AG (p -> AF q)`; in LTL none has, as in `G (p -> F q)`.",
            ctl=ctl.op,
            ltl=ltl.op,
        )
        raise MbtError(message, ltl.line if prop.logic == "CTL" else ctl.line)
    if ctl and prop.logic not in ("CTL", "COMPUTE"):
        raise _wrong_keyword(ctl, "CTL", prop.logic)
    if ltl and prop.logic != "LTL":
        raise _wrong_keyword(ltl, "LTL", prop.logic)
    _check_nesting(prop.formula)


def _wrong_keyword(operator: Node, its_logic: str, stated_logic: str) -> MbtError:
    if stated_logic == "CTL":
        message = N_(
            "`{operator}` is LTL, which does not belong here. Write `LTLSPEC`, or put A or E before each operator."
        )
    elif stated_logic == "LTL":
        message = N_("`{operator}` is CTL, which does not belong here. Write `CTLSPEC`, or drop each A.")
    else:
        message = N_("`{operator}` is {logic}, which does not belong here. Write `{logic}SPEC`.")
    return MbtError(gettext(message, operator=operator.op, logic=its_logic), operator.line)


def _check_nesting(formula: Node) -> None:
    """Only connectives and other temporal operators may stand above a temporal operator."""
    queue = [formula]
    for node in queue:
        if node.op in CONNECTIVES or node.op in TEMPORAL or node.op in ("MIN", "MAX"):
            queue += node.args
        elif inner := first_with(node, TEMPORAL):
            message = gettext(
                "`{inner}` cannot stand inside `{outer}`. Join formulas with & | -> <->.", inner=inner.op, outer=node.op
            )
            raise MbtError(message, inner.line)
