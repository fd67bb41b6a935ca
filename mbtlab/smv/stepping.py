"""An SMV model stepped one event at a time, so that its tests can be played, shrunk and measured like any others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import islice
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import BOOL, Domain, Values, spell_values
from mbtlab.core.logic.expr import Op, Var, all_of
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


class SmvStepper(Stepper[Configuration]):
    """The event is the value of one input, or `step` if no input looks like one."""

    state_limit = 5_000

    def __init__(self, model: Smv, encoding: SmvEncoding) -> None:
        self._model, self.encoding, self.roles = model, encoding, Roles(model)
        self._system, event, state = encoding.system, self.roles.event, self.roles.state
        self._has = cache(lambda name, value: encoding.anyhow(is_at(name, value)))
        self._states = {spell_constant(value): value for value in model.variables[state].values} if state else {}
        self._events = {"step": self._system.space.true}
        if event:
            self._events = {str(v): self._has(event, v) for v in model.variables[event].values}
        self.events = list(self._events)
        self._used: dict[str, dict[str, str]] = {}

    @cached_property
    def arrows(self) -> Arrows:
        return Arrows(self._model, self.encoding, self.roles)

    def inputs(self, event: str) -> Sequence[Var]:
        return [Var(called, self._domain(name)) for called, name in self._inputs(event).items()]

    def initial(self) -> list[tuple[Move, Configuration]]:
        rows = islice(self._rows(self._system.initial, self.roles.memory), MAX_OUTCOMES)
        return [(self.start(row).move, tuple(row.values())) for row in rows]

    def moves(self, c: Configuration) -> Iterator[tuple[Move, Configuration]]:
        for event, chosen in self._events.items():
            names = self._inputs(event)
            for row in islice(self._rows(self._at(c) & chosen, list(names.values())), MAX_OUTCOMES):
                inputs = {called: row[name] for called, name in names.items()}
                when = all_of(Op("==", (var, inputs[var.name])) for var in self.inputs(event))
                yield from ((m._replace(when=when), after) for m, after in self.fire(c, event, inputs) if not m.fault)

    def fire(self, c: Configuration, event: str, inputs: Values) -> list[tuple[Move, Configuration]]:
        if event not in self._events:
            raise MbtError(f"The model has no event `{event}`.{did_you_mean(event, self.events)}")
        names, variables = self._inputs(event), self._model.variables
        if missing := [called for called in names if called not in inputs]:
            example = {called: variables[names[called]].values[0] for called in missing}
            raise MbtError(f"`{event}` needs a value for each input that it reads. Write `{Step(event, example)}`.")
        for called, value in inputs.items():
            variable = variables.get(names.get(called, called))
            if variable is None or variable.name not in self.roles.inputs:
                raise MbtError(f"The model has no input `{called}`.{did_you_mean(called, self.roles.inputs)}")
            if value not in variable.values or isinstance(value, bool) != variable.is_boolean:
                raise MbtError(f"`{called}` takes {variable.type}, and {value!r} is not such a value.")
        before, step = dict(zip(self.roles.memory, c, strict=True)), Step(event, inputs)
        after = self._system.successors(self._leaving(before, step))
        rows = list(islice(self._rows(after, self.roles.memory), MAX_OUTCOMES))
        return [(self._move(before, step, row), tuple(row.values())) for row in rows] or [
            (Move(event, fault=Fault.GAP), c)
        ]

    def view(self, c: Configuration) -> View:
        values, state = dict(zip(self.roles.memory, c, strict=True)), self.roles.state
        active = tuple(self.roles.place(name, values[name]) for name in ([state] if state else self.roles.machines))
        return View(active, {name: value for name, value in values.items() if name != state})

    def start(self, row: Row) -> Moment:
        move = Move("", fired=self._choices(self._system.initial, row))
        return Moment(Step("", {}, move.fired), move, self._view(row))

    def moment(self, before: Row, after: Row) -> Moment:
        """One step of a run that the checker found."""
        event = str(before[self.roles.event]) if self.roles.event else "step"
        step = Step(event, {called: before[name] for called, name in self._inputs(event).items()})
        move = self._move(before, step, after)
        return Moment(step._replace(via=move.fired), move, self._view(after))

    def state(self, view: View) -> BDD:
        return self._cube(self._row(view))

    def transition(self, before: View, moment: Moment) -> BDD:
        """All the steps of the system that a test's step can stand for."""
        return self._leaving(self._row(before), moment.step) & self._system.primed(self.state(moment.view))

    def testable(self, steps: BDD) -> BDD:
        """Those of the steps that stay among them whatever the inputs that their event does not carry."""
        found = self._system.space.false
        for event, chosen in self._events.items():
            idle = set(self.roles.inputs) - {self.roles.event, *self._inputs(event).values()}
            found |= chosen & ~(self.encoding.typed & ~steps).exists(self.encoding.bits(idle))
        return found & steps

    def _move(self, before: Row, step: Step, after: Row) -> Move:
        leaving = self._leaving(before, step)
        taken = leaving & self._system.primed(self._cube({name: after[name] for name in self.roles.memory}))
        arrows = [a for a in self.arrows.all if a.source == before[a.variable] and a.target == after[a.variable]]
        fired = tuple(a.id for a in arrows if (taken & self.encoding.anyhow(a.step)).satisfiable())
        return Move(step.event, fired=fired + self._choices(self._system.successors(leaving), after))

    def _choices(self, possible: BDD, row: Row) -> tuple[str, ...]:
        """The values that the model was free to choose otherwise. They tell its outcomes apart."""
        free = (name for name in self.roles.memory if (possible & ~self._cube({name: row[name]})).satisfiable())
        return tuple(spell_values({name: row[name]}) for name in free)

    def _inputs(self, event: str) -> dict[str, str]:
        """Those that make a difference with this event, by the name that a test calls them."""
        if event not in self._used:
            chosen = self._events[event] & self.encoding.typed
            parts = [*(cluster.relation for cluster in self._system.clusters), *self.encoding.invariants]
            self._used[event] = {
                title(name): name
                for name in self.roles.inputs
                if name != self.roles.event and any(self.encoding.depends(part & chosen, name) for part in parts)
            }
        return self._used[event]

    def _leaving(self, before: Row, step: Step) -> BDD:
        given: dict[str, Any] = {name: step.inputs[called] for called, name in self._inputs(step.event).items()}
        here = self._at(tuple(before[name] for name in self.roles.memory))
        return here & self._events[step.event] & self._cube(given)

    def _at(self, c: Configuration) -> BDD:
        here = self._cube(dict(zip(self.roles.memory, c, strict=True)))
        return self._system.space.all([here, self.encoding.typed, *self.encoding.invariants])

    def _cube(self, values: Mapping[str, Constant]) -> BDD:
        return self._system.space.all(self._has(*pair) for pair in reversed(list(values.items())))

    def _rows(self, among: BDD, names: Sequence[str]) -> Iterator[Row]:
        while among.satisfiable():
            row = self.encoding.sample(among, names)
            yield row
            among &= ~self._cube(row)

    def _view(self, row: Row) -> View:
        return self.view(tuple(row[name] for name in self.roles.memory))

    def _row(self, view: View) -> Row:
        state = self.roles.state
        return {**view.values, **({state: self._states[view.active[0]]} if state else {})}  # type: ignore[dict-item]

    def _domain(self, name: str) -> Domain:
        variable = self._model.variables[name]
        if variable.is_boolean or any(isinstance(value, str) for value in variable.values[:64]):
            return BOOL if variable.is_boolean else Domain("enum", values=tuple(map(str, variable.values)))
        ends = [*variable.values[:1], *variable.values[-1:]] if isinstance(variable.values, range) else variable.values
        return Domain("int", int(min(ends)), int(max(ends)))
