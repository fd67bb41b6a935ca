"""A machine as SMV, with the steps that `verify` sees: the reachable ones, and staying put where a run ends.

The machine is explored, and its edges are grouped by state, event, transitions and target. Each group becomes one
disjunct of a TRANS formula if one expression gives each next value, and else one disjunct for each edge.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, spell
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.statespace import explore
from mbtlab.machines.model import Machine
from mbtlab.temporal.syntax.tree import RESERVED, spell_constant

Values = tuple[str | int, ...]
"""A configuration: each variable's value, a number or else as SMV spells it."""
_STATE = 0
"""The position of the variable that holds the machine's state."""
_KEYWORDS = {*RESERVED, "CONSTRAINT", "ITYPE", "SIMPWFF", "NEXTWFF", "CTLWFF", "LTLWFF", "COMPWFF", "COMPID"}
_KEYWORDS |= {"typeof", "floor", "integer", "Integer", "real", "Real", "PRED", "PREDICATES", "MIRROR"}
# not a message
_HEADER = "-- Each step is an event that the machine accepts, for some inputs. A run that ends stays where it is."
# not a message
_NOT_KEPT = "-- SMV has no transitions to name, so these requirements are not kept: {ids}\n"
_ENDED = "the run has ended"  # not a message


class _Group(NamedTuple):
    """What the edges that may share one line have in common."""

    source: str | int
    event: str
    fired: tuple[str, ...]
    target: str | int


class _Edge(NamedTuple):
    before: Values
    after: Values


def write(model: Model) -> str:
    """A machine translated to SMV, or an SMV model as it was written."""
    if isinstance(model, Machine):
        lost = ", ".join(requirement.id for requirement in model.requirements)
        return _Writer(model).text() + (_NOT_KEPT.format(ids=lost) if lost else "")
    if model.source is None:
        raise MbtError(gettext("This SMV model has lost the text that it was read from."))
    return model.source


class _Writer:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._graph = explore(machine)
        if not self._graph.complete:
            if machine.unread:
                message = gettext(
                    "SMV needs a finite model, and this one has parts that are not interpreted. "
                    "Give each variable a small range."
                )
            else:
                message = gettext(
                    "SMV needs a finite model, and this one has too many states, or no end of them. "
                    "Give each variable a small range."
                )
            raise MbtError(message)
        self._taken = {"running"}
        self._constants: dict[str, str] = {}
        self._views = [self._graph.view(n) for n in range(len(self._graph))]
        own_names = [self._fresh(variable.name) for variable in machine.variables]  # they have first choice
        self._names = [self._fresh("state"), *own_names]
        self._event = self._fresh("event")
        self._configurations = [
            tuple(map(self._value, (" + ".join(view.active), *view.values.values()))) for view in self._views
        ]
        if len(set(self._configurations)) < len(self._configurations):
            self._add_history()
        self._by_state: dict[str | int, list[Values]] = {}
        for configuration in self._configurations:
            self._by_state.setdefault(configuration[_STATE], []).append(configuration)

    def _add_history(self) -> None:
        """Add a variable that numbers the configurations which differ only in what history states remember."""
        self._names.append(self._fresh("history"))
        seen = Counter[Values]()
        for number, configuration in enumerate(self._configurations):
            self._configurations[number] = (*configuration, seen[configuration])
            seen[configuration] += 1

    def text(self) -> str:
        """The whole SMV file."""
        events = [self._constant(event) for event in self._machine.events]
        no_event = self._fresh("none")
        steps = [line for group, edges in self._groups(no_event).items() for line in self._steps(group, list(edges))]
        starts = dict.fromkeys(self._exactly(self._configurations[number]) for _, number in self._graph.starts)
        lines = [
            _HEADER,
            "MODULE main",
            "VAR",
            *(f"  {name} : {self._type(position)};" for position, name in enumerate(self._names)),
            "IVAR",
            f"  {self._event} : {{{', '.join([*events, no_event])}}};",
            "DEFINE",
            *(f"  {name} := {condition};" for name, condition in self._defines()),
            "INIT",
            "  " + " | ".join(starts),
            "TRANS",
            "    " + "\n  | ".join(steps),
        ]
        return "\n".join(lines) + "\n"

    def _groups(self, no_event: str) -> dict[_Group, dict[_Edge, None]]:
        """The edges of each group, in order and each once. A configuration with no edge gets one to itself."""
        groups: dict[_Group, dict[_Edge, None]] = {}
        for number, before in enumerate(self._configurations):
            ways = [
                (self._constant(move.event), move.fired, self._configurations[target])
                for move, target in self._graph.successors(number)
            ]
            for event, fired, after in ways or [(no_event, (), before)]:
                group = _Group(before[_STATE], event, fired, after[_STATE])
                groups.setdefault(group, {})[_Edge(before, after)] = None
        return groups

    def _defines(self) -> Iterable[tuple[str, str]]:
        """A name for each state that is not a value of `state` itself, and `final` and `deadlock`."""
        variable = self._names[_STATE]
        views = [(values[_STATE], view) for values, view in zip(self._configurations, self._views, strict=True)]
        for state in self._machine.states:
            if state.kind == "state" and state.name not in self._constants:
                inside = dict.fromkeys(value for value, view in views if state.name in (*view.active, *view.enclosing))
                yield self._fresh(state.name), _among(variable, list(inside))
        finals = dict.fromkeys(value for value, view in views if view.final)
        yield self._fresh("final"), _among(variable, list(finals))
        dead_by_state: dict[str | int, list[Values]] = {}
        for number in self._graph.deadlocks:
            dead = self._configurations[number]
            dead_by_state.setdefault(dead[_STATE], []).append(dead)
        yield self._fresh("deadlock"), " | ".join(map(self._where, dead_by_state.values())) or "FALSE"

    def _steps(self, group: _Group, edges: list[_Edge]) -> list[str]:
        """One line for all these edges if one expression gives each next value, and else one line each."""
        effects = []
        for position, name in enumerate(self._names):
            value = self._next_value(position, edges)
            if value is None:
                return [line for edge in edges for line in self._steps(group, [edge])]
            effects.append(f"next({name}) = {value}")
        source = self._where([edge.before for edge in edges])
        step = " & ".join([source, f"{self._event} = {group.event}", *effects])
        return [f"({step})  -- {self._comment(group)}"]

    def _next_value(self, position: int, edges: list[_Edge]) -> str | None:
        """An expression for a variable after all these edges: itself, a constant, or itself plus a constant."""
        name = self._names[position]
        changes = [(edge.before[position], edge.after[position]) for edge in edges]
        if position != _STATE and all(old == new for old, new in changes):
            return name
        new_values = {new for _, new in changes}
        if len(new_values) == 1:
            return str(new_values.pop())
        differences = {new - old if isinstance(old, int) and isinstance(new, int) else None for old, new in changes}
        difference = differences.pop()
        if differences or not difference:
            return None
        return f"{name} + {difference}" if difference > 0 else f"{name} - {-difference}"

    def _comment(self, group: _Group) -> str:
        """The transitions that a step fires, with their guards, on one line."""
        words = []
        for name in group.fired:
            transition = self._machine.transition[name]
            words.append(transition.id)
            if transition.guard is not True:
                words.append(f"[{show(transition.guard)}]")
        return " ".join(" ".join(words).split()) or _ENDED

    def _where(self, chosen: list[Values]) -> str:
        """A condition that holds in these configurations of one state, and in no other that is reachable."""
        state = chosen[0][_STATE]
        tests = [f"{self._names[_STATE]} = {state}"]
        passing = self._by_state[state]
        # Test each variable that shuts out some further configuration.
        for position, name in enumerate(self._names):
            values = dict.fromkeys(configuration[position] for configuration in chosen)
            if any(configuration[position] not in values for configuration in passing):
                tests.append(_among(name, list(values)))
                passing = [configuration for configuration in passing if configuration[position] in values]
        if set(passing) == set(chosen):
            return " & ".join(tests)
        return f"({' | '.join(map(self._exactly, chosen))})"

    def _exactly(self, configuration: Values) -> str:
        """The condition that holds in this configuration alone."""
        return " & ".join(f"{name} = {value}" for name, value in zip(self._names, configuration, strict=True))

    def _type(self, position: int) -> str:
        """A variable's type in SMV, from the values that it takes."""
        values = list(dict.fromkeys(configuration[position] for configuration in self._configurations))
        if all(isinstance(value, int) for value in values):
            return f"{min(values)}..{max(values)}"
        if "TRUE" in values or "FALSE" in values:
            return "boolean"
        declared = () if position == _STATE else self._machine.variables[position - 1].domain.values
        members = dict.fromkeys([*map(self._constant, declared), *values])
        return f"{{{', '.join(map(str, members))}}}"

    def _value(self, value: Value | None) -> str | int:
        """A value of the machine as SMV has it."""
        if value is None:
            raise MbtError(
                gettext(
                    "SMV cannot hold a value that the machine does not know. "
                    "Give each variable a range of whole numbers."
                )
            )
        if isinstance(value, bool):
            return spell_constant(value)
        if isinstance(value, str):
            return self._constant(value)
        if value.denominator != 1:
            raise MbtError(
                gettext(
                    "SMV cannot hold the decimal {value}. Give each variable a range of whole numbers.",
                    value=spell(value),
                )
            )
        return int(value)

    def _constant(self, text: str) -> str:
        """The symbol for a state, event or value, which is the same each time."""
        if text not in self._constants:
            self._constants[text] = self._fresh(text)
        return self._constants[text]

    def _fresh(self, text: str) -> str:
        """A name that nothing else has, in quotes if NuSMV would not take it bare."""
        text = re.sub(r'["\x00-\x1f]', "_", text)  # quotes and control characters
        while text in self._taken or text == "self":
            text += "_"
        self._taken.add(text)
        is_bare = text.isascii() and text.isidentifier() and text not in _KEYWORDS
        return text if is_bare else f'"{text}"'


def _among(name: str, values: Sequence[str | int]) -> str:
    """The shortest way to say that a variable has one of these values."""
    if not values:
        return "FALSE"
    if len(values) == 1:
        return f"{name} = {values[0]}"
    numbers = sorted(value for value in values if isinstance(value, int))
    if numbers and len(values) == numbers[-1] - numbers[0] + 1:
        return f"{name} in {numbers[0]}..{numbers[-1]}"
    return f"{name} in {{{', '.join(map(str, values))}}}"
