"""Steps a process. A step is what a tester does: a task, an event or a decision. The rest follows by itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import eq
from typing import TYPE_CHECKING

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values, exact, spell
from mbtlab.core.logic.expr import Var, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.processes.model.net import Firing, Marking, Net

if TYPE_CHECKING:
    from mbtlab.processes.model.structure import Process

MAX_SILENT, MAX_GUESSES, MAX_PILE = 2000, 200, 20


class ProcessStepper(Stepper[Marking]):
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process, self.net = process, Net(process, budget)
        self._inputs: dict[str, dict[Var, None]] = {}
        for firing in (firing for firings in self.net.firings for firing in firings if firing.move.event):
            read = variables(firing.move.when, *(guard for _, guard, _ in firing.move.guards))
            self._inputs.setdefault(firing.move.event, {}).update(dict.fromkeys(read))
        self.events = tuple(self._inputs)
        self.decisions = {
            firing.move.event
            for place, firings in zip(self.net.places, self.net.firings, strict=True)
            for firing in firings
            if place.sort == "deciding"
        }
        """The events that pick a branch."""
        self._silent = {n for n, firings in enumerate(self.net.firings) if any(not f.move.event for f in firings)}
        self._moves: dict[Move, Move] = {}

    def inputs(self, event: str) -> Sequence[Var]:
        return tuple(self._inputs.get(event, ()))

    def initial(self) -> list[tuple[Move, Marking]]:
        return [self._settle(Move(""), self.net.start(), self.net.start())]

    def moves(self, c: Marking) -> Iterator[tuple[Move, Marking]]:
        return (self._explored(c, firing) for firing in self._offered(c))

    def fire(self, c: Marking, event: str, inputs: Values) -> list[tuple[Move, Marking]]:
        """An event that lies behind undecided gateways makes the fewest decisions that lead to it."""
        known, values = self._resolve(event), self._checked(inputs)
        level, seen = [(Move(""), c)], {c}
        while level and len(seen) < MAX_GUESSES:
            found = [
                (self._joined(before, move), c if move.fault else after)
                for before, marking in level
                for move, after in self._fired(marking, known, values)
            ]
            if found:
                return found
            level = [
                (self._joined(before, move), after)
                for before, marking in level
                for firing in self._offered(marking)
                if firing.move.event in self.decisions and substitute(firing.move.when, values) is True
                for move, after in [self._take(marking, firing)]
                if after not in seen
            ]
            seen.update(marking for _, marking in level)
        return [(Move(event, fault=Fault.BLANK), c)]

    def view(self, c: Marking) -> View:
        """Once the run is over, the end events that it reached are active."""
        places = [self.net.places[n] for n in c]
        waiting = [place for n, place in zip(c, places, strict=True) if n in self.net.tokens]
        if not waiting:
            return View(tuple(dict.fromkeys(place.id for place in places if place.sort == "ended")), {}, final=True)
        around = {outer: None for place in waiting for outer in self.process.ancestors(place.node.id)}
        active = dict.fromkeys(place.node.id for place in waiting if place.node.id not in around)
        return View(tuple(active), {}, enclosing=tuple(around))

    def _offered(self, c: Marking) -> list[Firing]:
        return [f for place in dict.fromkeys(c) for f in self.net.enabled(c, place) if f.move.event]

    def _fired(self, c: Marking, event: str, values: Values) -> Iterator[tuple[Move, Marking]]:
        for firing in (firing for firing in self._offered(c) if firing.move.event == event):
            when = substitute(firing.move.when, values)
            if missing := variables(when):
                example = ", ".join(f"{var.name}={spell(var.domain.default)}" for var in self.inputs(event))
                raise MbtError(f"`{event}` needs a value for `{missing[0].name}`. Write `{event}({example})`.")
            if when is True:
                yield self._take(c, firing)

    def _explored(self, c: Marking, firing: Firing) -> tuple[Move, Marking]:
        """A search does not follow tokens or messages that pile up without end."""
        move, after = self._take(c, firing)
        if len(after) > len(c) and any(map(eq, after, after[MAX_PILE:])):
            return move._replace(fault=Fault.LIMIT, why=f"more than {MAX_PILE} tokens pile up in one place"), c
        return move, after

    def _take(self, c: Marking, firing: Firing) -> tuple[Move, Marking]:
        return (firing.move, c) if firing.move.fault else self._settle(firing.move, self.net.after(c, firing), c)

    def _settle(self, move: Move, c: Marking, before: Marking) -> tuple[Move, Marking]:
        """Go on until every token waits. An end that cancels other tokens lets them move first."""
        net, fired, outputs = self.net, list(move.fired), list(move.outputs)
        for _ in range(MAX_SILENT):
            ready = [f for place in c if place in self._silent for f in net.enabled(c, place) if not f.move.event]
            if not ready:
                move = move._replace(fired=tuple(fired), outputs=tuple(outputs))
                kept = (p for n, p in enumerate(c) if net.places[p].sort != "ended" or p not in c[:n])
                return self._moves.setdefault(move, move), tuple(kept)
            firing = min(ready, key=lambda firing: firing.abrupt)
            fired += firing.move.fired
            outputs += firing.move.outputs
            if len(c := net.after(c, firing)) > len(before) + len(net.places):
                break
        return move._replace(fault=Fault.RANGE, why="tokens circle through gateways and never come to rest"), before

    def _joined(self, first: Move, second: Move) -> Move:
        return second._replace(fired=first.fired + second.fired, outputs=first.outputs + second.outputs)

    def _resolve(self, event: str) -> str:
        aliases = {node.alias: node.id for node in self.process.nodes}
        if (known := event if event in self._inputs else aliases.get(event, event)) not in self._inputs:
            raise MbtError(f"The process has no step `{event}`.{did_you_mean(event, self.events)}")
        return known

    def _checked(self, inputs: Values) -> dict[str, Value]:
        domains, checked = {var.name: var.domain for var in self.process.inputs}, {}
        for name, given in inputs.items():
            if name not in domains:
                raise MbtError(f"The process has no input `{name}`.{did_you_mean(name, domains)}")
            value = exact(given)
            is_other = isinstance(value, str) and OTHER in domains[name].values
            if not isinstance(value, Value) or not (is_other or domains[name].holds(value)):
                raise MbtError(f"`{name}` takes {domains[name]}, and {given!r} is not such a value.")
            checked[name] = value
        return checked
