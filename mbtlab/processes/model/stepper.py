"""Steps a process. A step is what a tester does: a task, an event or a decision. The rest follows by itself."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, eq

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Value, Values, exact, spell
from mbtlab.core.logic.expr import Var, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.processes.model.net import Marking, WorkflowNet
from mbtlab.processes.model.places import Firing
from mbtlab.processes.model.structure import Process

MAX_SILENT = 2000
"""Firings that follow by themselves, in one step."""
MAX_GUESSES = 200
"""Markings to try, in search of the decisions that lead to an event."""
MAX_PILE = 20
"""Tokens or messages in one place."""

Outcome = tuple[Move, Marking]


class ProcessStepper(Stepper[Marking]):
    def __init__(self, process: Process, budget: Budget) -> None:
        self.process = process
        self.net = WorkflowNet(process, budget)
        self.decisions: set[str] = set()
        """The events that pick a branch."""
        self._inputs: dict[str, dict[Var, None]] = {}
        self._silent_places: set[int] = set()
        """The places from which a token can move by itself."""
        self._shared_moves: dict[Move, Move] = {}
        for firing in self.net.all_firings():
            move = firing.move
            if not move.event:
                self._silent_places.add(firing.take[0])
                continue
            read = variables(move.when, *(guard for _, guard, _ in move.guards))
            self._inputs.setdefault(move.event, {}).update(dict.fromkeys(read))
            if self.net.places[firing.take[0]].sort == "deciding":
                self.decisions.add(move.event)
        self.events = tuple(self._inputs)

    def inputs(self, event: str) -> Sequence[Var]:
        return tuple(self._inputs.get(event, ()))

    def initial(self) -> list[Outcome]:
        start = self.net.start()
        return [self._run_to_completion(Move(""), start, before=start)]

    def moves(self, marking: Marking) -> Iterator[Outcome]:
        return (self._bounded_step(marking, firing) for firing in self._offered(marking))

    def fire(self, marking: Marking, event: str, inputs: Values) -> list[Outcome]:
        """An event that lies behind undecided gateways makes the fewest decisions that lead to it."""
        known_event = self._event_named(event)
        values = self._checked_inputs(inputs)

        # Breadth first: each level has made one more decision than the last.
        level = [(Move(""), marking)]
        seen = {marking}
        while level and len(seen) < MAX_GUESSES:
            outcomes = []
            for decided, reached in level:
                for move, after in self._outcomes(reached, known_event, values):
                    outcomes.append((_joined(decided, move), marking if move.fault else after))
            if outcomes:
                return outcomes
            level = [(move, after) for move, after in self._after_a_decision(level, values) if after not in seen]
            seen.update(after for _, after in level)
        return [(Move(event, fault=Fault.BLANK), marking)]

    def view(self, marking: Marking) -> View:
        """Once the run is over, the end events that it reached are active."""
        places = self.net.places
        waiting = [places[place].node.id for place in marking if place in self.net.tokens]
        if not waiting:
            ends = dict.fromkeys(places[place].id for place in marking if places[place].sort == "ended")
            return View(tuple(ends), {}, final=True)
        enclosing = {subprocess: None for name in waiting for subprocess in self.process.ancestors(name)}
        active = dict.fromkeys(name for name in waiting if name not in enclosing)
        return View(tuple(active), {}, enclosing=tuple(enclosing))

    def _offered(self, marking: Marking) -> list[Firing]:
        """What a tester can do here."""
        enabled = self.net.enabled
        return [firing for place in dict.fromkeys(marking) for firing in enabled(marking, place) if firing.move.event]

    def _outcomes(self, marking: Marking, event: str, values: Values) -> Iterator[Outcome]:
        """Where an event leads with these inputs, if it is offered right here."""
        for firing in self._offered(marking):
            if firing.move.event != event:
                continue
            when = substitute(firing.move.when, values)
            if missing := variables(when):
                example = ", ".join(f"{var.name}={spell(var.domain.default)}" for var in self.inputs(event))
                message = gettext(
                    "`{event}` needs a value for `{name}`. Write `{event}({example})`.",
                    event=event,
                    name=missing[0].name,
                    example=example,
                )
                raise MbtError(message)
            if when is True:
                yield self._step(marking, firing)

    def _after_a_decision(self, level: list[Outcome], values: Values) -> Iterator[Outcome]:
        """Each of these outcomes, followed by each decision that the inputs allow."""
        for decided, marking in level:
            for firing in self._offered(marking):
                if firing.move.event in self.decisions and substitute(firing.move.when, values) is True:
                    move, after = self._step(marking, firing)
                    yield _joined(decided, move), after

    def _bounded_step(self, marking: Marking, firing: Firing) -> Outcome:
        """A step of a search, which does not follow tokens or messages that pile up without end."""
        move, after = self._step(marking, firing)
        # A marking is sorted, so a pile shows as the same place MAX_PILE positions further on.
        if len(after) > len(marking) and any(map(eq, after, after[MAX_PILE:])):
            why = gettext("more than {limit} tokens pile up in one place", limit=MAX_PILE)
            return move._replace(fault=Fault.LIMIT, why=why), marking
        return move, after

    def _step(self, marking: Marking, firing: Firing) -> Outcome:
        if firing.move.fault:
            return firing.move, marking
        return self._run_to_completion(firing.move, self.net.after(marking, firing), before=marking)

    def _run_to_completion(self, move: Move, marking: Marking, before: Marking) -> Outcome:
        """Fire what happens by itself until every token waits. If that never ends, the step fails and is undone."""
        net = self.net
        fired = list(move.fired)
        outputs = list(move.outputs)
        for _ in range(MAX_SILENT):
            silent = []
            for place in marking:
                if place in self._silent_places:
                    silent += [firing for firing in net.enabled(marking, place) if not firing.move.event]
            if not silent:
                move = move._replace(fired=tuple(fired), outputs=tuple(outputs))
                return self._shared_moves.setdefault(move, move), self._with_each_end_once(marking)
            firing = min(silent, key=attrgetter("abrupt"))  # an end that cancels other tokens lets them move first
            fired += firing.move.fired
            outputs += firing.move.outputs
            marking = net.after(marking, firing)
            if len(marking) > len(before) + len(net.places):  # they multiply as they circle
                break
        why = gettext("tokens circle through gateways and never come to rest")
        return move._replace(fault=Fault.RANGE, why=why), before

    def _with_each_end_once(self, marking: Marking) -> Marking:
        """How often an end was reached makes no difference to what follows."""
        places = self.net.places
        kept: list[int] = []
        for place in marking:
            if places[place].sort != "ended" or place not in kept:
                kept.append(place)
        return tuple(kept)

    def _event_named(self, name: str) -> str:
        """A step may also be named by its node's id in the XML."""
        if name in self._inputs:
            return name
        event = {node.alias: node.id for node in self.process.nodes}.get(name, name)
        if event not in self._inputs:
            raise MbtError(gettext("The process has no step `{name}`.", name=name) + did_you_mean(name, self.events))
        return event

    def _checked_inputs(self, inputs: Values) -> dict[str, Value]:
        domains = {var.name: var.domain for var in self.process.inputs}
        checked = {}
        for name, given in inputs.items():
            if name not in domains:
                raise MbtError(gettext("The process has no input `{name}`.", name=name) + did_you_mean(name, domains))
            value = exact(given)
            is_other_text = isinstance(value, str) and OTHER in domains[name].values
            if not isinstance(value, Value) or not (is_other_text or domains[name].holds(value)):
                message = gettext(
                    "`{name}` takes {domain}, and {value} is not such a value.",
                    name=name,
                    domain=domains[name],
                    value=repr(given),
                )
                raise MbtError(message)
            checked[name] = value
        return checked


def _joined(first: Move, second: Move) -> Move:
    """The second move, with all that the first did on the way to it."""
    return second._replace(fired=first.fired + second.fired, outputs=first.outputs + second.outputs)


@lru_cache(maxsize=8)
def stepper_for(process: Process, budget: Budget) -> ProcessStepper:
    """A stepper that is shared, as by the mutants of a layered model, which all have the same process."""
    return ProcessStepper(process, budget)
