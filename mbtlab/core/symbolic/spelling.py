"""A program's legs in SMT-LIB."""

from collections.abc import Iterable
from typing import NamedTuple

from mbtlab.core.logic.expr import Var, all_of, is_text, variables, within
from mbtlab.core.logic.smt import Script
from mbtlab.core.symbolic.legs import Leg


class Spelt(NamedTuple):
    leg: Leg
    relation: str
    """What holds of the values before and after the leg."""
    chosen: list[Var]
    """What is new at each step: the leg's inputs, and the results of calls."""


class Spelling:
    """A name is `v3@` before a leg, and `v3#` after it. Whoever uses the text replaces those two marks."""

    def __init__(self, legs: Iterable[Leg]) -> None:
        self.script = Script(suffix="@")
        self.held = list({var.name: var for leg in legs for var, _ in leg.stores}.values())
        """The variables that last from one step to the next."""
        self._held_names = {var.name for var in self.held}
        self._spelt: dict[int, Spelt] = {}

    def of(self, leg: Leg) -> Spelt:
        if id(leg) not in self._spelt:
            stored = {var.name: value for var, value in leg.stores}
            read = variables(leg.condition, *stored.values())
            allowed = all_of([leg.condition, *(within(var, var.domain) for var in read)])
            updates = self.script.allowed(read)
            for var in self.held:
                value = self.script.term(stored.get(var.name, var), as_text=is_text(var))
                updates.append(f"(= {self.after(var)} {value})")
            relation = f"(and true {self.script.term(allowed)} {' '.join(updates)})"
            self._spelt[id(leg)] = Spelt(leg, relation, [var for var in read if var.name not in self._held_names])
        return self._spelt[id(leg)]

    def before(self, var: Var) -> str:
        return self.script.symbol(var)

    def after(self, var: Var) -> str:
        return self.script.symbol(var).replace("@", "#")
