"""The arrows of the state machines inside an SMV model."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from mbtlab.smv.cases import Branch, leaves
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.smv.model.structure import title
from mbtlab.smv.roles import Roles
from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.running import Room
from mbtlab.temporal.syntax.tree import TRUE, Constant, Node, conjunction, conjuncts, constant, make, name, negation


class Arrow(NamedTuple):
    id: str
    variable: str
    source: Constant
    guard: Node
    target: Constant

    @property
    def step(self) -> Node:
        """The condition that a step takes it."""
        before, after = is_at(self.variable, self.source), is_at(self.variable, self.target)
        return make("&", before, self.guard, make("next", after))


def is_at(variable: str, value: Constant) -> Node:
    if isinstance(value, bool):
        return name(variable) if value else make("!", name(variable))
    return make("=", name(variable), constant(value))


class Arrows:
    """One for each branch of a machine's `case`, and each source and target that it has. Staying by default is none."""

    def __init__(self, model: Smv, encoding: SmvEncoding, roles: Roles) -> None:
        self._model, self._encoding, self._holds = model, encoding, cache(encoding.anyhow)
        self.shadowed: list[tuple[str, Branch]] = []
        """The branches that apply for no values at all."""
        found = [arrow for variable in roles.machines for arrow in self._of(variable)]
        self.all = [Arrow(f"T{number}", *arrow) for number, arrow in enumerate(found, 1)]

    def reached(self, wanted: Sequence[Node], earlier: Sequence[Node]) -> Node:
        """That the wanted conditions hold and the earlier ones do not, in as few words as will do."""
        said = conjunction(wanted)
        where = self._holds(said) & self._encoding.typed
        parts = [said]
        for condition in earlier:
            if (where & (holds := self._holds(condition))).satisfiable():
                open_ = [part for part in conjuncts(condition) if (where & ~self._holds(part)).satisfiable()]
                parts.append(negation(conjunction(open_ or [condition])))
                where &= ~holds
        return conjunction(parts)

    def _of(self, variable: str) -> Iterator[tuple[str, Constant, Node, Constant]]:
        encoding, space, values = self._encoding, self._encoding.system.space, self._model.variables[variable].values
        assigned = next((a.value for a in self._model.assignments if (a.when, a.name) == ("next", variable)), None)
        at = {value: self._holds(is_at(variable, value)) & encoding.typed for value in values}
        if assigned is None:
            for source in values:
                after = encoding.system.successors(at[source])
                yield from (
                    (variable, source, TRUE, v) for v in values if v != source and (after & at[v]).satisfiable()
                )
            return
        for branch in leaves(assigned):
            if branch.condition.value is True and branch.result[:3] == name(variable)[:3]:
                continue
            applies = space.all(map(self._holds, [*branch.outer, branch.condition]))
            applies &= ~space.any(map(self._holds, branch.earlier))
            results = encoding.terms.choices(branch.result)
            leads_to = {value: encoding.terms.among(encoding.terms.constant(value), results) for value in values}
            sources = [value for value in values if (applies & at[value]).satisfiable()]
            for source in sources:
                guard = self.reached([is_at(variable, source), *branch.outer, branch.condition], branch.earlier)
                needed = conjunction(c for c in conjuncts(guard) if (at[source] & ~self._holds(c)).satisfiable())
                where = applies & at[source]
                yield from ((variable, source, needed, v) for v in values if (where & leads_to[v]).satisfiable())
            if not sources:
                self.shadowed.append((variable, branch))


def outline(model: Smv, room: Room) -> list[Arrow]:
    return Arrows(model, SmvEncoding(model, room), Roles(model)).all


def taken(model: Smv, states: Sequence[Row], room: Room) -> dict[str, int]:
    """For each arrow that a run takes, the last of its states from which it does."""
    encoding, found = SmvEncoding(model, room), dict[str, int]()
    arrows = Arrows(model, encoding, Roles(model)).all
    for n, (before, after) in enumerate(pairwise(states)):
        here, there = (
            encoding.anyhow(conjunction(is_at(v, row[title(v)]) for v in model.variables if title(v) in row))
            for row in (before, after)
        )
        step = here & encoding.system.primed(there.exists(encoding.system.space.cube(encoding.system.inputs)))
        found |= {a.id: n for a in arrows if (step & encoding.anyhow(a.step)).satisfiable()}
    return found
