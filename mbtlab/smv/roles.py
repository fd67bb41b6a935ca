"""An SMV model as a tester sees it: what one chooses, what it remembers, and where its state machines are."""

from collections.abc import Iterator

from mbtlab.smv.model import Smv
from mbtlab.temporal.syntax.declarations import SELECTOR
from mbtlab.temporal.syntax.tree import Constant, Node, spell_constant, walk

MAX_VALUES = 32
"""A number with more values than this is data, not a state machine."""
_EVENT_NAMES = ("event", "action", "command", "cmd", "input", SELECTOR)


class Roles:
    def __init__(self, model: Smv) -> None:
        self._model, variables = model, model.variables
        always = {a.name: a.value for a in model.assignments if a.when == "always"}
        driven = {a.name for a in model.assignments if a.when == "next" and not self._is_free_choice(a.value)}
        ahead = (part for _, node in model.constraints for part in self._expanded(node) if part.op == "next")
        driven |= {name for node in ahead for name in self._reads(node)}
        driven |= {v.name for v in variables.values() if v.section == "FROZENVAR"}
        self.inputs = [name for name in variables if name not in driven and name not in always]
        """IVARs, and the variables that nothing drives."""
        unsettled = set(self.inputs)
        while more := {name for name in always.keys() - unsettled if self._reads(always[name]) & unsettled}:
            unsettled |= more
        self.memory = [name for name in variables if name not in unsettled]
        """What a step's inputs settle, and so what a test can expect after it."""
        stepped = [name for name in self.memory if name not in always and variables[name].section == "VAR"]
        small = [name for name in stepped if len(variables[name].values) <= MAX_VALUES]
        self.machines = list(filter(self._is_symbolic, stepped)) or small
        self.state = "state" if "state" in self.machines else self.machines[0] if len(self.machines) == 1 else None
        symbolic = list(filter(self._is_symbolic, self.inputs))
        self.event = next((n for n in _EVENT_NAMES if n in symbolic), symbolic[0] if len(symbolic) == 1 else None)

    def place(self, variable: str, value: Constant) -> str:
        """The name of one state of one of the machines."""
        return spell_constant(value) if variable == self.state else f"{variable} = {spell_constant(value)}"

    def _is_symbolic(self, name: str) -> bool:
        values = self._model.variables[name].values
        return not isinstance(values, range) and any(isinstance(value, str) for value in values)

    def _is_free_choice(self, value: Node) -> bool:
        return value.op in ("set", "..") and not self._reads(value)

    def _reads(self, node: Node) -> set[str]:
        return {part.value for part in self._expanded(node) if part.op == "name"} & self._model.variables.keys()

    def _expanded(self, node: Node) -> Iterator[Node]:
        todo, seen = [node], set()
        for expression in todo:
            for part in walk(expression):
                yield part
                if part.op == "name" and part.value in self._model.defines and part.value not in seen:
                    seen.add(part.value)
                    todo.append(self._model.defines[part.value])
