"""Steps that a tester takes, and what a model did with them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span, counted, did_you_mean
from mbtlab.core.logic.domain import Values, plain_values, quote, spell, spell_values
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.core.model import Model, Tabular
from mbtlab.core.stepping import Fault, Move, Stepper, View


class Step(NamedTuple):
    event: str
    inputs: Values = {}  # noqa: RUF012 - never changed
    via: tuple[str, ...] | None = None
    """The transitions meant, in case the model allows several outcomes."""

    @staticmethod
    def parse(text: str, events: Collection[str] = ()) -> Step:
        """Read `unplug` or `unplug(charged=3)`. One of `events` is taken whole, brackets and all.

        Where `events` maps each to its parameters, as a net's do, values may come without their names.
        """
        span = Span.of(text).strip()
        match = re.fullmatch(r"(.+?)\s*\((_*)\)", masked(span))
        if span in events or not match:
            return Step(str(span) if span in events else unquote(span))
        inputs = {}
        event = unquote(span[: match.end(1)])
        for index, pair in enumerate(filter(None, split(span[slice(*match.span(2))], ","))):
            *name, value = split(pair, "=", 1)
            if not name and not isinstance(events, Mapping):
                raise MbtError(f"Write each input of `{span}` as name=value.", pair)
            inputs[unquote(name[0]) if name else _parameter(event, index, events, pair)] = parse_value(value)
        return Step(event, inputs)

    def __str__(self) -> str:
        pairs = ", ".join(
            f"{show_name(name)}={show_name(value) if isinstance(value, str) else spell(value)}"
            for name, value in self.inputs.items()
        )
        event = quote(self.event) if "," in masked(self.event) else self.event
        return f"{event}({pairs})" if pairs else event


def _parameter(event: str, index: int, events: Any, at: str) -> str:
    if event not in events:
        raise MbtError(f"The net has no event `{event}`.{did_you_mean(event, events)}", at)
    if index >= len(events[event]):
        raise MbtError(f"`{event}` takes {counted(len(events[event]), 'values')}.", at)
    return str(events[event][index])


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
        fired = ", ".join(self.move.fired)
        said = "".join(f"; {output}" for output in self.move.outputs)
        return {
            None: ((fired or ("" if self.step.event else "start")) + said).removeprefix("; "),
            Fault.BLANK: "refused: the model says nothing of this event here",
            Fault.GAP: f"refused: {self.move.why or 'no guard holds'}",
            Fault.REJECTED: f"refused by {fired}{said}",
        }.get(self.move.fault, f"cannot fire: {self.move.why}")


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
        chosen = [Step("start", step.inputs)] if step.inputs else [Step(str(name)) for name in move.args]
        return (*chosen, *self.steps)

    @property
    def active(self) -> tuple[str, ...]:
        """Where the run ended."""
        return self.moments[-1].view.active

    def rows(self) -> list[dict[str, str]]:
        hidden = self.model.untold()

        def outcome(moment: Moment) -> str:
            fired = tuple(name for name in moment.move.fired if name not in hidden)
            return moment._replace(move=moment.move._replace(fired=fired)).outcome

        return [
            {
                "event": str(moment.step),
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
        return "\n".join(
            f"{row['event'] and row['event'] + ' '}[{row['outcome']}] -> {row['state']}  {row['values']}".rstrip()
            for row in self.rows()
        )
