"""An SMV model as a tester sees it: what one chooses, what it remembers, and where its state machines are."""

from collections.abc import Iterator, Sequence

from mbtlab.core.statespace.search import reachable
from mbtlab.smv.model import Smv
from mbtlab.temporal.syntax.declarations import SELECTOR
from mbtlab.temporal.syntax.tree import Constant, Node, spell_constant, walk

MAX_VALUES = 32
"""A number with more values than this is data, not a state machine."""
_EVENT_NAMES = ("event", "action", "command", "cmd", "input", SELECTOR)


class Roles:
    def __init__(self, model: Smv) -> None:
        self._model = model
        self._derived = {one.name: one.value for one in model.assignments if one.when == "always"}
        driven = self._driven()
        self.inputs = [name for name in model.variables if name not in driven and name not in self._derived]
        """IVARs, and the variables that nothing drives."""
        unsettled = self._unsettled()
        self.memory = [name for name in model.variables if name not in unsettled]
        """What a step's inputs settle, and so what a test can expect after it."""
        self.machines = self._machines()
        """The variables that are drawn and covered as state machines."""
        self.state = _obvious(self.machines, usual_names=["state"])
        """The main one of those, if there is one."""
        self.event = _obvious(list(filter(self._is_symbolic, self.inputs)), usual_names=_EVENT_NAMES)
        """The input whose values are the events, if there is one."""

    def _driven(self) -> set[str]:
        """The variables whose next value the model has a say in."""
        model = self._model
        driven = {variable.name for variable in model.variables.values() if variable.section == "FROZENVAR"}
        for assignment in model.assignments:
            if assignment.when == "next" and not self._is_free_choice(assignment.value):
                driven.add(assignment.name)
        for constraint in model.constraints:
            for part in self._expanded(constraint.condition):
                if part.op == "next":
                    driven |= self._reads(part)
        return driven

    def _unsettled(self) -> set[str]:
        """The inputs, and the variables that are derived from them, however indirectly."""
        readers: dict[str, list[str]] = {}
        for name, value in self._derived.items():
            for source in self._reads(value):
                readers.setdefault(source, []).append(name)
        return set(reachable(self.inputs, lambda name: readers.get(name, ())))

    def _machines(self) -> list[str]:
        """Of the variables that steps change, the enumerations, or if there are none, those with few values."""
        variables = self._model.variables
        stepped = [name for name in self.memory if name not in self._derived and variables[name].section == "VAR"]
        enumerations = list(filter(self._is_symbolic, stepped))
        return enumerations or [name for name in stepped if len(variables[name].values) <= MAX_VALUES]

    def place(self, variable: str, value: Constant) -> str:
        """The name of one state of one of the machines."""
        return spell_constant(value) if variable == self.state else f"{variable} = {spell_constant(value)}"

    def _is_symbolic(self, name: str) -> bool:
        values = self._model.variables[name].values
        return not isinstance(values, range) and any(isinstance(value, str) for value in values)

    def _is_free_choice(self, value: Node) -> bool:
        """Whether it is a set of constants, so that the next value is as free as an input's."""
        return value.op in ("set", "..") and not self._reads(value)

    def _reads(self, node: Node) -> set[str]:
        """The variables that an expression reads, through any defines."""
        return {part.value for part in self._expanded(node) if part.op == "name"} & self._model.variables.keys()

    def _expanded(self, node: Node) -> Iterator[Node]:
        """Every part of an expression, and of the defines that it uses."""
        defines = self._model.defines

        def defines_in(expression: Node) -> list[str]:
            return [part.value for part in walk(expression) if part.op == "name" and part.value in defines]

        yield from walk(node)
        for name in reachable(defines_in(node), lambda name: defines_in(defines[name])):
            yield from walk(defines[name])


def _obvious(candidates: list[str], usual_names: Sequence[str]) -> str | None:
    """The candidate that has one of the usual names, or else the only one."""
    for name in usual_names:
        if name in candidates:
            return name
    return candidates[0] if len(candidates) == 1 else None
