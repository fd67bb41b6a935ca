"""A machine as SMV, with the steps that `verify` sees: the reachable ones, and staying put where a run ends."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, spell
from mbtlab.core.logic.show import show
from mbtlab.core.model import Model
from mbtlab.core.statespace import explore
from mbtlab.machines.model import Machine
from mbtlab.temporal.syntax.tree import RESERVED, spell_constant

Values = tuple[str | int, ...]
"""Each variable's value, a number or else as SMV spells it. The first variable is the state."""


class Rule(NamedTuple):
    source: str | int
    event: str
    fired: tuple[str, ...]
    target: str | int


def write(model: Model) -> str:
    if isinstance(model, Machine):
        return _Writer(model).text()
    if model.source is None:
        raise MbtError("This SMV model has lost the text that it was read from.")
    return model.source


class _Writer:
    def __init__(self, machine: Machine) -> None:
        self._machine, self._graph = machine, explore(machine)
        if not self._graph.complete:
            why = "has parts that are not interpreted" if machine.unread else "has too many states, or no end of them"
            raise MbtError(f"SMV needs a finite model, and this one {why}. Give each variable a small range.")
        self._taken = {"running"}
        self._constants: dict[str, str] = {}
        self._views = [self._graph.view(n) for n in range(len(self._graph))]
        own = [self._fresh(variable.name) for variable in machine.variables]
        self._names, self._event = [self._fresh("state"), *own], self._fresh("event")
        self._states = [tuple(map(self._value, (" + ".join(v.active), *v.values.values()))) for v in self._views]
        if len(set(self._states)) < len(self._states):
            self._names.append(self._fresh("history"))
            numbers = {state: count() for state in self._states}
            self._states = [(*state, next(numbers[state])) for state in self._states]
        self._at: dict[str | int, list[Values]] = {}
        for state in self._states:
            self._at.setdefault(state[0], []).append(state)

    def text(self) -> str:
        graph, states, machine = self._graph, self._states, self._machine
        events = [self._constant(event) for event in machine.events]
        idle = self._fresh("none")
        rules: dict[Rule, dict[tuple[Values, Values], None]] = {}
        for n, state in enumerate(states):
            ways = [(self._constant(move.event), move.fired, states[target]) for move, target in graph.successors(n)]
            for event, fired, target in ways or [(idle, (), state)]:
                rules.setdefault(Rule(state[0], event, fired, target[0]), {})[state, target] = None
        steps = [line for rule, pairs in rules.items() for line in self._steps(rule, list(pairs))]
        lines = [
            "-- Each step is an event that the machine accepts, for some inputs. A run that ends stays where it is.",
            "MODULE main",
            "VAR",
            *(f"  {name} : {self._type(n)};" for n, name in enumerate(self._names)),
            "IVAR",
            f"  {self._event} : {{{', '.join([*events, idle])}}};",
            "DEFINE",
            *(f"  {name} := {condition};" for name, condition in self._defines()),
            "INIT",
            "  " + " | ".join(dict.fromkeys(self._exactly(states[n]) for _, n in graph.starts)),
            "TRANS",
            *(f"  {'|' if n else ' '} {step}" for n, step in enumerate(steps)),
        ]
        return "\n".join(lines) + "\n"

    def _defines(self) -> Iterable[tuple[str, str]]:
        """A name for each state that is not a value of `state` itself."""
        views = list(zip(self._states, self._views, strict=True))
        for name in (s.name for s in self._machine.states if s.kind == "state" and s.name not in self._constants):
            inside = dict.fromkeys(state[0] for state, view in views if name in (*view.active, *view.enclosing))
            yield self._fresh(name), _among(self._names[0], list(inside))
        yield self._fresh("final"), _among(self._names[0], list(dict.fromkeys(s[0] for s, v in views if v.final)))
        dead = [self._states[n] for n in self._graph.deadlocks]
        places = (self._where([s for s in dead if s[0] == at]) for at in dict.fromkeys(s[0] for s in dead))
        yield self._fresh("deadlock"), " | ".join(places) or "FALSE"

    def _steps(self, rule: Rule, pairs: list[tuple[Values, Values]]) -> list[str]:
        """One line for all these steps if one formula gives each next value, and else one line each."""
        effects = []
        for n, name in enumerate(self._names):
            moves = [(before[n], after[n]) for before, after in pairs]
            changes = {new - old if isinstance(old, int) and isinstance(new, int) else None for old, new in moves}
            if n and all(old == new for old, new in moves):
                effects.append(f"next({name}) = {name}")
            elif len({new for _, new in moves}) == 1:
                effects.append(f"next({name}) = {moves[0][1]}")
            elif len(changes) == 1 and (change := changes.pop()):
                effects.append(f"next({name}) = {name} {'+' if change > 0 else '-'} {abs(change)}")
            else:
                return [line for pair in pairs for line in self._steps(rule, [pair])]
        fired = [self._machine.transition[name] for name in rule.fired]
        said = " ".join(" ".join(t.id + f" [{show(t.guard)}]" * (t.guard is not True) for t in fired).split())
        step = " & ".join([self._where([before for before, _ in pairs]), f"{self._event} = {rule.event}", *effects])
        return [f"({step})  -- {said or 'the run has ended'}"]

    def _where(self, chosen: list[Values]) -> str:
        """A condition that holds in these configurations of one state, and in no other that is reachable."""
        left, parts = self._at[chosen[0][0]], [f"{self._names[0]} = {chosen[0][0]}"]
        for n, name in enumerate(self._names):
            values = dict.fromkeys(state[n] for state in chosen)
            if any(state[n] not in values for state in left):
                parts.append(_among(name, list(values)))
                left = [state for state in left if state[n] in values]
        return " & ".join(parts) if set(left) == set(chosen) else f"({' | '.join(map(self._exactly, chosen))})"

    def _exactly(self, state: Values) -> str:
        return " & ".join(f"{name} = {value}" for name, value in zip(self._names, state, strict=True))

    def _type(self, n: int) -> str:
        values = list(dict.fromkeys(state[n] for state in self._states))
        if all(isinstance(value, int) for value in values):
            return f"{min(values)}..{max(values)}"
        if not {"TRUE", "FALSE"} & set(values):
            known = self._machine.variables[n - 1].domain.values if n else ()
            return f"{{{', '.join(map(str, dict.fromkeys([*map(self._constant, known), *values])))}}}"
        return "boolean"

    def _value(self, value: Value | None) -> str | int:
        if value is None or not (isinstance(value, str) or value.denominator == 1):
            what = "a value that the machine does not know" if value is None else f"the decimal {spell(value)}"
            raise MbtError(f"SMV cannot hold {what}. Give each variable a range of whole numbers.")
        if isinstance(value, bool):
            return spell_constant(value)
        return self._constant(value) if isinstance(value, str) else int(value)

    def _constant(self, text: str) -> str:
        if text not in self._constants:
            self._constants[text] = self._fresh(text)
        return self._constants[text]

    def _fresh(self, text: str) -> str:
        """A name that nothing else has, in quotes if NuSMV would not take it bare."""
        text = re.sub(r'["\x00-\x1f]', "_", text)
        while text in self._taken or text == "self":
            text += "_"
        self._taken.add(text)
        return text if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text) and text not in _KEYWORDS else f'"{text}"'


_KEYWORDS = {*RESERVED, "CONSTRAINT", "ITYPE", "SIMPWFF", "NEXTWFF", "CTLWFF", "LTLWFF", "COMPWFF", "COMPID"}
_KEYWORDS |= {"typeof", "floor", "integer", "Integer", "real", "Real", "PRED", "PREDICATES", "MIRROR"}


def _among(name: str, values: Sequence[str | int]) -> str:
    if len(values) < 2:
        return f"{name} = {values[0]}" if values else "FALSE"
    numbers = sorted(value for value in values if isinstance(value, int))
    if numbers and len(values) == numbers[-1] - numbers[0] + 1:
        return f"{name} in {numbers[0]}..{numbers[-1]}"
    return f"{name} in {{{', '.join(map(str, values))}}}"
