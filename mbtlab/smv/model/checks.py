"""The checks of a whole SMV model: its types, and that no value depends on itself."""

from graphlib import CycleError, TopologicalSorter

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.smv.model.structure import Smv
from mbtlab.temporal.syntax.tree import TEMPORAL, Node, first_with
from mbtlab.temporal.syntax.typecheck import Place, Types


def check_model(model: Smv) -> None:
    """Raise an error for the first fault that can be seen without working out any value."""
    _check_no_temporal_operator(model)
    types = Types(model.variables, model.defines)
    for name in model.defines:
        types.of(Node("name", (), name))
    always = {assignment.name: assignment for assignment in model.assignments if assignment.when == "always"}
    for assignment in model.assignments:
        types.check_assignment(assignment)
        if assignment.when != "always" and assignment.name in always:
            message = gettext(
                "`{name} :=` on line {line} leaves no room for `{target}`.",
                name=assignment.name,
                line=always[assignment.name].line,
                target=assignment.target,
            )
            raise MbtError(message, assignment.line)
    for section, condition in model.constraints:
        place = Place(section, allows_inputs=section in ("TRANS", "FAIRNESS"), allows_next=section == "TRANS")
        types.check_condition(condition, place)
    for prop in model.properties:
        types.check_property(prop)
    _check_circles(model)


def _check_no_temporal_operator(model: Smv) -> None:
    """Only properties may have one."""
    expressions = list(model.defines.values())
    expressions += [assignment.value for assignment in model.assignments]
    expressions += [constraint.condition for constraint in model.constraints]
    for expression in expressions:
        if stray := first_with(expression, TEMPORAL):
            message = gettext(
                "The temporal operator `{operator}` belongs in a SPEC or LTLSPEC only.", operator=stray.op
            )
            raise MbtError(message, stray.line)


def _check_circles(model: Smv) -> None:
    """No value may depend on itself within one state, be it the initial state or the next."""
    known: dict[tuple[str, bool], set[str]] = {}

    def variables_read(node: Node, same_state: bool) -> set[str]:
        """Those read in the state that is being assigned. In `next(x) := …`, only what is inside a `next` is."""
        if node.op != "name":
            return {name for arg in node.args for name in variables_read(arg, same_state or node.op == "next")}
        if node.value in model.variables:
            return {node.value} if same_state else set()
        if (node.value, same_state) not in known:
            known[node.value, same_state] = variables_read(model.defines[node.value], same_state)
        return known[node.value, same_state]

    for moment in ("init", "next"):
        assignments = {one.name: one for one in model.assignments if one.when in (moment, "always")}
        dependencies = {name: variables_read(one.value, one.when != "next") for name, one in assignments.items()}
        try:
            TopologicalSorter(dependencies).prepare()
        except CycleError as error:
            circle = [assignments[name] for name in reversed(error.args[1])]
            path = " → ".join(assignment.target for assignment in circle)
            message = gettext("`{target}` depends on itself: {circle}.", target=circle[0].target, circle=path)
            raise MbtError(message, circle[0].line) from None
