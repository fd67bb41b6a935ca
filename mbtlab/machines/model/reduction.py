"""Which of a machine's inputs and variables, and which of their values, can matter to what it does."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from mbtlab.core.logic.domain import Number
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, defined, is_whole, variables, walk
from mbtlab.machines.model.parts import DONE, Assign, Raise

if TYPE_CHECKING:
    from mbtlab.machines.model.structure import Machine


def idle_variables(machine: Machine) -> set[str]:
    """Variables that no guard depends on and that cannot go out of range."""
    assignments = [action for action in machine.actions() if isinstance(action, Assign)]
    domains = {variable.name: variable.domain for variable in machine.variables}
    read = [*machine.assumptions, *(t.guard for t in machine.transitions)]
    needed = {var.name for var in variables(*read, *(defined(a.value) for a in assignments))}
    for name, value in assignments:
        domain = domains[name]
        limited = domain.low is not None or domain.high is not None or domain.kind == "enum"
        if limited or (domain.kind == "int" and not is_whole(value)):
            needed.add(name)
    while more := {v.name for a in assignments if a.name in needed for v in variables(a.value)} - needed:
        needed |= more
    return set(domains) - needed


def ceilings(machine: Machine) -> dict[str, Number]:
    """For each counter that only grows or is reset, a value beyond all that it is compared with."""
    assignments = [action for action in machine.actions() if isinstance(action, Assign)]
    found: dict[str, Number] = {}
    for variable in machine.variables:
        var = variable.var
        if var.domain.kind == "int" and var.domain.high is None:
            others = [a.value for a in assignments if a.name != var.name or not _grows(a.value, var)]
            guards = [*machine.assumptions, *(t.guard for t in machine.transitions)]
            uses = [node for guard in guards for node in walk(guard) if isinstance(node, Op) and var in node.args]
            limits = [arg for use in uses for arg in use.args if isinstance(arg, int | Fraction)]
            compared_only = len(limits) == len(uses) and all(use.op in COMPARISONS for use in uses)
            if compared_only and var not in variables(*others):
                found[var.name] = int(max([*limits, var.domain.low or 0])) + 1
    return found


def read_by(machine: Machine, event: str) -> tuple[Var, ...]:
    """What the event's transitions read, and all that can follow from them within one step."""
    tree, handling = machine.tree, machine.handling
    todo = [*handling.get(event, ()), *handling.get(None, []) * (not machine.is_flat)]
    seen, read = {t.id for t in todo}, list[Expr]()
    for t in todo:
        entered = [s for name in t.targets for s in (*tree.lineage(name), *tree.inside(name))]
        left = [*tree.lineage(t.source), *tree.inside(t.source)] if t.targets else []
        actions = [*t.actions, *(a for s in left for a in tree[s].exit)]
        actions += [a for s in entered for a in (*tree[s].entry, *tree[s].start)]
        read += [t.guard, *(a.value for a in actions if isinstance(a, Assign))]
        following = [other for other in machine.leaving[t.target] if other.event is None]
        following += [other for s in entered if not machine.is_flat for other in handling.get(DONE + s, ())]
        following += [other for a in actions if isinstance(a, Raise) for other in handling.get(a.event, ())]
        todo += [other for other in following if other.id not in seen]
        seen.update(other.id for other in following)
    return variables(*read)


def _grows(value: Expr, var: Var) -> bool:
    if not isinstance(value, Op) or value.op != "+" or var not in value.args:
        return False
    return any(isinstance(arg, int) and arg >= 0 for arg in value.args)
