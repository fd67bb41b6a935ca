"""The order of a model's bits, on which the size of its BDDs depends."""

from mbtlab.smv.model import Smv
from mbtlab.temporal.syntax.tree import COMPARISONS, Node

WIDE = 5
"""Variables of this many bits are interleaved with those that they are compared with or copied to."""
_MOST_UNEVEN = 10


def bit_order(model: Smv) -> list[tuple[str, int]]:
    """Each variable's name with the place value of a bit: inputs first, then as declared, high bits first."""
    groups = _interleaved(model)
    order: dict[tuple[str, int], None] = {}
    for variable in sorted(model.variables.values(), key=lambda v: v.section != "IVAR"):
        if (variable.name, 0) not in order:
            group = [model.variables[name] for name in groups.get(variable.name, [variable.name])]
            if sum(len(v.values) != 2**v.width for v in group) > _MOST_UNEVEN:  # each one's bound doubles the BDD
                group = [variable]
            for place in reversed(range(max(v.width for v in group))):
                order.update({(v.name, place): None for v in group if place < v.width})
    return list(order)


def _interleaved(model: Smv) -> dict[str, tuple[str, ...]]:
    groups: dict[str, tuple[str, ...]] = {v.name: (v.name,) for v in model.variables.values() if v.width >= WIDE}
    flowing: dict[str, set[str]] = {name: {name} for name in groups}

    def join(names: set[str]) -> None:
        if len(names) > 1:
            members = {member for name in names for member in groups[name]}
            groups.update(dict.fromkeys(members, tuple(name for name in groups if name in members)))

    def sources(node: Node) -> set[str]:
        """The wide variables whose values make up that of the expression."""
        if node.op == "name":
            if node.value not in flowing:
                flowing[node.value] = sources(model.defines[node.value]) if node.value in model.defines else set()
            return flowing[node.value]
        parts = [sources(arg) for arg in node.args]
        found = set[str]().union(*parts[node.op == "select" :])
        if node.op in COMPARISONS or node.op == "in":
            join(found)
            return set()
        return found

    if len(groups) > 1:
        for a in model.assignments:
            join(sources(a.value) | ({a.name} & groups.keys()))
        for node in [*(node for _, node in model.constraints), *(p.formula for p in model.properties)]:
            sources(node)
    return groups
