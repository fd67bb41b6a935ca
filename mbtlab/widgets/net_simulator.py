"""The simulator of a net: choose an event and its values, fire it, and watch the tokens move."""

from typing import Any

from mbtlab.core.errors import counted
from mbtlab.core.findings import Finding
from mbtlab.core.logic.domain import Value
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Moment
from mbtlab.nets.model import Net
from mbtlab.nets.model.conditions import holds
from mbtlab.nets.model.parts import called, spell_value
from mbtlab.nets.model.structure import tokens_of
from mbtlab.showing import draw
from mbtlab.widgets import simulator


class Simulator(simulator.Simulator):
    template = "net_simulator.html"

    def __init__(self, model: Net, finding: Finding | None = None) -> None:
        self.net, self._event = model, ""
        self._wished: dict[str, str] = {}
        super().__init__(model, finding)

    def choice(self) -> tuple[Move | None, list[tuple[str, list[str], str]]]:
        """The firing that the form stands for, and each parameter with the values that the earlier ones leave."""
        enabled = self.simulation.enabled()
        moves = [move for move in enabled if move.event == self._event] or [
            m for m in enabled if m.event == enabled[0].event
        ]
        fields = []
        for index, name in enumerate(self.net.parameters[moves[0].event] if moves else ()):
            values = list(dict.fromkeys(map(spell_value, sorted((move.args[index] for move in moves), key=_order))))
            chosen = self._wished[name] if self._wished.get(name) in values else values[0]
            moves = [move for move in moves if spell_value(move.args[index]) == chosen]
            fields.append((name, values, chosen))
        return next(iter(moves), None), fields

    def context(self) -> dict[str, Any]:
        simulation, net, trace = self.simulation, self.net, self.trace
        view, enabled, (move, fields) = trace.moments[-1].view, simulation.enabled(), self.choice()
        tokens = tokens_of(view)
        met = [goal for goal in net.goals if holds(goal.condition, tokens)]
        broken = [claim for claim in net.assertions if not holds(claim.condition, tokens)]
        marks = {one.fired[0]: Mark("active") for one in enabled}
        marks |= {goal.id: Mark("passed") for goal in met} | {claim.id: Mark("error") for claim in broken}
        places: dict[str, list[str]] = {}
        for token in tokens:
            values = ", ".join(map(spell_value, token.values))
            places.setdefault(token.place, []).append(
                f"({values})" if token.values[1:] else values or counted(token.times, "tokens")
            )
        return {
            "picture": draw(net.at(view), marks),
            "view": view,
            "places": places,
            "met": met,
            "broken": broken,
            "rows": [_row(moment) for moment in trace.moments],
            "enabled": list(dict.fromkeys(one.event for one in enabled)),
            "move": move,
            "firing": move and called(move.event, move.args),
            "fields": fields,
            "choices": [Moment(step, one, simulation.stepper.view(c)) for step, one, c in simulation.undecided],
        }

    def on_event(self, value: str) -> None:
        self._event = value

    def on_pick(self, sort: str, name: str) -> None:
        if sort == "event":
            self._event = self.net.transition[name].event

    def on_value(self, name: str, value: str) -> None:
        self._wished[name] = value

    def on_go(self) -> None:
        self.playing = False
        if move := self.choice()[0]:
            self.simulation.fire(self.simulation.step_for(move)._replace(via=None))


def _order(value: Value) -> tuple[bool, Any]:
    return isinstance(value, str), value


def _row(moment: Moment) -> dict[str, str]:
    step, move, view = moment
    outcome = moment.outcome if move.fault else ""
    return {"event": step.event and called(step.event, move.args), "outcome": outcome, "state": ", ".join(view.active)}
