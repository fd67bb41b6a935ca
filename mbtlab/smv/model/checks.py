"""The checks of a whole SMV model: its types, and that no value depends on itself."""

from graphlib import CycleError, TopologicalSorter

from mbtlab.core.errors import MbtError
from mbtlab.smv.model.structure import Smv
from mbtlab.temporal.syntax.tree import TEMPORAL, Node, walk
from mbtlab.temporal.syntax.typecheck import Place, Types


def check_model(model: Smv) -> None:
    types = Types(model.variables, model.defines)
    plain = [*model.defines.values(), *(a.value for a in model.assignments), *(c for _, c in model.constraints)]
    if stray := next((part for node in plain for part in walk(node) if part.op in TEMPORAL), None):
        raise MbtError(f"The temporal operator `{stray.op}` belongs in a SPEC or LTLSPEC only.", stray.line)
    for name in model.defines:
        types.of(Node("name", (), name))
    always = {a.name: a for a in model.assignments if a.when == "always"}
    for a in model.assignments:
        types.check_assignment(a)
        if a.when != "always" and a.name in always:
            raise MbtError(f"`{a.name} :=` on line {always[a.name].line} leaves no room for `{a.target}`.", a.line)
    for section, node in model.constraints:
        place = Place(section, allows_inputs=section in ("TRANS", "FAIRNESS"), allows_next=section == "TRANS")
        types.check_condition(node, place)
    for prop in model.properties:
        types.check_property(prop)
    _check_circles(model)


def _check_circles(model: Smv) -> None:
    """No value may depend on itself within one state."""

    def read(node: Node, now: bool) -> set[str]:
        if node.op != "name":
            return {name for arg in node.args for name in read(arg, now or node.op == "next")}
        if node.value in model.variables:
            return {node.value} if now else set()
        if (node.value, now) not in known:
            known[node.value, now] = read(model.defines[node.value], now)
        return known[node.value, now]

    known: dict[tuple[str, bool], set[str]] = {}
    for moment in ("init", "next"):
        here = {a.name: a for a in model.assignments if a.when in (moment, "always")}
        try:
            TopologicalSorter({name: read(a.value, a.when != "next") for name, a in here.items()}).prepare()
        except CycleError as error:
            circle = [here[name] for name in reversed(error.args[1])]
            path = " → ".join(a.target for a in circle)
            raise MbtError(f"`{circle[0].target}` depends on itself: {path}.", circle[0].line) from None
