"""Steps that a tester takes, and what a model did with them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import Value, Values, plain_values, quote, spell, spell_values
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.stepping import Fault, Move, Stepper, View

_IDS = re.compile(r"([^\W\d_]+\d+ ?)+")
"""`T5`, or `T5 T9`."""


class Step(NamedTuple):
    event: str
    inputs: Values = {}  # noqa: RUF012 - never changed
    via: tuple[str, ...] | None = None
    """The transitions meant, in case the model allows several outcomes."""
    chosen: tuple[str, ...] = ()
    """What the system is to pick, where it chooses. See `Move.chosen`."""

    @staticmethod
    def parse(text: str, events: Collection[str] = ()) -> Step:
        """Read `unplug`, `unplug(charged=3)` or `pay [T5]`. One of `events` is taken whole, brackets and all.

        Where `events` maps each to its parameters, as a net's do, values may come without their names.
        """
        span = Span.of(text).strip()
        if span in events:
            return Step(str(span))
        choice = re.search(r"\s\[_+\]$", masked(span))
        if choice and _IDS.fullmatch(span[choice.start() + 2 : -1]):
            chosen = tuple(str(span[choice.start() + 2 : -1]).split())
            return Step.parse(span[: choice.start()], events)._replace(chosen=chosen)
        call = re.fullmatch(r"(?P<event>.+?)\s*\((?P<inputs>_*)\)", masked(span))
        if not call:
            return Step(unquote(span))
        event = unquote(span[: call.end("event")])
        listed = split(span[call.start("inputs") : call.end("inputs")], ",")
        inputs = {}
        for position, given in enumerate(given for given in listed if given):
            *named, value = split(given, "=", 1)
            if named:
                name = unquote(named[0])
            elif isinstance(events, Mapping):
                name = _parameter(event, position, events, given)
            else:
                raise MbtError(gettext("Write each input of `{step}` as name=value.", step=span), given)
            inputs[name] = parse_value(value)
        return Step(event, inputs)

    def __str__(self) -> str:
        """As `parse` reads it."""
        event = quote(self.event) if "," in masked(self.event) else self.event
        pairs = [f"{show_name(name)}={value_text(value)}" for name, value in self.inputs.items()]
        text = f"{event}({', '.join(pairs)})" if pairs else event
        return f"{text} [{' '.join(self.chosen)}]" if self.chosen and self.event else text


def value_text(value: Value) -> str:
    """A value as `parse_value` reads it back."""
    return show_name(value) if isinstance(value, str) else spell(value)


def _parameter(event: str, position: int, parameters: Mapping[str, Sequence[str]], at: str) -> str:
    """The name of a value that was given by its position."""
    if event not in parameters:
        raise MbtError(gettext("The net has no event `{event}`.", event=event) + did_you_mean(event, parameters), at)
    names = parameters[event]
    if position >= len(names):
        message = ngettext("`{event}` takes {count} value.", "`{event}` takes {count} values.", len(names), event=event)
        raise MbtError(message, at)
    return str(names[position])


def vocabulary(stepper: Stepper[Any]) -> Collection[str]:
    """The events, as `Step.parse` wants them."""
    return stepper.parameters or set(stepper.events)


def spell_steps(steps: Iterable[Step]) -> str:
    return ", ".join(map(str, steps))


class Moment(NamedTuple):
    """A step, the move that it made, and where that led."""

    step: Step
    move: Move
    view: View

    @property
    def outcome(self) -> str:
        """What happened, in a few words."""
        move, fired = self.move, ", ".join(self.move.fired)
        if move.fault is Fault.BLANK:
            return gettext("refused: the model says nothing of this event here")
        if move.fault is Fault.GAP:
            return gettext("refused: {reason}", reason=move.why) if move.why else gettext("refused: no guard holds")
        if move.fault is Fault.REJECTED:
            return "; ".join([gettext("refused by {transitions}", transitions=fired), *move.outputs])
        if move.fault:
            return gettext("cannot fire: {reason}", reason=move.why)
        if not fired and not self.step.event:
            fired = gettext("start")
        return "; ".join(filter(None, [fired, *move.outputs]))


@dataclass(frozen=True, repr=False)
class Trace(Tabular):
    """A run: the start, then one moment for each step."""

    model: Model
    moments: tuple[Moment, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(moment.step for moment in self.moments[1:])

    @property
    def script(self) -> tuple[Step, ...]:
        """The steps as one writes them down. Of several starts, the first says which: `INIT2`, or `start(n=3)`."""
        step, move, _ = self.moments[0]
        if step.inputs:
            return (Step("start", step.inputs), *self.steps)
        return (*(Step(str(name)) for name in move.args), *self.steps)

    @property
    def active(self) -> tuple[str, ...]:
        """Where the run ended."""
        return self.moments[-1].view.active

    @property
    def requirements(self) -> tuple[str, ...]:
        """The ids of the requirements of which it exercises some element."""
        if not self.model.requirements:
            return ()
        exercised = {name for _, move, view in self.moments for name in self.model.exercised(move, view)}
        return tuple(one.id for one in self.model.requirements if not exercised.isdisjoint(one.elements))

    def last_exercised(self) -> set[str]:
        """The elements that its last step fires or enters, without the states that were active already."""
        *earlier, (_, move, view) = self.moments
        already = {name for before in earlier[-1:] for name in self.model.exercised(Move(""), before.view)}
        return (set(self.model.exercised(move, view)) - already) | set(move.fired)

    def rows(self) -> list[dict[str, str]]:
        hidden = self.model.untold()

        def outcome(moment: Moment) -> str:
            fired = tuple(name for name in moment.move.fired if name not in hidden)
            return moment._replace(move=moment.move._replace(fired=fired)).outcome

        return [
            {
                "event": str(moment.step._replace(chosen=())),
                "outcome": outcome(moment),
                "state": ", ".join(moment.view.active),
                "values": spell_values(moment.view.values),
            }
            for moment in self.moments
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "trace": [
                {
                    "event": step.event or None,
                    "transitions": list(move.fired),
                    "outputs": list(move.outputs),
                    "rejected": move.fault is not None,
                    "active": list(view.active),
                    "values": plain_values(view.values),
                }
                for step, move, view in self.moments
            ]
        }

    def __repr__(self) -> str:
        return "\n".join("{event} [{outcome}] -> {state}  {values}".format(**row).strip() for row in self.rows())
