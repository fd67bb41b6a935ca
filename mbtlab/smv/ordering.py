"""The order of a model's bits, on which the size of its BDDs depends.

The bits of a variable stand together, with one exception. The BDD of `x = y` doubles with each bit if all of x comes
before y, and stays small if their bits alternate. So wide variables that meet in an expression are interleaved.
"""

from collections.abc import Iterable, Mapping

from mbtlab.smv.model import Smv
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.tree import COMPARISONS, Node

WIDE = 5
"""Variables of this many bits are interleaved with those that they are compared with or copied to."""
_MOST_UNEVEN = 10
"""A type whose size is no power of two has a bound, and each interleaved bound doubles the BDD."""


def bit_order(model: Smv, variables: Iterable[Variable], groups: Mapping[str, tuple[str, ...]]) -> list[str]:
    """The variable that each bit belongs to: inputs first, then as listed. High bits come first."""
    order = []
    placed: set[str] = set()
    for variable in sorted(variables, key=lambda variable: variable.section != "IVAR"):
        if variable.name in placed:
            continue
        group = [model.variables[name] for name in groups.get(variable.name, [variable.name])]
        # A type whose size is no power of two needs a bound. With many, interleaving costs more than it saves.
        uneven = [member for member in group if len(member.values) != 2**member.width]
        if len(uneven) > _MOST_UNEVEN:
            group = [variable]
        # The members take turns, bit by bit, aligned at their lowest bits.
        for place in reversed(range(max(member.width for member in group))):
            order += [member.name for member in group if place < member.width]
        placed.update(member.name for member in group)
    return order


def interleaved(model: Smv) -> dict[str, tuple[str, ...]]:
    """For each wide variable, the group of those that assignments and comparisons tie it to."""
    wide = [variable.name for variable in model.variables.values() if variable.width >= WIDE]
    groups: dict[str, tuple[str, ...]] = {name: (name,) for name in wide}
    sources_of_name = {name: {name} for name in wide}

    def merge_groups(names: set[str]) -> None:
        if len(names) > 1:
            members = {member for name in names for member in groups[name]}
            merged = tuple(name for name in wide if name in members)
            groups.update(dict.fromkeys(merged, merged))

    def sources(node: Node) -> set[str]:
        """The wide variables whose values make up that of the expression. Comparisons on the way merge groups."""
        if node.op == "name":
            if node.value not in sources_of_name:
                sources_of_name[node.value] = (
                    sources(model.defines[node.value]) if node.value in model.defines else set()
                )
            return sources_of_name[node.value]
        parts = [sources(arg) for arg in node.args]
        if node.op == "select":  # an index chooses the value, but is no part of it
            parts = parts[1:]
        found = set[str]().union(*parts)
        if node.op in COMPARISONS or node.op == "in":
            merge_groups(found)
            return set()
        return found

    if len(wide) > 1:
        for assignment in model.assignments:
            merge_groups(sources(assignment.value) | ({assignment.name} & groups.keys()))
        for constraint in model.constraints:
            sources(constraint.condition)
        for prop in model.properties:
            sources(prop.formula)
    return groups
