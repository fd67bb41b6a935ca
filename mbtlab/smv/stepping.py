"""An SMV model stepped one event at a time, so that its tests can be played, shrunk and measured like any others.

A configuration is the values of the model's memory (see `Roles`). A step turns a configuration, an event and its inputs
into a BDD, takes its image, and reads the configurations back out of that.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import islice
from typing import Any, cast

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import BOOL, Domain, Values, spell_values
from mbtlab.core.logic.expr import Op, Var, all_of
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.core.trace import Moment, Step
from mbtlab.smv.arrows import Arrows, is_at
from mbtlab.smv.encoding import SmvEncoding
from mbtlab.smv.model import Smv
from mbtlab.smv.model.structure import title
from mbtlab.smv.roles import Roles
from mbtlab.temporal.outcomes import Row
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.syntax.tree import Constant, spell_constant

Configuration = tuple[Constant, ...]
"""The values of the memory."""
MAX_OUTCOMES = 256


@dataclass(frozen=True, kw_only=True, repr=False)
class SteppingSmv(Smv):
    """The model that a suite of an SMV model carries."""

    @staticmethod
    def of(model: Smv) -> "SteppingSmv":
        values = {field.name: getattr(model, field.name) for field in fields(model) if field.init}
        return SteppingSmv(**values).with_source(model.source)

    def state_names(self) -> set[str]:
        state = Roles(self).state
        return set(map(spell_constant, self.variables[state].values)) if state else set()

    @cached_property
    def _state(self) -> str | None:
        return Roles(self).state

    def exercised(self, move: Move, after: View) -> list[str]:
        if move.fault:
            return []
        names = [f"{self._state} = {value}" for value in after.active] if self._state else []
        return names + [f"{name} = {spell_constant(cast(Constant, value))}" for name, value in after.known.items()]


class SmvStepper(Stepper[Configuration]):
    """The event is the value of one input, or `step` if no input looks like one."""

    state_limit = 5_000

    def __init__(self, model: Smv, encoding: SmvEncoding) -> None:
        self._model = model
        self._system = encoding.system
        self.encoding = encoding
        self.roles = Roles(model)
        event, state = self.roles.event, self.roles.state
        self._has = cache(lambda name, value: encoding.unchecked_condition(is_at(name, value)))
        self._states = {spell_constant(value): value for value in model.variables[state].values} if state else {}
        """The values of the state variable, by their names."""
        self._events = {"step": self._system.space.true}
        """The steps of each event."""
        if event:
            self._events = {str(value): self._has(event, value) for value in model.variables[event].values}
        self.events = list(self._events)
        self._inputs_by_event: dict[str, dict[str, str]] = {}

    @cached_property
    def arrows(self) -> Arrows:
        return Arrows(self._model, self.encoding, self.roles)

    def inputs(self, event: str) -> Sequence[Var]:
        return [Var(called, self._domain(name)) for called, name in self._inputs(event).items()]

    def initial(self) -> list[tuple[Move, Configuration]]:
        rows = islice(self._rows(self._system.initial, self.roles.memory), MAX_OUTCOMES)
        return [(self.start(row).move, tuple(row.values())) for row in rows]

    def moves(self, configuration: Configuration) -> Iterator[tuple[Move, Configuration]]:
        """Each event with each choice of its inputs, and where it leads."""
        for event, chosen in self._events.items():
            names = self._inputs(event)
            for row in islice(self._rows(self._at(configuration) & chosen, list(names.values())), MAX_OUTCOMES):
                inputs = {called: row[name] for called, name in names.items()}
                when = all_of(Op("==", (var, inputs[var.name])) for var in self.inputs(event))
                for move, after in self.fire(configuration, event, inputs):
                    if not move.fault:
                        yield move._replace(when=when), after

    def fire(self, configuration: Configuration, event: str, inputs: Values) -> list[tuple[Move, Configuration]]:
        """Every outcome of an event with these inputs, or a gap if the model has no such step."""
        self._check_step(event, inputs)
        before = dict(zip(self.roles.memory, configuration, strict=True))
        step = Step(event, inputs)
        successors = self._system.successors(self._leaving(before, step))
        rows = list(islice(self._rows(successors, self.roles.memory), MAX_OUTCOMES))
        if not rows:
            return [(Move(event, fault=Fault.GAP), configuration)]
        return [(self._move(before, step, row), tuple(row.values())) for row in rows]

    def _check_step(self, event: str, inputs: Values) -> None:
        """Raise an error unless the event exists, and has a value of the right type for each of its inputs."""
        if event not in self._events:
            raise MbtError(gettext("The model has no event `{name}`.", name=event) + did_you_mean(event, self.events))
        names, variables = self._inputs(event), self._model.variables
        if missing := [called for called in names if called not in inputs]:
            example = Step(event, {called: variables[names[called]].values[0] for called in missing})
            raise MbtError(
                gettext(
                    "`{event}` needs a value for each input that it reads. Write `{step}`.", event=event, step=example
                )
            )
        for called, value in inputs.items():
            variable = variables.get(names.get(called, called))
            if variable is None or variable.name not in self.roles.inputs:
                message = gettext("The model has no input `{name}`.", name=called)
                raise MbtError(message + did_you_mean(called, self.roles.inputs))
            if value not in variable.values or isinstance(value, bool) != variable.is_boolean:
                raise MbtError(
                    gettext(
                        "`{name}` takes {type}, and {value} is not such a value.",
                        name=called,
                        type=variable.type,
                        value=repr(value),
                    )
                )

    def view(self, configuration: Configuration) -> View:
        values, state = dict(zip(self.roles.memory, configuration, strict=True)), self.roles.state
        active = tuple(self.roles.place(name, values[name]) for name in ([state] if state else self.roles.machines))
        return View(active, {name: value for name, value in values.items() if name != state})

    def start(self, row: Row) -> Moment:
        """The first moment of a run that the checker found."""
        move = Move("", fired=self._choices(self._system.initial, row))
        return Moment(Step("", {}, move.fired), move, self._view(row))

    def moment(self, before: Row, after: Row) -> Moment:
        """One step of a run that the checker found."""
        event = str(before[self.roles.event]) if self.roles.event else "step"
        step = Step(event, {called: before[name] for called, name in self._inputs(event).items()})
        move = self._move(before, step, after)
        return Moment(step._replace(via=move.fired), move, self._view(after))

    def state(self, view: View) -> BDD:
        """The states of the system that a test's view stands for."""
        return self._cube(self._row(view))

    def transition(self, before: View, moment: Moment) -> BDD:
        """All the steps of the system that a test's step can stand for."""
        return self._leaving(self._row(before), moment.step) & self._system.primed(self.state(moment.view))

    def testable(self, steps: BDD) -> BDD:
        """Those of the steps that a test can be sure to take, whatever the inputs that its event does not carry."""
        found = self._system.space.false
        for event, chosen in self._events.items():
            idle = set(self.roles.inputs) - {self.roles.event, *self._inputs(event).values()}
            found |= chosen & ~(self.encoding.typed & ~steps).exists(self.encoding.bits(idle))
        return found & steps

    def _move(self, before: Row, step: Step, after: Row) -> Move:
        """The move between two configurations, with the arrows that it takes and the free choices that it makes."""
        leaving = self._leaving(before, step)
        taken = leaving & self._system.primed(self._cube({name: after[name] for name in self.roles.memory}))
        fired = []
        for arrow in self.arrows.all:
            has_same_ends = arrow.source == before[arrow.variable] and arrow.target == after[arrow.variable]
            if has_same_ends and (taken & self.encoding.unchecked_condition(arrow.step)).satisfiable():
                fired.append(arrow.id)
        return Move(step.event, fired=(*fired, *self._choices(self._system.successors(leaving), after)))

    def _choices(self, possible: BDD, row: Row) -> tuple[str, ...]:
        """The values that the model was free to choose otherwise. They tell its outcomes apart."""
        free = (name for name in self.roles.memory if (possible & ~self._cube({name: row[name]})).satisfiable())
        return tuple(spell_values({name: row[name]}) for name in free)

    def _inputs(self, event: str) -> dict[str, str]:
        """The input variables that make a difference with this event, by the names that a test calls them."""
        if event not in self._inputs_by_event:
            chosen = self._events[event] & self.encoding.typed
            parts = [*(cluster.relation for cluster in self._system.clusters), *self.encoding.invariants]
            self._inputs_by_event[event] = {
                title(name): name
                for name in self.roles.inputs
                if name != self.roles.event and any(self.encoding.depends(part & chosen, name) for part in parts)
            }
        return self._inputs_by_event[event]

    def _leaving(self, before: Row, step: Step) -> BDD:
        """The steps from a configuration that have this event and these inputs."""
        given: dict[str, Any] = {name: step.inputs[called] for called, name in self._inputs(step.event).items()}
        here = self._at(tuple(before[name] for name in self.roles.memory))
        return here & self._events[step.event] & self._cube(given)

    def _at(self, configuration: Configuration) -> BDD:
        """The states of the system that have this configuration, with any inputs that the model allows."""
        here = self._cube(dict(zip(self.roles.memory, configuration, strict=True)))
        return self._system.space.all([here, self.encoding.typed, *self.encoding.invariants])

    def _cube(self, values: Mapping[str, Constant]) -> BDD:
        """Where these variables have these values."""
        return self._system.space.all(self._has(*pair) for pair in reversed(list(values.items())))

    def _rows(self, among: BDD, names: Sequence[str]) -> Iterator[Row]:
        """Each combination of values that these variables have in a set, one at a time."""
        while among.satisfiable():
            row = self.encoding.sample(among, names)
            yield row
            among &= ~self._cube(row)

    def _view(self, row: Row) -> View:
        return self.view(tuple(row[name] for name in self.roles.memory))

    def _row(self, view: View) -> Row:
        """The values of the memory that a view shows."""
        row: dict[str, Any] = dict(view.values)
        if self.roles.state:
            row[self.roles.state] = self._states[view.active[0]]
        return row

    def _domain(self, name: str) -> Domain:
        """An input's SMV type, as the other notations would declare it."""
        variable = self._model.variables[name]
        values = variable.values
        if variable.is_boolean:
            return BOOL
        if isinstance(values, range):
            return Domain("int", values[0], values[-1])
        if any(isinstance(value, str) for value in values):
            return Domain("enum", values=tuple(map(str, values)))
        return Domain("int", int(min(values)), int(max(values)))
